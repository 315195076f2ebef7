import { Writable } from "node:stream";
import { DONE, invalidOption, pace, RingstageError, slice, type Wait } from "@ringstage/base";
import { codecFor, RawRecord } from "@ringstage/queue/codec";
import type { Caller } from "./caller.js";
import type { LaneWriter } from "./lane-writer.js";
import type { PendingSend } from "./pending-send.js";
import type { Target } from "./target.js";
import type { WaitingSends } from "./waiting-sends.js";

type Tell = (message: unknown, wait: Wait) => Promise<void>;
type Done = (error?: Error | null) => void;

/** Once a lane has been full, a raw stream lets this many records leave it, so that one wait serves many. */
const RUN = 1024;

/** Tells each value that is written to it. */
export class TellStream extends Writable {
  /** How many messages have been accepted. After an error, these are the first that were written. */
  accepted = 0;
  protected readonly wait: { signal: AbortSignal };
  readonly #tell: Tell;
  readonly #destroyed = new AbortController();

  constructor(tell: Tell, objectMode: boolean) {
    super({ objectMode });
    this.#tell = tell;
    this.wait = { signal: this.#destroyed.signal };
  }

  override _write(chunk: unknown, _encoding: string, done: Done): void {
    const sent = this.send(chunk);
    // With no promise in between, the writer is never asked to wait while there is room.
    if (sent === DONE) done();
    else sent.then(() => done(), done);
  }

  override _destroy(error: Error | null, done: Done): void {
    this.#destroyed.abort();
    done(error);
  }

  protected send(message: unknown): Promise<void> {
    const told = this.#tell(message, this.wait);
    if (told !== DONE) return told.then(() => void this.accepted++);
    this.accepted++;
    return DONE;
  }
}

/** Cuts bytes into the records of an actor's codec, and copies each straight into the mailbox. */
export class RecordStream extends TellStream {
  readonly #waiting: WaitingSends;
  readonly #sender: Caller;
  readonly #target: Target;
  readonly #record: RawRecord;
  /** The start of a record that the last chunk cut short. */
  readonly #split: Buffer;
  #splitBytes = 0;

  constructor(tell: Tell, waiting: WaitingSends, sender: Caller, target: Target) {
    super(tell, false);
    if (target.route?.found === false) throw target.closed();
    const schema = target.route?.address?.schema;
    if (schema === undefined)
      throw invalidOption(
        `A raw stream needs one actor with a codec, and ${target.name} is not that; spawn it with codec: struct({ ... })`,
      );
    this.#waiting = waiting;
    this.#sender = sender;
    this.#target = target;
    this.#record = new RawRecord(codecFor(schema).byteLength);
    this.#split = Buffer.alloc(this.#record.byteLength);
  }

  override _final(done: Done): void {
    const problem = `The stream ended ${this.#splitBytes} bytes into a record of ${this.#split.length}, after ${this.accepted} whole ones; check its framing and the codec`;
    done(this.#splitBytes === 0 ? null : new RingstageError("ERR_INVALID_MESSAGE", problem));
  }

  protected override async send(chunk: Buffer): Promise<void> {
    const size = this.#split.length;
    const from = this.#splitBytes === 0 ? 0 : chunk.copy(this.#split, this.#splitBytes);
    this.#splitBytes += from;
    if (this.#splitBytes === size) await this.#sendAll(this.#split);
    else if (this.#splitBytes > 0) return;
    const to = chunk.length - ((chunk.length - from) % size);
    await this.#sendAll(chunk.subarray(from, to));
    this.#splitBytes = chunk.copy(this.#split, 0, to);
  }

  async #sendAll({ buffer, byteOffset, length }: Buffer): Promise<void> {
    const record = this.#record;
    record.data = new DataView(buffer, byteOffset, length);
    for (record.at = 0; record.at < length;) {
      this.wait.signal.throwIfAborted();
      const refusal = this.#offerMany(length);
      if (refusal === undefined) {
        await pace();
        continue;
      }
      // An ordinary tell waits its turn, or rejects with the right error.
      await super.send(record);
      record.at += record.byteLength;
      if (refusal !== "closed" && record.at < length) await this.#waitForRun(refusal[0].lane);
    }
  }

  /** Sends records until the bytes or the time slice end. If one is not accepted, it returns why. */
  #offerMany(end: number): PendingSend[] | "closed" | undefined {
    const record = this.#record;
    const target = this.#target;
    let lane = target.admits(this.#sender) ? target.route?.onlyLane : undefined;
    do {
      const run = lane?.offerRun(record, (end - record.at) / record.byteLength) ?? 0;
      // What kept this run out would keep the next out too.
      if (run === 0) lane = undefined;
      const result = run > 0 ? "ok" : target.offer(this.#sender, record);
      if (result !== "ok" && result !== "dropped") return result;
      this.accepted += run || 1;
      record.at += (run || 1) * record.byteLength;
    } while (record.at < end && !slice.step());
    return undefined;
  }

  async #waitForRun(lane: LaneWriter): Promise<void> {
    const goal = lane.taken + Math.min(RUN, lane.queued >> 1);
    const tryNow = (): boolean => lane.hasTaken(goal);
    if (!tryNow())
      await this.#waiting.waitAt(this.#sender.worker, lane, { watches: true, tryNow }, this.wait.signal);
  }
}
