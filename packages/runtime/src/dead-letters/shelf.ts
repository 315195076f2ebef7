import { readFileSync, writeFileSync } from "node:fs";
import { basename } from "node:path";
import { createShapeTable, invalidOption, Pair, ShapeTable, ValueFormat } from "#queue";
import type { DeadLetter } from "../contract/system.js";
import type { Segment } from "../disk/data-dir.js";
import {
  Block,
  type Entry,
  FILE_HEADER_BYTES,
  jsonOf,
  Kind,
  parse,
  VERSION,
  versionOf,
} from "../disk/segment.js";
import type { Sender } from "../send/sender.js";
import type { Addressee, LetterHead } from "../settle/letter.js";
import { toDeadLetter } from "./letter.js";

/** The words before the message in a Spilled record. */
export const SPILLED_PREFIX = 4;

type Range = [from: number, to: number];

/** The messages of one segment, as dead letters. They stay on disk, and a file is deleted with its last. */
export class Shelf {
  size = 0;
  /** The process that spilled these died, and may have handled any number from the start of the file. */
  mayHaveRun = false;
  /** How many of this process's letters are older than these. */
  after = 0;
  /** The numbers of those that a replay or a discard is at work on. */
  readonly inHand = new Set<number>();
  /** 1 at the number of each that has been removed. */
  #removed = new Uint8Array(0);

  constructor(
    readonly segment: Segment,
    readonly reason: "stopped" | "shutdown" = "shutdown",
  ) {}

  /** Counts a file that an earlier process left. What follows its last good record is cut off, and described. */
  recover(): { actor?: string; damage?: string } {
    const { segment } = this;
    const data = readFileSync(segment.path);
    const version = versionOf(data);
    if (version !== undefined && version !== VERSION) {
      throw invalidOption(
        `${segment.path} has format version ${version}, and this release reads ${VERSION}; upgrade Ringstage`,
      );
    }
    const { entries, bytes, damaged } = parse(
      data.subarray(version === undefined ? data.length : FILE_HEADER_BYTES),
    );
    const good = version === undefined ? 0 : FILE_HEADER_BYTES + bytes;
    // A damaged length looks like a torn tail, so the bytes are kept either way.
    if (good < data.length) {
      writeFileSync(`${segment.path}.cut-at-${good}`, data.subarray(good), { mode: 0o600 });
      segment.truncate(good);
    }
    this.size = entries.filter(isMessage).length;
    for (const entry of entries.filter(({ kind }) => kind === Kind.Removed))
      for (const [from, to] of jsonOf<Range[]>(entry)) this.strike(from, to);
    if (this.size === 0) segment.delete();
    const actor = entries.find(({ kind }) => kind === Kind.Actor);
    return {
      actor: actor && jsonOf<{ lane: string }>(actor).lane,
      damage:
        good === data.length
          ? undefined
          : `${data.length - good} bytes were cut from a ${damaged ? "damaged" : "torn"} file`,
    };
  }

  /** Each letter that is left, with its number in the file. */
  read(sender: Sender): [number, () => DeadLetter][] {
    const { site } = sender.outbox;
    const shapes = new ShapeTable(createShapeTable());
    const values = new ValueFormat({ bytes: 0, remedy: "" }, shapes);
    const { entries } = parse(readFileSync(this.segment.path).subarray(FILE_HEADER_BYTES));
    let to: Addressee;
    for (const entry of entries) {
      if (entry.kind === Kind.Actor) to = jsonOf(entry);
      if (entry.kind === Kind.Shapes) for (const keys of jsonOf<string[][]>(entry)) shapes.intern(keys);
    }
    const letterOf = ({ kind, view, start, bytes }: Entry, number: number): DeadLetter => {
      const { reason, mayHaveRun } = this;
      const id = `${to?.id.generation}-${basename(this.segment.path, ".seg")}-${number}-${view.floats[start / 2].toFixed()}`;
      const head: LetterHead =
        kind === Kind.Letter
          ? (values.decode(view, start + Pair.split(view, start, bytes / 4), sender) as LetterHead)
          : {
              id,
              to,
              origin: 0,
              reason,
              error: undefined,
              attempts: 0,
              mayHaveRun,
              at: view.floats[start / 2],
            };
      const format = head.to.schema === undefined ? values : site.formatFor(head.to.schema);
      return toDeadLetter(head, () =>
        format.decode(view, kind === Kind.Letter ? start : start + SPILLED_PREFIX, sender),
      );
    };
    return entries
      .filter(isMessage)
      .flatMap((entry, number) => (this.has(number) ? [[number, () => letterOf(entry, number)]] : []));
  }

  has(number: number): boolean {
    return this.#removed[number] !== 1;
  }

  /** Removes letters as far as this process is concerned. A file may name one twice. */
  strike(from: number, to: number): void {
    if (to > this.#removed.length) {
      const removed = new Uint8Array(to * 2);
      removed.set(this.#removed);
      this.#removed = removed;
    }
    for (let number = from; number < to; number++) if (this.has(number)) this.size--;
    this.#removed.fill(1, from, to);
  }

  /** Tells later processes of a `strike`. If it throws, they will find those letters again. */
  noteStruck(from: number, to: number): void {
    if (this.size === 0) this.segment.delete();
    else this.segment.appendSync(new Block().json(Kind.Removed, [[from, to]]));
  }
}

function isMessage({ kind }: Entry): boolean {
  return kind === Kind.Letter || kind === Kind.Spilled;
}
