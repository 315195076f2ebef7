import { At, MAGIC, POINT_BYTES, viewOf } from "./point.js";

/** Checks a stream's records where they lie. The last byte of a bad one is never passed on. */
export class Checker {
  problem: string | undefined;
  readonly #split = Buffer.alloc(POINT_BYTES);
  #splitBytes = 0;

  constructor(
    readonly source: number,
    public seq: number,
  ) {}

  /** The chunk, or as much of it as comes before a bad record. */
  pass(chunk: Buffer): Buffer {
    let at = this.#splitBytes === 0 ? 0 : chunk.copy(this.#split, this.#splitBytes);
    this.#splitBytes += at;
    if (this.#splitBytes > 0 && this.#splitBytes < POINT_BYTES) return chunk;
    if (at > 0 && !this.#check(viewOf(this.#split), 0)) return chunk.subarray(0, 0);
    for (const data = viewOf(chunk); at + POINT_BYTES <= chunk.length; at += POINT_BYTES) {
      if (!this.#check(data, at)) return chunk.subarray(0, at);
    }
    this.#splitBytes = chunk.copy(this.#split, 0, at);
    return chunk;
  }

  #check(data: DataView, at: number): boolean {
    const good =
      data.getUint16(at + At.Magic, true) === MAGIC &&
      data.getUint16(at + At.Source, true) === this.source &&
      data.getUint32(at + At.Seq, true) === this.seq &&
      data.getUint32(at + At.Count, true) === 1;
    if (good) this.seq++;
    else
      this.problem = `Expected point ${this.seq} of source ${this.source}, and these 64 bytes are not that; connect again to resume`;
    return good;
  }
}
