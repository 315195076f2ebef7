import { basename, join } from "node:path";
import { DONE, RingstageError, setTimeout, sum } from "@ringstage/base";
import { summary, ThrottledLog } from "#log";
import type { DataDir } from "../disk/data-dir.js";
import { Block, Kind, type Span } from "../disk/segment.js";
import { isMissing, SEGMENT_BYTES, type Segment } from "../disk/segment-file.js";
import { readCounts, writeCounts } from "./counts.js";
import type { LetterDeps, StoredLetter } from "./letter.js";
import { LetterFile } from "./letter-file.js";
import type { Letter } from "./store.js";

const RETRY_MS = 1000;
const LOG_EVERY_MS = 10_000;

/**
 * The dead letters in `dataDir`: copies of those in memory, and those that are on disk alone. Once the system has started
 * it works on the files asynchronously, one job at a time. Requests that come during one write are batched into the next.
 */
export class Archive {
  readonly unsaved = new Set<Letter>();
  /** The last try to save letters failed. */
  failing = false;
  /** How many letters were in files that are damaged or missing. */
  lost = 0;
  /** Runs after each write. */
  onWritten = (): void => {};
  readonly #log: ThrottledLog;
  /** What earlier processes left, and spilled mail that a stop left. There may be far too many for memory. */
  #diskOnly: LetterFile[] = [];
  /** Every file: those above, and those that hold copies of the letters in memory. */
  readonly #files = new Set<LetterFile>();
  readonly #dirty = new Set<LetterFile>();
  /** The file that takes the next copy. */
  #copies: LetterFile | undefined;
  #lastJob: Promise<unknown> = DONE;
  #nextWrite: Promise<void> | undefined;
  #isWritingMarker = false;
  #retry: NodeJS.Timeout | undefined;

  constructor(
    private readonly dir: DataDir,
    private readonly deps: LetterDeps,
  ) {
    this.#log = new ThrottledLog(deps.log, LOG_EVERY_MS);
    const counts = readCounts(dir.folder);
    const begun = new Set<string | undefined>();
    for (const segment of dir.found) {
      const name = basename(segment.path);
      const letterFile = new LetterFile(segment, deps);
      try {
        const { actor, gaps, lost } = letterFile.recover();
        const missing = Math.max(0, (counts.get(name) ?? letterFile.size + lost) - letterFile.size);
        if (missing + gaps.length > 0) this.#lose(missing, segment.path);
        letterFile.mayHaveRun = !begun.has(actor?.lane);
        begun.add(actor?.lane);
        this.#addFile(letterFile);
      } catch (error) {
        if (error instanceof RingstageError) throw error;
        this.#lose(counts.get(name) ?? 0, segment.path, error);
      }
      counts.delete(name);
    }
    for (const [name, count] of counts) this.#lose(count, join(dir.folder, name));
    // The counts would be out of date after a crash.
    this.#inTurn(() => writeCounts(dir.folder, []));
    this.sync();
  }

