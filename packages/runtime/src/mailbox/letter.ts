import type { Schema } from "@ringstage/queue/codec";
import type { DeadReason, Id } from "#api";

/** The actor that a message was for. */
export interface Addressee {
  readonly id: Id;
  readonly name: string;
  readonly schema: Schema | undefined;
}

/** What a letter's maker must say. The defaults for the rest suit a message that no handler has had. */
export type LetterFields = Pick<LetterHead, "id" | "to" | "reason"> &
  Partial<Omit<LetterHead, "origin">> & { readonly senderId: number };

export function letterHead({ to, senderId: origin, ...fields }: LetterFields): LetterHead {
  const defaults = { error: undefined, attempts: 0, mayHaveRun: false, at: Date.now() };
  return { ...defaults, ...fields, origin, to: { id: to.id, name: to.name, schema: to.schema } };
}

/** All of a dead letter but its message, which travels beside this, still encoded. The keys are part of the disk format. */
export interface LetterHead {
  readonly id: string;
  readonly to: Addressee;
  /** The sender id of a tell, or 0 for an ask, which no flush covers. */
  readonly origin: number;
  readonly token?: number | undefined;
  /** The message is the body that a stream's source gave, and can be read even if the reason is "undecodable". */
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
