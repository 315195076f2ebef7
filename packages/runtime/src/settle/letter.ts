import type { Schema } from "@ringstage/queue/codec";
import type { Id } from "../api/control.js";
import type { DeadReason } from "../api/system.js";
import type { Members } from "./members.js";

/** The actor that a message was for. */
export interface Addressee {
  readonly id: Id;
  readonly name: string;
  readonly schema: Schema | undefined;
}

/** A message that some thread holds. */
export interface Held {
  readonly ring: number;
  readonly record: number;
  readonly position: number;
  /** Its batch, of which it is the first. Its flags and state speak for the rest. */
  readonly batch?: Members | undefined;
}

export interface Failure {
  readonly reason: DeadReason;
  /** What an asker is rejected with. */
  readonly thrown: unknown;
  /** For a stop, which has no error of its own: the one that the letter is to have. */
  readonly earlier?: Error | undefined;
}

/** What a letter's maker must say. The defaults for the rest suit a message that no handler has had. */
export type LetterFields = Pick<LetterHead, "id" | "to" | "origin" | "reason"> & Partial<LetterHead>;

export function letterHead({ to: { id, name, schema }, ...fields }: LetterFields): LetterHead {
  return {
    error: undefined,
    attempts: 0,
    mayHaveRun: false,
    at: Date.now(),
    ...fields,
    to: { id, name, schema },
  };
}

/** All of a dead letter but its message, which travels beside this, still encoded. The keys are part of the disk format. */
export interface LetterHead {
  readonly id: string;
  readonly to: Addressee;
  /** The thread that told it, or 0 for an ask, which no flush covers. Negative for a stream. */
  readonly origin: number;
  readonly token?: number | undefined;
  /** The message is as a stream had it, and can be read even if the reason is "undecodable". */
  readonly raw?: boolean;
  readonly reason: DeadReason;
  readonly error: Error | undefined;
  readonly attempts: number;
  readonly mayHaveRun: boolean;
  readonly at: number;
  /** When a delayed message was to join its lane. */
  readonly due?: number | undefined;
  /** What its asker would have been rejected with. */
  readonly thrown?: unknown;
}
