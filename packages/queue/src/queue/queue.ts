import { Worker } from "node:worker_threads";
import type { Wait } from "@ringstage/base";
import {
  backlogCost,
  checkBacklog,
  checkWait,
  invalidOption,
  pace,
  RingstageError,
  rule,
  slice,
  syncTimeout,
} from "@ringstage/base";
import { type Codec, codecFor } from "../codec/fixed.js";
import { CodecFormat, type Format, ValueFormat } from "../codec/format.js";
import { ShapeTable } from "../codec/shape-table.js";
import { Copy } from "../memory/copy.js";
import type { Payload } from "../memory/view.js";
import { Order } from "../park/signals.js";
import { Miss } from "../ring/head.js";
import { SpscRing } from "../ring/spsc.js";
import { END_SIGNAL_WORDS, EndSignal } from "./end-signal.js";
import { EndWaiters } from "./end-waiters.js";
import { EMPTY, type Ends, FINISHED } from "./ends.js";
import { ControlWord, type Handle, type QueueHandle } from "./handle.js";
import { MpmcEnds } from "./mpmc-ends.js";
import { Sleeper } from "./sleeper.js";
import { SpscEnds } from "./spsc-ends.js";

/** What became of a send that does not wait. */
export type PushResult = "ok" | "full" | "closed";

/** A bounded queue in shared memory. `for await` reads it until it is closed and empty. */
export interface Queue<T> extends AsyncIterable<T> {
  /** Pass it to `attachQueue` on another thread. */
  readonly handle: QueueHandle<T>;
  readonly size: number;
  readonly closed: boolean;
  tryPush(value: T): PushResult;
  /** Resolves once the message is in the queue. One thread's pushes go in call order, awaited or not. */
  push(value: T, wait?: Wait): Promise<void>;
  /** Blocks the thread while the queue is full. */
  pushSync(value: T, wait?: { timeoutMs?: number }): void;
  tryPop(): T | typeof EMPTY;
  /** Rejects with ERR_CLOSED once the queue is closed and empty. */
  pop(wait?: Wait): Promise<T>;
  /** Blocks the thread while the queue is empty. Throws ERR_CLOSED once it is closed and empty. */
  popSync(wait?: { timeoutMs?: number }): T;
  /** Pushes from the start of `values`, and returns how many went in. It throws only if none did. */
  tryPushMany(values: ArrayLike<T>): number;
  /** Pops up to `into.length` messages, and returns how many. */
  tryPopMany(into: { length: number; [i: number]: T }): number;
  /** Refuses further pushes and wakes every waiter. What is in the queue can still be popped. */
  close(): void;
  /** When that worker exits, repairs whatever it left half done, and frees any "spsc" end that it held. */
  watch(worker: Worker): void;
}

const arrayLike = rule("an array", (value) => typeof (value as unknown[] | undefined)?.length === "number");

function closed(what: string): RingstageError {
  return new RingstageError("ERR_CLOSED", `The queue is closed${what}`);
}

function formatOf({ codec, bytes }: Handle, custom: Codec<unknown> | undefined): Format {
  if ("shapes" in codec)
    return new ValueFormat(
      { bytes, remedy: "send it in parts, or raise options.bytes" },
      new ShapeTable(codec.shapes),
    );
  if ("schema" in codec) return new CodecFormat(codecFor(codec.schema));
  if (custom?.byteLength === codec.byteLength) return new CodecFormat(custom);
  throw invalidOption(
    "This queue has a codec of your own, which cannot travel; pass it as attachQueue(handle, { codec })",
  );
}

/** Adds waiting to the ends of a ring. */
export class RingQueue<T> implements Queue<T> {
  readonly handle: QueueHandle<T>;
  readonly #format: Format;
  readonly #ends: Ends;
  readonly #signals: EndSignal[];
  readonly #pushes: EndWaiters;
  readonly #pops: EndWaiters;
  readonly #holdsFloats: boolean;
  #deferredError: { error: unknown } | undefined;

