import type { DeadLetter, LetterSummary } from "#api";
import type { LetterHead } from "#mailbox";
import type { ThreadParts } from "#thread";

export type LetterDeps = ThreadParts<"formatFor" | "application" | "log">;

export function toDeadLetter(head: LetterHead, decode: () => unknown): DeadLetter {
  const { id, to, reason, error, attempts, mayHaveRun, at, due } = head;
  const message = reason === "undecodable" && !head.raw ? undefined : decode();
  return {
    id,
    actor: to.name,
    message,
    reason,
    ...(error && { error }),
    attempts,
    mayHaveRun,
    at: new Date(at),
    ...(due !== undefined && { dueAt: new Date(Math.ceil(due)) }),
  };
}

/** A letter, wherever it is kept. */
export interface StoredLetter {
  /** False once it has been removed. */
  readonly present: boolean;
  /** A replay or a discard is at work on it. */
  locked: boolean;
  /** The thread whose flush covers it, or 0. */
  readonly senderId: number;
  read(): DeadLetter;
  /** Call it before a replay. It records on disk that the message may run. */
  writeMarker(): Promise<void> | undefined;
  /** Takes it out of the store, and returns a function that erases it from the disk. */
  remove(): () => void;
}

export function summarize({ id, to, reason, error, attempts, at }: LetterHead): LetterSummary {
  return { id, actor: to.name, reason, error: error && String(error.message).slice(0, 500), attempts, at };
}
