import { setMaxListeners } from "node:events";
import { asError, pace, RingstageError, show, sleep, slice } from "@ringstage/base";
import type { Payload } from "@ringstage/queue/memory";
import { PermanentError, type SourceItem } from "#api";
import { type Backoff, backoffMs } from "#policy";
import { abortIsolated } from "#schedule";
import type { StreamState } from "./stream-state.js";

const MAX_PULL = 2048;
/** Until it has seen how large the messages are. */
const FIRST_PULL = 16;
/** For a source that answers at once when it is empty. */
const IDLE: Backoff = { minMs: 10, maxMs: 1000 };

const bodyOf = (item: SourceItem<unknown, unknown>): unknown =>
  item.error === undefined ? item.message : item.raw;

/** Pulls from the source into the cache, as much as there is room for. */
export class Fetcher {
  readonly #stopping = new AbortController();
  #room: PromiseWithResolvers<void> | undefined;
  #bytesEach = 0;
  /** The source has ended or failed for good, and is not to be read again. */
  #exhausted = false;

  /** `mayPull` samples the pressure, and `pulled` runs when the cache has more. */
  constructor(
    readonly state: StreamState,
    readonly mayPull: () => boolean,
    readonly pulled: () => void,
  ) {
    setMaxListeners(0, this.#stopping.signal);
  }

  sleep(ms: number): Promise<void> {
    return sleep(this.state.clock, ms, this.#stopping.signal);
  }

  /** There may be room now. */
  wake(): void {
    this.#room?.resolve();
    this.#room = undefined;
  }

  stop(): void {
    abortIsolated(this.#stopping);
    this.wake();
  }

  /** Resolves when the source ends or the fetcher is stopped, and rejects with a PermanentError. */
  async run(): Promise<void> {
    const { state } = this;
    const { clock } = state;
    const { signal } = this.#stopping;
    let [failures, empties] = [0, 0];
    while (!signal.aborted) {
      const max = this.#size();
      if (max === 0) {
        this.#room = Promise.withResolvers();
        await this.#room.promise;
        continue;
      }
      try {
        const began = clock.now();
        const count = await this.#pull(max);
        this.#exhausted = count === undefined;
        if (count === undefined) return;
        failures = 0;
        empties = count === 0 ? empties + 1 : 0;
        const rest = count === 0 ? began + backoffMs(IDLE, empties, clock.random()) - clock.now() : 0;
        // After a short pull the source gets a turn of the event loop, in which to gather a longer one.
        slice.step();
        await (rest > 0 ? this.sleep(rest) : count < max ? slice.next : pace());
      } catch (error) {
        if (signal.aborted) break;
        state.failures.reads++;
        state.report(error, "cannot read");
        this.#exhausted = error instanceof PermanentError;
        if (this.#exhausted) throw error;
        await this.sleep(state.backoffMs(++failures));
      }
    }
    await this.takeRest();
  }

  /** The source may have read ahead, and the stream must finish or hand back those messages too. */
  async takeRest(): Promise<void> {
    if (!this.#exhausted) await this.#pull(Number.MAX_SAFE_INTEGER).catch(() => {});
  }

  /** The stream has stopped without waiting for this pull. */
  async handBack(items: readonly SourceItem<unknown, unknown>[]): Promise<void> {
    const { source, name } = this.state;
    if (items.length === 0) return;
    const receipts = items.map(({ receipt }) => receipt);
    if (source.release !== undefined) await source.release(receipts, () => 0);
    else for (const item of items) this.state.deadLetter(0, this.state.encode(bodyOf(item)), name, "stopped");
  }

  #size(): number {
    const { cache, unacked } = this.state;
    if (!this.mayPull()) return 0;
    const most = this.#bytesEach === 0 ? FIRST_PULL : MAX_PULL;
    const room = Math.min(cache.maxCount - unacked, cache.roomFor(this.#bytesEach || 1));
    return Math.max(0, Math.min(most, Math.ceil(cache.maxCount / 4), room));
  }

  async #pull(max: number): Promise<number | undefined> {
    const { state } = this;
    const { signal } = this.#stopping;
    if (state.madeLetter && state.letters.store.isFull && !signal.aborted) {
      const problem = "The dead-letter store is full, so the stream has paused; replay or discard letters";
      throw new RingstageError("ERR_HALTED", problem);
    }
    state.madeLetter = false;
    const items = await state.source.pull(max, signal);
    if (items === null) return undefined;
    if (!Array.isArray(items) || !items.every((item) => typeof item === "object" && item !== null)) {
      const problem = `A source's pull must give an array of { message, receipt }, or null at its end, not ${show(items)}`;
      throw new PermanentError(problem);
    }
    if (state.over) return this.handBack(items).then(() => undefined);
    const now = state.clock.now();
    let words = 0;
    for (const item of items) {
      words += this.#add(item, now);
      if (!slice.step() || signal.aborted) continue;
      this.pulled();
      await slice.next;
    }
    this.pulled();
    // The estimate of a message's size rises at once, and falls by at most half for each pull.
    if (items.length > 0) this.#bytesEach = Math.max(8, (words * 4) / items.length, this.#bytesEach / 2);
    return items.length;
  }

  /** Returns the words that it took. */
  #add(item: SourceItem<unknown, unknown>, now: number): number {
    const { state } = this;
    const token = state.cache.next;
    let { error } = item;
    let payload: Payload;
    try {
      payload = state.encode(bodyOf(item));
    } catch (thrown) {
      // The message cannot be copied into its dead letter, so it must go back to the broker.
      error = asError(thrown);
      payload = state.encode(undefined);
      state.unsafe.add(token);
    }
    state.cache.add(error === undefined ? payload : undefined, item.receipt, now);
    if (error === undefined) return payload.length;
    state.counts.undecodable++;
    state.deadLetter(token, payload, state.name, "undecodable", asError(error));
    return 0;
  }
}
