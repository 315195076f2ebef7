import { existsSync, readFileSync } from "node:fs";
import { truncate, writeFile } from "node:fs/promises";
import { basename } from "node:path";
import { invalidOption } from "@ringstage/base";
import { Pair } from "@ringstage/queue/memory";
import type { DeadLetter } from "#api";
import { type Addressee, type LetterHead, letterHead } from "#mailbox";
import type { Entry, Span } from "../disk/segment.js";
import { idOfSpilled, Kind, laterVersionOf, readSpilled, VERSION } from "../disk/segment.js";
import { isMissing, type Segment } from "../disk/segment-file.js";
import { Contents } from "./contents.js";
import { type LetterDeps, toDeadLetter } from "./letter.js";

/** The messages of one segment, as dead letters. A letter is named by its offset, and the file is deleted with its last. */
export class LetterFile {
  /** The letters that are in the store, and those that have left it and are not to be erased yet. */
  size = 0;
  leaving = 0;
  /** The process that spilled these died, and may have handled any number from the start of the file. */
  mayHaveRun = false;
  /** How many of this process's letters are older than these. */
  after = 0;
  /** A marker file says that its letters are being replayed, or were when an earlier process died. */
  marker: "ours" | "inherited" | undefined;
  /** The offsets of the letters that a replay or a discard is working on. */
  readonly locked = new Set<number>();
  readonly #removed = new Set<number>();
  #toErase: Span[] = [];
  /** The gaps that `recover` found, and a copy of the bytes that they made unusable. */
  #damage: { gaps: Span[]; from: number; bytes: Buffer } | undefined;

  constructor(
    readonly segment: Segment,
    readonly deps: LetterDeps,
    readonly reason: "stopped" | "shutdown" = "shutdown",
  ) {}

  get isDirty(): boolean {
    return this.size + this.leaving === 0 || this.#toErase.length > 0 || this.#damage !== undefined;
  }

  /** Counts a file that an earlier process left. It changes nothing until `flush`. */
  recover(): Contents {
    const { segment } = this;
    const data = readFileSync(segment.path);
    const version = laterVersionOf(data);
    if (version !== undefined) {
      const problem = `${segment.path} has format version ${version}, and this release reads ${VERSION}; upgrade Ringstage`;
      throw invalidOption(problem);
    }
    const contents = new Contents(data, this.#letterOf);
    const { letters, removed, unsafe, gaps } = contents;
    segment.resize(data.length);
    if (existsSync(this.#markerPath)) this.marker = "inherited";
    this.size = letters.size;
    // Erasing what ranges have removed keeps it away even if the ranges are cut off one day.
    this.#toErase = [...removed, ...unsafe].map(({ from, to }) => ({ from, to }));
    if (gaps.length === 0) return contents;
    const from = Math.min(gaps[0].from, unsafe[0]?.from ?? Infinity);
    const to = Math.max(gaps[gaps.length - 1].to, unsafe.at(-1)?.to ?? 0);
    this.#damage = { gaps, from, bytes: data.subarray(from, to) };
    return contents;
  }

  /** Each letter that is left. */
  async read(): Promise<[Span, () => DeadLetter][]> {
    const contents = new Contents(await this.segment.read(), this.#letterOf);
    return [...contents.letters].flatMap(([number, entry]) =>
      this.has(entry) ? [[entry, () => this.#letterOf(contents, entry, number)]] : [],
    );
  }

  /** Call it before a replay. If the process dies during the replay, the letters that are left in the file may have run. */
  async writeMarker(): Promise<void> {
    if (this.marker !== undefined) return;
    this.marker = "ours";
    await writeFile(this.#markerPath, "", { flag: "a", mode: 0o600 });
    await this.segment.dir.sync();
  }

  /** The marker stays if the file still has a letter that may have run. */
  async removeMarker(): Promise<void> {
    const mayHaveRun = this.marker === "inherited" || this.leaving + this.#toErase.length > 0;
    if (this.marker === undefined || (mayHaveRun && this.segment.bytes > 0)) return;
    this.marker = undefined;
    await this.segment.dir.cut(this.#markerPath, 0);
  }

  get #markerPath(): string {
    return `${this.segment.path}.replaying`;
  }

  has({ from }: Span): boolean {
    return !this.#removed.has(from);
  }

  /** Takes a letter out of the store. It stays in the file until `erase`. */
  remove({ from }: Span): void {
    this.#removed.add(from);
    this.size--;
    this.leaving++;
  }

  erase({ from, to }: Span): void {
    this.leaving--;
    this.#toErase.push({ from, to });
  }

  /** Brings the file up to date. If it throws, it may be called again. */
  async flush(): Promise<void> {
    const { segment } = this;
    const damage = this.#damage;
    const spans = [...this.#toErase];
    // Keep the damaged bytes for an operator to salvage. A full disk must not stop the rest of the flush.
    if (damage !== undefined)
      await writeFile(`${segment.path}.cut-at-${damage.from}`, damage.bytes, { mode: 0o600 }).catch(() => {});
    try {
      if (this.size + this.leaving === 0) await segment.dir.delete(segment).then(() => this.removeMarker());
      else {
        await segment.erase(spans);
        // Mend last. Until the unsafe records are erased, only the gap shows that they are unsafe.
        if (damage !== undefined) await this.#mend(damage.gaps);
      }
    } catch (error) {
      if (!isMissing(error)) throw error;
    }
    this.#toErase.splice(0, spans.length);
    this.#damage = undefined;
  }

  async #mend(gaps: readonly Span[]): Promise<void> {
    const { segment } = this;
    const tail = gaps.find(({ to }) => to === segment.bytes);
    await segment.erase(gaps.filter((gap) => gap !== tail));
    if (tail === undefined) return;
    await truncate(segment.path, tail.from);
    segment.resize(tail.from);
  }

  readonly #letterOf = ({ values, actor }: Contents, entry: Entry, number: number): DeadLetter => {
    const { view, start, bytes } = entry;
    const spilled = entry.kind === Kind.Spilled ? readSpilled(entry) : undefined;
    const spilledHead = (to: Addressee, at: number): LetterHead => {
      const id =
        idOfSpilled(entry, values) ??
        `${to.id.generation}-${basename(this.segment.path, ".seg")}-${number}-${at.toFixed()}`;
      return letterHead({ id, to, senderId: 0, reason: this.reason, mayHaveRun: this.mayHaveRun, at });
    };
    const { application, formatFor } = this.deps;
    const head = spilled
      ? spilledHead(actor as Addressee, spilled.sentAt)
      : (values.decode(view, Pair.second(view, start, bytes / 4), application) as LetterHead);
    const { schema } = head.to;
    const format = schema === undefined ? values : formatFor(schema);
    const mayHaveRun = head.mayHaveRun || this.marker === "inherited";
    return toDeadLetter({ ...head, mayHaveRun }, () =>
      format.decode(view, spilled?.payload.start ?? start, application),
    );
  };
}
