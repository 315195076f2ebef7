import { constants, type FileHandle, open, readFile, rename } from "node:fs/promises";
import { RingstageError } from "@ringstage/base";
import type { DataDir } from "./data-dir.js";
import { Block, Kind, type Span } from "./segment.js";

/** A segment takes no more once it is this long. It is read whole, and deleted whole. */
export const SEGMENT_BYTES: number = 4 * 1024 * 1024;

/** There is no such file, and trying again would not help. */
export function isMissing(error: unknown): boolean {
  return ["ENOENT", "EISDIR", "ERR_FS_EISDIR"].includes((error as NodeJS.ErrnoException).code ?? "");
}

/** The process lacks descriptors or memory, which says nothing of the file. */
export function isShortage(error: unknown): boolean {
  return ["EMFILE", "ENFILE", "ENOMEM"].includes((error as NodeJS.ErrnoException).code ?? "");
}

export async function withFile(
  path: string,
  flags: string | number,
  work: (file: FileHandle) => Promise<unknown>,
): Promise<void> {
  const file = await open(path, flags, 0o600);
  try {
    await work(file);
  } finally {
    await file.close();
  }
}

/** One file. Calls on it must not overlap. */
export class Segment {
  bytes = 0;
  /** The messages that have been written to it. */
  count = 0;
  /** A write has failed, so it takes no more. */
  broken = false;
  #shapes = 0;

  constructor(
    readonly dir: DataDir,
    public path: string,
    bytes: number,
    readonly actor?: object,
  ) {
    this.resize(bytes);
  }

  /** Returns the offset of the block. With `sync`, it is then safe from a power loss. */
  async append(block: Block, sync: boolean): Promise<number> {
    const { dir, bytes: before } = this;
    const preamble = new Block();
    if (before === 0) preamble.fileHeader();
    if (before === 0 && this.actor !== undefined) preamble.json(Kind.Actor, this.actor);
    const shapes = dir.shapes.keysFrom(this.#shapes);
    if (shapes.length > 0) preamble.json(Kind.Shapes, shapes, this.#shapes + 1);
    const data = preamble.bytes > 0 ? Buffer.concat([preamble.data, block.data]) : block.data;
    if (dir.bytes + data.length > dir.maxBytes) {
      const problem = `dataDir holds ${dir.bytes} of its ${dir.maxBytes} bytes; replay or discard dead letters, or raise maxDiskBytes`;
      throw new RingstageError("ERR_OVERLOADED", problem);
    }
    this.resize(before + data.length);
    try {
      await this.#write(data, before, sync);
    } catch (error) {
      this.broken = true;
      this.resize(before);
      await dir.cut(this.path, before).catch(() => {});
      throw error;
    }
    this.#shapes += shapes.length;
    this.count += block.count;
    return before + preamble.bytes;
  }

  async #write(data: Buffer, before: number, sync: boolean): Promise<void> {
    if (before === 0) this.dir.prepare();
    // A file that has gone or been cut must not grow again, as its records would be out of place.
    await withFile(this.path, before === 0 ? "a" : constants.O_WRONLY | constants.O_APPEND, async (file) => {
      if ((await file.stat()).size !== before) throw new Error(`${this.path} was changed by another program`);
      await file.writeFile(data);
      if (sync) await file.datasync();
    });
    if (sync && before === 0) await this.dir.sync();
  }

  /** Without what a failed write may have left at its end. */
  async read(): Promise<Buffer> {
    return (await readFile(this.path)).subarray(0, this.bytes);
  }

  /** Writes over those records. It takes no more room, so it works on a full disk. */
  erase(spans: readonly Span[]): Promise<void> {
    const runs: { from: number; block: Block }[] = [];
    for (const span of spans.toSorted((a, b) => a.from - b.from)) {
      const last = runs.at(-1);
      if (last === undefined || last.from + last.block.bytes !== span.from)
        runs.push({ from: span.from, block: new Block() });
      runs[runs.length - 1].block.erased(span);
    }
    return withFile(this.path, "r+", async (file) => {
      for (const { from, block } of runs) await file.write(block.data, 0, block.bytes, from);
      await file.datasync();
    });
  }

  /** Syncs it, and gives it a new name. */
  async moveTo(path: string): Promise<void> {
    await withFile(this.path, "r+", (file) => file.datasync());
    await rename(this.path, path);
    this.path = path;
  }

  resize(bytes: number): void {
    this.dir.bytes += bytes - this.bytes;
    this.bytes = bytes;
  }
}
