import { inspect } from "node:util";
import { shareClass } from "./copies.js";

/** The stable `code` of a RingstageError. */
export type ErrorCode =
  | "ERR_CLOSED"
  | "ERR_TIMEOUT"
  | "ERR_TOO_LARGE"
  | "ERR_UNCLONEABLE"
  | "ERR_OVERLOADED"
  | "ERR_CRASHED"
  | "ERR_HALTED"
  | "ERR_DROPPED"
  | "ERR_UNDELIVERED"
  | "ERR_DEADLOCK"
  | "ERR_INVALID_OPTION"
  | "ERR_INVALID_MESSAGE";

/** Every error that Ringstage itself raises. Match on `code`: the message may change. */
export class RingstageError extends Error {
  code: ErrorCode;
  /** False only if no handler has started on the message, and none will. It is then safe to send it again. */
  mayHaveRun: boolean;

  constructor(code: ErrorCode, message: string, details?: { cause?: unknown; mayHaveRun?: boolean }) {
    super(message, details);
    this.code = code;
    this.mayHaveRun = details?.mayHaveRun ?? false;
  }
}
RingstageError.prototype.name = "RingstageError";
shareClass(RingstageError, "RingstageError");

/** A user's value, short and escaped, for an error message. */
export function show(value: unknown): string {
  return inspect(value, { depth: 0, maxStringLength: 80, maxArrayLength: 4, breakLength: Infinity });
}

/** User code may throw anything, but a dead letter, an event and a log line need an Error. */
export function asError(thrown: unknown): Error {
  if (thrown instanceof Error || Error.isError(thrown)) return thrown;
  return new Error(typeof thrown === "string" ? thrown : show(thrown), { cause: thrown });
}
