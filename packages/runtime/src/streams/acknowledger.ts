import { type Clock, List, slice, type Timer } from "@ringstage/base";
import type { Workload } from "#policy";
import { Retrier } from "./retrier.js";
import type { StreamState } from "./stream-state.js";

/** Acknowledgements gather for this long, or until they come to a tenth of the cache. */
const GATHER_MS = 2;

/** Receipts that are to go back to the source together. */
interface Return {
  readonly how: "ack" | "retry" | "unhandled";
  receipts: readonly unknown[];
}

/** Tells the source what became of its messages, in order, and keeps the leases of the rest alive. */
export class Acknowledger {
  /** The receipts of all before this token have been queued. */
  upTo = 1;
  /** All before this token have been handled by everyone. */
  handled = 1;
  readonly #queue = new List<Return>();
  readonly #clock: Clock;
  #gathering: Timer | undefined;
  readonly #retrier: Retrier;
  #leases: Timer | undefined;
  /** The leases of those before this token are to be renewed next. */
  #extendTo: number | undefined;
  /** The tokens of the dead letters that are being synced. Nothing from the first of them on is acknowledged yet. */
  readonly #syncing = new Set<{ token: number }>();
  #busy = false;
  #closed = false;

  constructor(
    readonly state: StreamState,
    readonly onProgress: () => void,
  ) {
    this.#clock = state.clock;
    this.#retrier = new Retrier(state, () => this.#work());
  }

  get idle(): boolean {
    return !this.#busy && this.#queue.size === 0 && this.upTo >= this.handled;
  }

  /** A message has two steps to finish: it is handled, and then the source is told. */
  get workload(): Workload {
    const { cache, unacked } = this.state;
    const unfinished = cache.next - this.handled + unacked;
    return { finished: (cache.next - 1) * 2 - unfinished, unfinished };
  }

  /** Each renewal covers only the messages that were here at the previous one, so quickly handled messages need none. */
  keepLeases(leaseMs: number, before = 1): void {
    if (this.#closed) return;
    this.#leases = this.#clock.after(leaseMs / 4, () => {
      this.#extendTo = before;
      this.keepLeases(leaseMs, this.state.cache.next);
      this.#work();
    });
    this.#leases.unref();
  }

  advance(handled: number): void {
    if (handled <= this.handled || this.#closed) return;
    this.handled = handled;
    if ((handled - this.upTo) * 10 >= this.state.cache.maxCount) this.#collect();
    else this.#gathering ??= this.#clock.soon(GATHER_MS, this.#collect);
  }

  /** A message may be acknowledged on the strength of its dead letter only once `saved` says that this is on disk. */
  async noteLetter(token: number, saved: Promise<boolean> | undefined): Promise<void> {
    if (token < this.upTo) return;
    const letter = { token };
    this.#syncing.add(letter);
    if (saved === undefined || !(await saved)) this.state.unsafe.add(token);
    this.#syncing.delete(letter);
    if (saved !== undefined && !this.#closed) this.#gathering ??= this.#clock.soon(0, this.#collect);
  }

  /** Queues what has been handled, and then all the rest, to be handed back at once. */
  handBackRest(): void {
    const { cache } = this.state;
    this.#collect();
    this.#enqueue("unhandled", cache.next);
    this.#work();
  }

  /** Gives up whatever is still queued. */
  close(): void {
    this.#closed = true;
    this.#gathering?.close();
    this.#leases?.close();
    this.#retrier.reset();
    this.state.counts.abandoned += this.state.unacked;
  }

  readonly #collect = (): void => {
    const { unsafe, letters } = this.state;
    this.#gathering?.close();
    this.#gathering = undefined;
    // A dead letter is sent before its message is settled, and we must not mistake that message for a success.
    if (!letters.catchUp()) {
      this.#gathering = this.#clock.soon(GATHER_MS, this.#collect);
      return;
    }
    const known = [...this.#syncing].reduce((least, { token }) => Math.min(least, token), this.handled);
    for (const token of [...unsafe].filter((token) => token < known).sort((a, b) => a - b)) {
      unsafe.delete(token);
      if (token < this.upTo) continue;
      this.#enqueue("ack", token);
      this.#enqueue("retry", token + 1);
    }
    this.#enqueue("ack", known);
    this.#work();
    this.onProgress();
  };

  #enqueue(how: Return["how"], to: number): void {
    if (to <= this.upTo) return;
    this.#queue.push({ how, receipts: this.state.cache.takeReceipts(this.upTo, to) });
    this.upTo = to;
  }

  async #work(): Promise<void> {
    if (this.#busy) return;
    this.#busy = true;
    while (!this.#closed) {
      const sends = this.#queue.size > 0 && !this.#retrier.pausing;
      if (!sends && this.#extendTo === undefined) break;
      // In turn, so that neither starves the other.
      if (sends) await this.#send(this.#takeAlike());
      if (this.#extendTo !== undefined && !this.#closed) await this.#extend(this.#extendTo);
      if (slice.step()) await slice.next;
    }
    this.#busy = false;
    this.onProgress();
  }

  /** Merges what has queued up behind the first, so that a slow source is given more at a time. */
  #takeAlike(): Return {
    const first = this.#queue.first as Return;
    // Do not merge into an entry that is failing: the newer receipts would be abandoned with it, after too few tries.
    if (this.#retrier.failing) return first;
    const alike: Return[] = [];
    for (const entry of this.#queue) {
      if (entry.how !== first.how) break;
      if (entry !== first) alike.push(entry);
    }
    for (const _ of alike) this.#queue.shift();
    const merged = this.#queue.first as Return;
    merged.receipts = first.receipts.concat(...alike.map(({ receipts }) => receipts));
    return merged;
  }

  async #send(entry: Return): Promise<void> {
    const { state } = this;
    const { source, counts } = state;
    const receipts = [...entry.receipts];
    const delayMs = (deliveries: number): number => (entry.how === "retry" ? state.backoffMs(deliveries) : 0);
    let failed = entry.receipts;
    try {
      const result = await (entry.how === "ack"
        ? source.ack?.(receipts)
        : source.release?.(receipts, delayMs));
      failed = Array.isArray(result) ? result : [];
    } catch (error) {
      state.report(error, "cannot acknowledge");
    }
    if (this.#closed) return;
    counts[entry.how === "ack" ? "acked" : "handedBack"] += entry.receipts.length - failed.length;
    state.failures.acks += failed.length;
    entry.receipts = failed;
    if (failed.length === 0 || !this.#retrier.retryLater()) {
      counts.abandoned += failed.length;
      this.#retrier.reset();
      this.#queue.shift();
    }
    this.onProgress();
  }

  async #extend(to: number): Promise<void> {
    const { source, cache, failures } = this.state;
    this.#extendTo = undefined;
    const queued = [...this.#queue].flatMap(({ receipts }) => receipts);
    try {
      await source.extend?.([...queued, ...cache.receipts(this.upTo, to)]);
    } catch (error) {
      failures.extensions++;
      this.state.report(error, "cannot extend leases");
    }
  }
}