  constructor(handle: Handle, custom: Codec<unknown> | undefined) {
    const { ring, codec } = handle;
    const control = new Int32Array(handle.control);
    const notEmpty = new EndSignal(control.subarray(ControlWord.Signals), Order.Lowest);
    const notFull = new EndSignal(control.subarray(ControlWord.Signals + END_SIGNAL_WORDS), Order.InTurn);
    this.handle = handle as QueueHandle<T>;
    this.#format = formatOf(handle, custom);
    this.#ends =
      "spsc" in ring
        ? new SpscEnds(new SpscRing(ring.spsc), control, this.#format, notEmpty, notFull)
        : new MpmcEnds(ring.arena, ring.id, this.#format, notEmpty, notFull);
    this.#signals = [notEmpty, notFull];
    const hasRoom = (): boolean => this.size < handle.messages;
    this.#pushes = new EndWaiters(new Sleeper(notFull, hasRoom), "room in the queue");
    this.#pops = new EndWaiters(new Sleeper(notEmpty, () => this.#ends.mayHaveMessage), "a message");
    this.#holdsFloats = "schema" in codec && codec.schema === "f64";
  }

  get size(): number {
    return this.#ends.size;
  }

  get closed(): boolean {
    return this.#ends.closed;
  }

  tryPush(value: T): PushResult {
    const result = this.#offer(this.#format.encode(value));
    return result === true ? "ok" : result === Miss.Full ? "full" : "closed";
  }

  push(value: T, wait?: Wait): Promise<void> {
    try {
      checkWait(wait);
      const payload = this.#format.encode(value);
      slice.step();
      if (this.#accepted(this.#offer(payload)) !== EMPTY) {
        this.#pushes.wentAhead();
        return pace();
      }
      const cost = backlogCost(payload.length * 4);
      checkBacklog(cost);
      const copy = new Copy(payload);
      const push = (): unknown => this.#accepted(this.#ends.push(copy));
      return this.#pushes.join(push, wait, cost, () => copy.release());
    } catch (error) {
      return Promise.reject(error);
    }
  }

  pushSync(value: T, wait?: { timeoutMs?: number }): void {
    const timeoutMs = syncTimeout(wait);
    const payload = this.#format.encode(value);
    this.#pushes.mayNap(this.#ends.lostRaces?.("tail"), timeoutMs);

    if (this.#accepted(this.#offer(payload)) === EMPTY) this.#blockToPush(payload, timeoutMs);
    else this.#pushes.wentAhead();
  }

  tryPop(): T | typeof EMPTY {
    const value = this.#poll();
    return (value === FINISHED ? EMPTY : value) as T;
  }

  pop(wait?: Wait): Promise<T> {
    try {
      checkWait(wait);
      const spent = slice.step();
      const value = (this.#pops.clear() ? this.#take() : EMPTY) as T;
      if (value === EMPTY) return this.#pops.join(this.#take, wait);
      this.#pops.wentAhead();
      return spent ? slice.next.then(() => value) : Promise.resolve(value);
    } catch (error) {
      return Promise.reject(error);
    }
  }

  popSync(wait?: { timeoutMs?: number }): T {
    const timeoutMs = syncTimeout(wait);
    this.#pops.mayNap(this.#ends.lostRaces?.("head"), timeoutMs);
    const value = this.#pops.clear() ? this.#take() : EMPTY;
    if (value === EMPTY) return this.#pops.block(this.#take, timeoutMs) as T;
    this.#pops.wentAhead();
    return value as T;
  }

  tryPushMany(values: ArrayLike<T>): number {
    arrayLike(values, "values");
    if (this.#holdsFloats && this.#ends.pushFloats && values instanceof Float64Array)
      return this.#pushes.clear() ? this.#ends.pushFloats(values) : 0;
    let count = 0;
    try {
      while (count < values.length && this.tryPush(values[count]) === "ok") count++;
    } catch (error) {
      // Throwing now would hide how many went in. The caller's next call starts at this value, and throws.
      if (count === 0) throw error;
    }
    return count;
  }

  tryPopMany(into: { length: number; [i: number]: T }): number {
    arrayLike(into, "into");
    if (this.#holdsFloats && this.#ends.popFloats && into instanceof Float64Array)
      return this.#ends.popFloats(into);
    let count = 0;
    try {
      for (; count < into.length; count++) {
        const value = this.tryPop();
        if (value === EMPTY) break;
        into[count] = value;
      }
    } catch (error) {
      // A codec refused a message. The next pop says so, since throwing now would hide the count.
      if (count === 0) throw error;
      this.#deferredError = { error };
    }
    return count;
  }

  close(): void {
    this.#ends.close();
    this.#wakeAll();
  }

  watch(worker: Worker): void {
    // The id is -1 by the time of the exit.
    const threadId = worker instanceof Worker ? worker.threadId : -1;
    if (!(threadId > 0))
      throw invalidOption("watch takes a Worker that is still running; call it right after new Worker");
    worker.prependOnceListener("exit", () => {
      this.#ends.repair(threadId);
      this.#wakeAll();
    });
  }

  [Symbol.asyncIterator](): AsyncIterableIterator<T> {
    const done: IteratorResult<T> = { done: true, value: undefined };
    // A pop that outlived its loop would take a message that nobody reads.
    const leaving = new AbortController();
    const wait = { signal: leaving.signal };
    const onValue = (value: T): IteratorResult<T> => ({ done: false, value });
    const onError = (error: RingstageError): IteratorResult<T> => {
      if (leaving.signal.aborted || error.code === "ERR_CLOSED") return done;
      throw error;
    };
    return {
      next: () => this.pop(wait).then(onValue, onError),
      return: async () => {
        leaving.abort();
        return done;
      },
      [Symbol.asyncIterator]() {
        return this;
      },
    };
  }

  /** A push never overtakes this thread's earlier ones. */
  #offer(payload: Payload): true | Miss.Full | Miss.Closed {
    return this.#pushes.clear() ? this.#ends.push(payload) : Miss.Full;
  }

  #accepted(result: true | Miss.Full | Miss.Closed): undefined | typeof EMPTY {
    if (result === Miss.Closed) throw closed("; the message was not pushed");
    return result === true ? undefined : EMPTY;
  }

  #blockToPush(payload: Payload, timeoutMs: number): void {
    this.#pushes.block(() => this.#accepted(this.#offer(payload)), timeoutMs);
  }

  #poll(): unknown {
    if (this.#deferredError === undefined) return this.#ends.pop();
    const { error } = this.#deferredError;
    this.#deferredError = undefined;
    throw error;
  }

  readonly #take = (): unknown => {
    const value = this.#poll();
    if (value === FINISHED) throw closed(" and empty");
    return value;
  };

  #wakeAll(): void {
    for (const signal of this.#signals) signal.wakeAll();
  }
}
