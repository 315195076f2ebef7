import { chmodSync, existsSync, mkdirSync, readdirSync, statSync } from "node:fs";
import { rm, truncate } from "node:fs/promises";
import { join } from "node:path";
import type { ShapeTable } from "@ringstage/queue/codec";
import { isDiskFull } from "#log";
import { assertNoRival, lock } from "./lock.js";
import { isMissing, Segment, withFile } from "./segment-file.js";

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
  /** The files that could not be cut yet, and the size that each is to have. */
  readonly #toCut = new Map<string, number>();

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

  delete(segment: Segment): Promise<void> {
    segment.resize(0);
    return this.cut(segment.path, 0);
  }

  /** Cuts a file to that size, or with 0 deletes it. If that fails, it is tried again later. */
  async cut(path: string, bytes: number): Promise<void> {
    this.#toCut.set(path, bytes);
    await this.#cutNow(path, bytes);
    await this.retryCuts().catch(() => {});
  }

  async retryCuts(): Promise<void> {
    const cuts = [...this.#toCut].map(([path, bytes]) => this.#cutNow(path, bytes));
    for (const result of await Promise.allSettled(cuts))
      if (result.status === "rejected") throw result.reason;
  }

  async #cutNow(path: string, bytes: number): Promise<void> {
    const cut = bytes === 0 ? rm(path) : truncate(path, bytes);
    await cut.catch((error) => isMissing(error) || Promise.reject(error));
    if (this.#toCut.get(path) === bytes) this.#toCut.delete(path);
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
