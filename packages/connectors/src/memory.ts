import {
  Arrivals,
  fields,
  integer,
  NOT_YET,
  orInfinity,
  pace,
  RingstageError,
  WaitQueue,
} from "@ringstage/base";
import type { Source, SourceContext, SourceItem } from "@ringstage/runtime";

/** Options of `memorySource`. */
export interface MemorySourceOptions {
  /** How many unacknowledged messages it holds, and how far back it can rewind. Default 16,384. */
  messages?: number;
  /** A message that keeps being handed back is left to its dead letters after this many deliveries. Default 3. */
  maxDeliveries?: number;
}

/** A broker in this thread's memory. It holds each message by reference until the stream copies it, so leave it unchanged. */
export interface MemorySource<M> extends Source<M> {
  /** How many messages have been pushed, which is the position of the next. */
  readonly position: number;
  /** Waits while the source is full. Calls are accepted in order. It rejects once the stream is stopping. */
  push(message: M): Promise<void>;
  /** False if the source is full. */
  tryPush(message: M): boolean;
  /** The stream finishes once all that was pushed is acknowledged. */
  end(): void;
  /** Gives again the messages from that position on. */
  rewind(position: number): void;
}

interface Receipt<M> {
  readonly message: M;
  deliveries: number;
}

const optionsRule = fields({ messages: integer(1), maxDeliveries: orInfinity(integer(1)) });

const closed = (): Error =>
  new RingstageError(
    "ERR_CLOSED",
    "The source has ended or its stream has stopped, and it did not accept the message",
  );

class Log<M> implements MemorySource<M> {
  position = 0;
  /** The last `capacity` messages, by position. */
  readonly #ring: M[] = [];
  #read = 0;
  /** Pulled and not acknowledged, whether they are with the stream or coming round again. */
  #out = 0;
  readonly #again: Receipt<M>[] = [];
  readonly #pushes = new WaitQueue();
  readonly #arrivals = new Arrivals();
  #context: SourceContext | undefined;
  #ended = false;
  /** Its stream has stopped, and no other has opened it. */
  #unread = false;

  constructor(
    readonly capacity: number,
    readonly maxDeliveries: number,
  ) {}

  push(message: M): Promise<void> {
    try {
      if (this.tryPush(message)) return pace();
      const tryNow = (): undefined | typeof NOT_YET => (this.#append(message) ? undefined : NOT_YET);
      return this.#pushes.join({ waitingFor: "room in the source", cost: 0, tryNow });
    } catch (error) {
      return Promise.reject(error);
    }
  }

  tryPush(message: M): boolean {
    if (this.#ended || this.#unread) throw closed();
    return this.#pushes.size === 0 && this.#append(message);
  }

  end(): void {
    this.#ended = true;
    this.#arrivals.notify();
  }

  rewind(position: number): void {
    const inRange = integer(Math.max(0, this.position - this.capacity), this.#read);
    inRange(position, "A position that the source still holds and has given");
    this.#read = position;
    this.#arrivals.notify();
  }

  open(context: SourceContext): void {
    this.#context = context;
    this.#unread = false;
  }

  async pull(max: number, signal: AbortSignal): Promise<SourceItem<M, unknown>[] | null> {
    while (this.#again.length === 0 && this.#read === this.position && !signal.aborted) {
      if (this.#ended && this.#out === 0) return null;
      await this.#arrivals.wait(signal);
    }
    if (signal.aborted) this.#refusePushes();
    // What has been pushed was accepted, so a stream that is stopping finishes that too.
    const receipts = this.#again.splice(0, max);
    for (; receipts.length < max && this.#read < this.position; this.#out++) {
      receipts.push({ message: this.#ring[this.#read++ % this.capacity], deliveries: 1 });
    }
    return receipts.map((receipt) => ({ message: receipt.message, receipt }));
  }

  ack(receipts: unknown[]): void {
    this.#out -= receipts.length;
    this.#pushes.serve();
    this.#arrivals.notify();
  }

  release(receipts: Receipt<M>[], delayMs: (deliveries: number) => number): void {
    for (const receipt of receipts) {
      const waitMs = delayMs(receipt.deliveries);
      if (waitMs === 0) this.#again.push(receipt);
      else if (receipt.deliveries++ >= this.maxDeliveries) this.ack([receipt]);
      else {
        this.#context?.sleep(waitMs).then(() => {
          this.#again.push(receipt);
          this.#arrivals.notify();
        });
      }
    }
  }

  #refusePushes(): void {
    this.#unread = true;
    while (this.#pushes.size > 0) this.#pushes.first?.giveUp(closed());
  }

  #append(message: M): boolean {
    if (this.position - this.#read + this.#out >= this.capacity) return false;
    this.#ring[this.position++ % this.capacity] = message;
    this.#arrivals.notify();
    return true;
  }
}

/**
 * A source that you push to.
 *
 * @example
 * const source = memorySource<string>();
 * const stream = system.stream(source);
 * await stream.subscribe(printer);
 * await stream.start();
 * await source.push("hello");
 */
export function memorySource<M>(options: MemorySourceOptions = {}): MemorySource<M> {
  optionsRule(options, "options");
  return new Log(options.messages ?? 16_384, options.maxDeliveries ?? 3);
}
