import { chmodSync, existsSync, mkdirSync, readdirSync, statSync } from "node:fs";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import type { ShapeTable } from "#queue";
import { isDiskFull } from "../log/logger.js";
import { assertNoRival, lock } from "./lock.js";
import { Segment, withFile } from "./segment-file.js";

/** The folder that holds a system's segments, and their shared budget. */
export class DataDir {
  bytes = 0;
  /** What earlier processes left, oldest first. */
  readonly found: Segment[];
  /** Undefined after a drain, and while a full disk has had no room for the lock. */
  #unlock: (() => void) | undefined;
  #last: number;
  /** How we left the folder, once the system has drained. */
  #left: { at: number; segments: number } | undefined;
  /** The files that could not be deleted yet. */
  readonly #unwanted = new Set<string>();

  constructor(
    readonly folder: string,
    readonly maxBytes: number,
    readonly shapes: ShapeTable,
  ) {
    this.#lockIfRoom();
    const names = this.#names();
    this.#last = Number.parseInt(names.at(-1) ?? "0", 10);
    this.found = names.map((name) => new Segment(this, join(folder, name), 0));
  }

  /** Before a new file: makes sure of the folder and its lock. */
  prepare(): void {
    if (this.#unlock !== undefined && existsSync(this.folder)) return;
    mkdirSync(this.folder, { recursive: true });
    try {
      chmodSync(this.folder, 0o700);
    } catch {
      // Another user owns it, as with a container's volume. Each file is private all the same.
    }
    this.#unlock = lock(this.folder);
  }

  get isClosed(): boolean {
    return this.#left !== undefined;
  }

  close(): void {
    this.#unlock?.();
    this.#unlock = undefined;
    this.#left = { at: 0, segments: -1 };
    try {
      this.#left = { at: changedAt(this.folder), segments: this.#names().length };
    } catch {
      // We cannot tell what becomes of a folder that we cannot read, so it counts as lost.
    }
  }

  /** Letters can come and go after a drain, when the lock has to be taken again. */
  reopen(): void {
    if (this.lost) throw new Error("Another system has changed dataDir since this one was drained");
    this.#lockIfRoom();
    this.#left = undefined;
  }

  /** Another system has changed the files since we were drained, so their names may no longer mean ours. */
  get lost(): boolean {
    if (this.#left === undefined) return false;
    const { at, segments } = this.#left;
    try {
      // Taking the lock changes the folder.
      if (changedAt(this.folder) === at) return false;
      const names = this.#names();
      return names.length !== segments || names.some((name) => changedAt(join(this.folder, name)) > at);
    } catch {
      return true;
    }
  }

  create(actor?: object): Segment {
    return new Segment(this, this.nextPath(), 0, actor);
  }

  nextPath(): string {
    return join(this.folder, `${String(++this.#last).padStart(12, "0")}.seg`);
  }

  /** If it fails, the next call tries this file again. */
  async delete(segment?: Segment): Promise<void> {
    if (segment !== undefined) this.#unwanted.add(segment.path);
    segment?.resize(0);
    for (const path of [...this.#unwanted].reverse()) {
      await rm(path, { force: true });
      this.#unwanted.delete(path);
    }
  }

  /** Makes the folder's list of files safe from a power loss. */
  async sync(): Promise<void> {
    // Windows, and some network file systems, cannot sync a folder.
    await withFile(this.folder, "r", (folder) => folder.sync()).catch((error) => {
      if (!["EPERM", "EINVAL", "EISDIR"].includes(error.code)) throw error;
    });
  }

  #lockIfRoom(): void {
    try {
      this.prepare();
    } catch (error) {
      if (!isDiskFull(error)) throw error;
      if (existsSync(this.folder)) assertNoRival(this.folder);
    }
  }

  #names(): string[] {
    const names = existsSync(this.folder) ? readdirSync(this.folder) : [];
    return names.filter((name) => /^\d{12}\.seg$/.test(name)).sort();
  }
}

function changedAt(path: string): number {
  return statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
}
