import {
  appendFileSync,
  chmodSync,
  existsSync,
  mkdirSync,
  readdirSync,
  renameSync,
  rmSync,
  statSync,
  truncateSync,
} from "node:fs";
import { appendFile } from "node:fs/promises";
import { join } from "node:path";
import { RingstageError, type ShapeTable } from "#queue";
import { lock } from "./lock.js";
import { Block, Kind } from "./segment.js";

/** A segment takes no more once it is this long. It is read whole, and deleted whole. */
export const SEGMENT_BYTES = 4 * 1024 * 1024;

/** The folder that holds a system's segments, and their shared budget. */
export class DataDir {
  bytes = 0;
  /** What earlier processes left, oldest first. */
  readonly found: Segment[];
  #unlock: (() => void) | undefined;
  #last: number;
  /** How we left the folder, when we last gave up its lock. */
  #left = { at: 0, segments: 0 };

  constructor(
    readonly folder: string,
    readonly maxBytes: number,
    readonly shapes: ShapeTable,
  ) {
    mkdirSync(folder, { recursive: true });
    chmodSync(folder, 0o700);
    this.#unlock = lock(folder);
    const names = this.#names();
    this.#last = Number.parseInt(names.at(-1) ?? "0", 10);
    this.found = names.map(
      (name) => new Segment(this, join(folder, name), statSync(join(folder, name)).size),
    );
  }

  close(): void {
    if (this.#unlock === undefined) return;
    this.#unlock();
    this.#unlock = undefined;
    this.#left = { at: changedAt(this.folder), segments: this.#names().length };
  }

  /** Another system has changed the files since we were drained, so their names may no longer mean ours. */
  get lost(): boolean {
    const { at, segments } = this.#left;
    // Taking the lock changes the folder.
    if (this.#unlock !== undefined || changedAt(this.folder) === at) return false;
    const names = this.#names();
    return names.length !== segments || names.some((name) => changedAt(join(this.folder, name)) > at);
  }

  /** Letters can come and go after a drain, when the lock has to be taken again. */
  locked(work: () => void): void {
    if (this.#unlock !== undefined) {
      work();
      return;
    }
    if (this.lost) throw new Error("Another system has changed dataDir since this one was drained");
    this.#unlock = lock(this.folder);
    try {
      work();
    } finally {
      this.close();
    }
  }

  create(actor?: object): Segment {
    return new Segment(this, this.nextPath(), 0, actor);
  }

  nextPath(): string {
    return join(this.folder, `${String(++this.#last).padStart(12, "0")}.seg`);
  }

  #names(): string[] {
    const names = existsSync(this.folder) ? readdirSync(this.folder) : [];
    return names.filter((name) => /^\d{12}\.seg$/.test(name)).sort();
  }
}

function changedAt(path: string): number {
  return statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
}

/** One file. A write that fails is cut off again, so that later records stay readable. */
export class Segment {
  bytes = 0;
  /** The messages that have been written to it. */
  count = 0;
  #shapes = 0;

  constructor(
    readonly dir: DataDir,
    public path: string,
    bytes: number,
    readonly actor?: object,
  ) {
    this.#resize(bytes);
  }

  async append(block: Block): Promise<void> {
    const { data, finish } = this.#begin(block, true);
    await appendFile(this.path, data, { mode: 0o600 }).then(() => finish(), finish);
  }

  /** A removal is not held to the budget, since it is the way to get back under it. */
  appendSync(block: Block): void {
    const { data, finish } = this.#begin(block, block.count > 0);
    try {
      appendFileSync(this.path, data, { mode: 0o600 });
    } catch (error) {
      finish(error);
    }
    finish();
  }

  /** A later process reads the files in the order of their names. */
  moveToEnd(): void {
    const path = this.dir.nextPath();
    renameSync(this.path, path);
    this.path = path;
  }

  truncate(bytes: number): void {
    truncateSync(this.path, bytes);
    this.#resize(bytes);
  }

  delete(): void {
    rmSync(this.path, { force: true });
    this.#resize(0);
  }

  /** The bytes to write, and what to call afterwards, which throws the error that it is given. */
  #begin(block: Block, budgeted: boolean): { data: Buffer; finish(error?: unknown): void } {
    const { dir, bytes: before } = this;
    const preamble = new Block();
    if (before === 0) preamble.fileHeader();
    if (before === 0 && this.actor !== undefined) preamble.json(Kind.Actor, this.actor);
    const shapes = block.count > 0 ? dir.shapes.keysFrom(this.#shapes) : [];
    if (shapes.length > 0) preamble.json(Kind.Shapes, shapes);
    const data = preamble.bytes > 0 ? Buffer.concat([preamble.data, block.data]) : block.data;
    if (budgeted && dir.bytes + data.length > dir.maxBytes) {
      throw new RingstageError(
        "ERR_OVERLOADED",
        `dataDir holds ${dir.bytes} of its ${dir.maxBytes} bytes; replay or discard dead letters, or raise maxDiskBytes`,
      );
    }
    this.#resize(before + data.length);
    const finish = (error?: unknown): void => {
      if (error === undefined) {
        this.#shapes += shapes.length;
        this.count += block.count;
        return;
      }
      if (before === 0) this.delete();
      else this.truncate(before);
      throw error;
    };
    return { data, finish };
  }

  #resize(bytes: number): void {
    this.dir.bytes += bytes - this.bytes;
    this.bytes = bytes;
  }
}
