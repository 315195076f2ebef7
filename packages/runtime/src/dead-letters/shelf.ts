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
  #removed: Range[] = [];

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
    this.#removed = entries
      .filter(({ kind }) => kind === Kind.Removed)
      .flatMap((entry) => jsonOf<Range[]>(entry));
    this.size =
      entries.filter(isMessage).length - this.#removed.reduce((sum, [from, to]) => sum + to - from, 0);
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
    const letters = entries
      .filter(isMessage)
      .map((entry, number): [number, () => DeadLetter] | undefined => [
        number,
        () => letterOf(entry, number),
      ]);
    for (const [from, end] of this.#removed) letters.fill(undefined, from, end);
    return letters.filter((letter) => letter !== undefined);
  }

  /** If the note cannot be written it throws, and a later process will find these letters again. */
  remove(from: number, to = from + 1): void {
    const last = this.#removed.at(-1);
    if (last?.[1] === from) last[1] = to;
    else this.#removed.push([from, to]);
    this.size -= to - from;
    if (this.size === 0) this.segment.delete();
    else this.segment.appendSync(new Block().json(Kind.Removed, [[from, to]]));
  }
}

function isMessage({ kind }: Entry): boolean {
  return kind === Kind.Letter || kind === Kind.Spilled;
}
