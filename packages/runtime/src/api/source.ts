import type { Awaitable } from "./behavior.js";

/** One message of a source, or what came in place of one. The receipt is whatever the source needs to acknowledge it. */
export type SourceItem<M, Receipt> =
  | { readonly message: M; readonly receipt: Receipt; readonly error?: undefined }
  | { readonly error: Error; readonly raw: unknown; readonly receipt: Receipt };

/** What a source may use of its stream. */
export interface SourceContext {
  /** Logs a problem that no retry would mend, and shows it in the stream's stats. */
  report(error: Error): void;
  /** By the system's clock. It resolves early once the stream is stopping. */
  sleep(ms: number): Promise<void>;
}

/** What a source learns of its broker as it opens. */
export interface SourceLimits {
  /** The broker delivers a message again unless it is acknowledged or extended within this long. */
  readonly leaseMs?: number | undefined;
  /** The most unacknowledged messages that it is wise to hold. It caps the default size of the cache. */
  readonly maxUnacked?: number | undefined;
}

/**
 * Where a stream's messages come from. One `pull` runs at a time, and one of `ack`, `release` and `extend`.
 * Receipts come back in the order that they were pulled, so a partitioned log can checkpoint the last of each partition.
 *
 * @example
 * const rows: Source<Row, number> = {
 *   pull: async (max) => (await table.next(max)).map((row) => ({ message: row, receipt: row.id })),
 *   ack: (ids) => table.remove(ids),
 * };
 */
export interface Source<M, Receipt = unknown> {
  open?(context: SourceContext): Awaitable<SourceLimits> | Awaitable<void>;
  /**
   * Up to `max` messages, or null after the last. It may wait for some until `signal` aborts, and must then return
   * those that it has at hand. A PermanentError stops the stream; any other error is retried.
   */
  pull(max: number, signal: AbortSignal): Awaitable<readonly SourceItem<M, Receipt>[] | null>;
  /** It may return the receipts that failed. Those, or all if it throws, are tried again. */
  ack?(receipts: Receipt[]): Awaitable<readonly Receipt[]> | Awaitable<void>;
  /** Hands messages back, to come again after a delay that suits how often each has come. It fails as `ack` does. */
  release?(
    receipts: Receipt[],
    delayMs: (deliveries: number) => number,
  ): Awaitable<readonly Receipt[]> | Awaitable<void>;
  /** Renews their leases. It is called four times in each `leaseMs`, even with no receipts. */
  extend?(receipts: Receipt[]): Awaitable<void>;
  close?(): Awaitable<void>;
}