  get size(): number {
    return this.dir.lost ? 0 : sum(this.#diskOnly, ({ size }) => size);
  }

  save(letter: Letter): void {
    this.unsaved.add(letter);
    this.sync();
  }

  /** Removes the copy of a letter that has left the store. */
  unsave(letter: Letter): void {
    if (letter.copy === undefined) return;
    const { letterFile, span } = letter.copy;
    letter.copy = undefined;
    letterFile.remove(span);
    this.erase(letterFile, span);
  }

  erase(letterFile: LetterFile, span: Span): void {
    letterFile.erase(span);
    this.#dirty.add(letterFile);
    this.sync();
  }

  /** See `LetterFile.writeMarker`. A disk that refuses the marker does not hold up the replay. */
  writeMarker(letterFile: LetterFile): Promise<void> | undefined {
    if (letterFile.marker !== undefined && !this.#isWritingMarker) return undefined;
    return this.#inTurn(async () => {
      this.#isWritingMarker = true;
      await letterFile.writeMarker().catch(this.#report("a replay could not be noted on disk"));
      this.#isWritingMarker = false;
    });
  }

  /** Makes letters of spilled mail where it lies. `read` are the first file's messages that went back to their lane. */
  adopt(
    segments: readonly Segment[],
    read: readonly Span[],
    reason: LetterFile["reason"],
    after: number,
  ): Promise<void> {
    return this.#inTurn(async () => {
      const report = this.#report("spilled mail could not be synced");
      const letterFiles = segments.map((segment) =>
        Object.assign(new LetterFile(segment, this.deps, reason), { size: segment.count, after }),
      );
      for (const span of read) {
        letterFiles[0].remove(span);
        letterFiles[0].erase(span);
      }
      if (read.length > 0) await letterFiles[0].flush().catch(report);
      // A later process reads the files in the order of their names. Moving the newest first keeps that order throughout.
      const moves = segments.map((segment) => ({ segment, path: this.dir.nextPath() }));
      for (const { segment, path } of moves.reverse())
        if (!(await segment.moveTo(path).then(() => true, report))) break;
      for (const letterFile of letterFiles) this.#addFile(letterFile);
      await this.dir.sync().catch(report);
    }).then(() => this.sync());
  }

  /** Resolves once all that was asked so far is synced, or has failed. It never rejects. */
  sync(): Promise<void> {
    if (this.unsaved.size + this.#dirty.size === 0 && !this.failing) return this.#lastJob as Promise<void>;
    this.#nextWrite ??= this.#inTurn(() => {
      this.#nextWrite = undefined;
      return this.#write();
    });
    return this.#nextWrite;
  }

  async close(): Promise<void> {
    await this.sync();
    await this.#inTurn(() => this.#leave());
  }

  /** Merges the letters on disk with those in memory, oldest first. It reads one file at a time. */
  async *among(inMemory: readonly Letter[]): AsyncIterable<Iterable<StoredLetter>> {
    this.#diskOnly = this.#diskOnly.filter(({ size }) => size > 0);
    let next = 0;
    for (const letterFile of [...this.#diskOnly]) {
      const first = next;
      while (inMemory[next]?.number < letterFile.after) next++;
      yield inMemory.slice(first, next);
      yield await this.#inTurn(() => this.#read(letterFile));
    }
    yield inMemory.slice(next);
  }

  #addFile(letterFile: LetterFile): void {
    this.#diskOnly.push(letterFile);
    this.#files.add(letterFile);
    if (letterFile.isDirty) this.#dirty.add(letterFile);
    // Later letters go in a later file.
    this.#copies = undefined;
  }

  #inTurn<T>(job: () => Promise<T>): Promise<T> {
    const result = this.#lastJob.then(job);
    this.#lastJob = Promise.allSettled([result]).then(() => {});
    return result;
  }

  async #read(letterFile: LetterFile): Promise<StoredLetter[]> {
    if (letterFile.size === 0 || this.dir.lost) return [];
    let found: Awaited<ReturnType<LetterFile["read"]>> = [];
    try {
      found = await letterFile.read();
    } catch (error) {
      if (!isMissing(error)) {
        // Its letters may well be there at the next try.
        this.#report("a file of dead letters cannot be read")(error);
        return [];
      }
    }
    if (found.length < letterFile.size) this.#lose(letterFile.size - found.length, letterFile.segment.path);
    letterFile.size = found.length;
    return found.map(([span, read]) => new LetterOnDisk(this, letterFile, span, read));
  }

  async #write(): Promise<void> {
    const wasClosed = this.dir.isClosed;
    try {
      if (wasClosed) this.dir.reopen();
      // Removals first, since they may make the room.
      await this.#flushDirty();
      await this.#saveUnsaved();
      this.failing = false;
      await this.dir.retryCuts().catch(() => {});
    } catch (error) {
      this.failing = this.unsaved.size > 0;
      this.#report(
        this.failing ? "dead letters are in memory only" : "a removed dead letter is still on disk",
      )(error);
    }
    if (wasClosed && !this.dir.isClosed) await this.#leave();
    this.onWritten();
    if (wasClosed || this.unsaved.size + this.#dirty.size === 0) return;
    this.#retry ??= setTimeout(() => {
      this.#retry = undefined;
      if (!this.dir.isClosed) this.sync();
    }, RETRY_MS).unref();
  }

  async #flushDirty(): Promise<void> {
    let deleted = false;
    for (const letterFile of [...this.#dirty]) {
      this.#dirty.delete(letterFile);
      const isEmpty = letterFile.size + letterFile.leaving === 0;
      try {
        await letterFile.flush();
      } catch (error) {
        this.#dirty.add(letterFile);
        this.#report("a removed dead letter is still on disk")(error);
      }
      if (isEmpty) deleted = this.#files.delete(letterFile) || deleted;
    }
    if (deleted) await this.dir.sync().catch(this.#report("a removed dead letter may still be on disk"));
  }

  /** Saves the letters that are unsaved now, with as many in each write as fit in a file. */
  async #saveUnsaved(): Promise<void> {
    for (let left = this.unsaved.size; left > 0 && this.unsaved.size > 0;) {
      const last = this.#copies;
      const isUsable = last !== undefined && this.#files.has(last) && !last.segment.broken;
      const isOpen = isUsable && last.segment.bytes < SEGMENT_BYTES;
      const letterFile = isOpen ? last : new LetterFile(this.dir.create(), this.deps);
      const freeBytes = this.dir.maxBytes - this.dir.bytes;
      const room = Math.min(SEGMENT_BYTES - letterFile.segment.bytes, freeBytes / 2);
      const block = new Block();
      const group = new Map<Letter, Span>();
      for (const letter of this.unsaved) {
        group.set(letter, { from: block.bytes, to: block.message(Kind.Letter, letter.pair).bytes });
        if (--left === 0 || block.bytes >= room) break;
      }
      const at = await letterFile.segment.append(block, true);
      this.#copies = letterFile;
      this.#files.add(letterFile);
      letterFile.size += group.size;
      for (const [letter, { from, to }] of group) {
        letter.copy = { letterFile, span: { from: at + from, to: at + to } };
        // It was removed during the write.
        if (!this.unsaved.delete(letter)) this.unsave(letter);
      }
      // A discard may be waiting for this very write.
      if (this.#dirty.has(letterFile)) await this.#flushDirty();
    }
  }

  async #leave(): Promise<void> {
    // What fails is tried again just below, and reported there.
    for (const letterFile of this.#files) await letterFile.removeMarker().catch(() => {});
    await this.dir.retryCuts().catch(this.#report("a file that is done with is still on disk"));
    const counts = new Map<string, number>();
    for (const { segment, size, leaving } of this.#files) counts.set(basename(segment.path), size + leaving);
    await writeCounts(this.dir.folder, [...counts]);
    this.dir.close();
  }

  #lose(lost: number, file: string, cause?: unknown): void {
    this.lost += lost;
    const error = summary(cause as Error | undefined);
    this.deps.log().error({ file, lost, error }, "a file of dead letters is damaged or missing");
  }

  #report(problem: string): (error: unknown) => void {
    return (error) => this.#log.about(problem)?.error({ error: summary(error as Error) }, problem);
  }
}

/** Each reader makes its own, so the state that readers must share is kept in the LetterFile. */
class LetterOnDisk implements StoredLetter {
  readonly senderId = 0;

  constructor(
    readonly archive: Archive,
    readonly letterFile: LetterFile,
    readonly span: Span,
    readonly read: StoredLetter["read"],
  ) {}

  get present(): boolean {
    return this.letterFile.has(this.span);
  }

  get locked(): boolean {
    return this.letterFile.locked.has(this.span.from);
  }

  set locked(locked: boolean) {
    if (locked) this.letterFile.locked.add(this.span.from);
    else this.letterFile.locked.delete(this.span.from);
  }

  writeMarker(): Promise<void> | undefined {
    return this.archive.writeMarker(this.letterFile);
  }

  remove(): () => void {
    // Not the entry itself, which would keep the whole file in memory.
    const { archive, letterFile } = this;
    const span = { from: this.span.from, to: this.span.to };
    letterFile.remove(span);
    return () => archive.erase(letterFile, span);
  }
}
