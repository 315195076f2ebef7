import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { type FileHandle, open } from "node:fs/promises";
import { join } from "node:path";
import { PermanentError } from "ringstage";
import type { Disk } from "./disk.js";
import { At, POINT_BYTES, SOURCES, viewOf } from "./point.js";
import { headerFor, PLACES, type Place, readBatches, segmentName } from "./segments.js";

const SEGMENT_BYTES = 64 * 1024 * 1024;
const WORTH_A_RETRY = ["EIO", "EAGAIN", "EBUSY", "EMFILE", "ETIMEDOUT"];
const WORTH_ANOTHER_PLACE = ["ENOSPC", "EDQUOT", "EROFS", "EACCES"];

/** For each source, the number after the last of its points in these records, or 0. */
export function marksOf(records: Buffer): number[] {
  const data = viewOf(records);
  const marks = new Array<number>(SOURCES).fill(0);
  for (let at = 0; at < records.length; at += POINT_BYTES) {
    const source = data.getUint16(at + At.Source, true);
    marks[source] = Math.max(
      marks[source],
      data.getUint32(at + At.Seq, true) + data.getUint32(at + At.Count, true),
    );
  }
  return marks;
}

/** Appends numbered batches, each once. A batch is never changed, and no file is opened for writing twice. */
export class Store {
  readonly counts = { retried: 0, diverted: 0 };
  /** For each source, how many of its points are stored. */
  marks: number[] = new Array(SOURCES).fill(0);
  #next = 0;
  #synced: Promise<unknown> | undefined;
  #segment: { file: FileHandle; place: Place; bytes: number } | undefined;

  /** Goes on from the checkpoint, and from any batches after it that a killed process wrote. */
  constructor(
    readonly folder: string,
    readonly disk: Disk,
  ) {
    for (const place of PLACES) mkdirSync(join(folder, place), { recursive: true });
    const checkpoint = join(folder, "checkpoint.json");
    if (existsSync(checkpoint))
      ({ next: this.#next, marks: this.marks } = JSON.parse(readFileSync(checkpoint, "utf8")));
    for (const { records } of readBatches(folder, this.#next)) this.#note(marksOf(records));
  }

  /** It throws an ordinary error if a retry may help, and a PermanentError if not. */
  async append(records: Buffer, marks: number[]): Promise<void> {
    // Whoever sent it has tried again after a crash.
    if (marks.every((mark, source) => mark <= this.marks[source])) return;
    await this.#write("segments", records).catch(async (error: NodeJS.ErrnoException) => {
      if (WORTH_A_RETRY.includes(error.code as string)) {
        this.counts.retried++;
        throw error;
      }
      if (!WORTH_ANOTHER_PLACE.includes(error.code as string))
        throw new PermanentError(error.message, { cause: error });
      await this.#write("diverted", records);
      this.counts.diverted++;
    });
    this.#note(marks);
  }

  async checkpoint(): Promise<void> {
    this.#endSegment();
    await this.#synced;
    const path = join(this.folder, "checkpoint.json");
    writeFileSync(`${path}.new`, JSON.stringify({ next: this.#next, marks: this.marks }), { flush: true });
    renameSync(`${path}.new`, path);
  }

  #note(marks: number[]): void {
    this.#next++;
    this.marks = marks.map((mark, source) => Math.max(mark, this.marks[source]));
  }

  async #write(place: Place, records: Buffer): Promise<void> {
    if (this.#segment?.place !== place || this.#segment.bytes >= SEGMENT_BYTES) this.#endSegment();
    this.#segment ??= {
      file: await open(join(this.folder, place, segmentName(this.#next)), "w"),
      place,
      bytes: 0,
    };
    const segment = this.#segment;
    try {
      segment.bytes += await this.disk.write(
        segment.file,
        [headerFor(this.#next, records), records],
        segment.bytes,
      );
    } catch (error) {
      // A write that failed may have landed all the same.
      await segment.file.truncate(segment.bytes).catch((cause) => {
        throw new Error("A failed write could not be undone", { cause });
      });
      throw error;
    }
  }

  #endSegment(): void {
    const file = this.#segment?.file;
    this.#segment = undefined;
    // The next write need not wait for the last file to reach the disk, but a checkpoint must.
    this.#synced = Promise.all([this.#synced, file?.datasync().finally(() => file.close())]);
  }
}
