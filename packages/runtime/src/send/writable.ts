import { Writable } from "node:stream";
import { DONE, invalidOption, pace, RingstageError, slice, type Wait } from "@ringstage/base";
import { codecFor, RawRecord } from "@ringstage/queue/codec";
import { State } from "@ringstage/queue/ring";
import { waitAt } from "./flush.js";
import type { Lane } from "./lane.js";
import type { Part } from "./parts.js";
import type { Sender } from "./sender.js";
import type { Target } from "./sink.js";

type Tell = (message: unknown, wait: Wait) => Promise<void>;
type Done = (error?: Error | null) => void;

/** Once a lane has been full, a raw stream lets this many records leave it, so that one wait serves many. */
const RELIEF = 1024;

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
  readonly #sender: Sender;
  readonly #target: Target;
  readonly #record: RawRecord;
  /** The start of a record that the last chunk cut short. */
  readonly #split: Buffer;
  #splitBytes = 0;

  constructor(tell: Tell, sender: Sender, target: Target) {
    super(tell, false);
    if (target.route?.found === false) throw target.closed();
    const schema = target.route?.address?.schema;
    if (schema === undefined)
      throw invalidOption(
        `A raw stream needs one actor with a codec, and ${target.name} is not that; spawn it with codec: struct({ ... })`,
      );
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
    for (record.at = 0; record.at < length; ) {
      this.wait.signal.throwIfAborted();
      const refusal = this.#offerMany(length);
      if (refusal === undefined) {
        await pace();
        continue;
      }
      // An ordinary tell has its place in line, or the right error.
      await super.send(record);
      record.at += record.byteLength;
      if (refusal !== "closed" && record.at < length) await this.#relief(refusal[0].lane);
    }
  }

  /** Until the bytes or the time slice end, or a record is not taken. */
  #offerMany(end: number): Part[] | "closed" | undefined {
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

  async #relief(lane: Lane): Promise<void> {
    const { head, count } = lane.tail;
    const goal = head.count + Math.min(RELIEF, (count - head.count) >> 1);
    const relieved = (): boolean => head.front() === State.End || head.count >= goal;
    if (!relieved()) await waitAt(this.#sender, lane, { watches: true, attempt: relieved }, this.wait.signal);
  }
}
