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
  /** Present when a handler may have started on the message, so its effects may have happened. */
  declare mayHaveRun?: boolean;

  constructor(code: ErrorCode, message: string, details?: { cause?: unknown; mayHaveRun?: boolean }) {
    super(message, details);
    this.code = code;
    if (details?.mayHaveRun !== undefined) this.mayHaveRun = details.mayHaveRun;
  }
}
RingstageError.prototype.name = "RingstageError";
