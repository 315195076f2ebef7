// Works out which of a segment's messages are still dead letters, however the file has been damaged.

import { createShapeTable, ShapeTable, ValueFormat } from "@ringstage/queue/codec";
import type { Addressee } from "#mailbox";
import { type Gap, parse } from "../disk/parse.js";
import { type Entry, ERASED, FILE_HEADER_BYTES, jsonOf, Kind, NO_RANGES } from "../disk/segment.js";

type Range = [from: number, to: number];

export class Contents {
  readonly gaps: Gap[];
  /** The actor that the spilled messages were for, and a name that the files of their lane share. */
  readonly actor: (Addressee & { lane: string }) | undefined;
  /** By their numbers in the file. */
  readonly letters = new Map<number, Entry>();
  /** Messages that a record of ranges has removed. */
  readonly removed: Entry[] = [];
  /** Whole messages that the damage has cost, since they may have been removed or cannot be decoded. */
  readonly unsafe: Entry[] = [];
  readonly #entries: Entry[];
  #values: ValueFormat | undefined;

  /** `decode` throws if a message cannot be read. */
  constructor(data: Uint8Array, decode: (contents: Contents, entry: Entry, number: number) => unknown) {
    const { entries, gaps } = parse(data, FILE_HEADER_BYTES);
    const actor = entries.find(({ kind }) => kind === Kind.Actor);
    this.#entries = entries;
    this.gaps = gaps;
    this.actor = actor && jsonOf(actor);

    const messages = entries.filter(
      ({ kind, tag }) => kind === Kind.Letter || kind === Kind.Spilled || isErased(kind, tag),
    );
    // After a gap we no longer know the messages' numbers, nor what a range that is lost in one had removed.
    const gapAt = gaps[0]?.from ?? Infinity;
    const numbered = messages.filter(({ from }) => from < gapAt).length;
    const hasNoRanges = messages.some(({ tag }) => tag === NO_RANGES);
    const lostRangesAt = hasNoRanges ? 0 : (gaps.findLast(({ mayHoldRanges }) => mayHoldRanges)?.from ?? 0);
    let blindRangesAt = 0;
    const isRemoved = new Uint8Array(numbered);
    let earlier = 0;
    for (const entry of entries) {
      if (entry === messages[earlier]) earlier++;
      if (entry.kind !== Kind.Removed || entry.tag === ERASED) continue;
      for (const [from, to] of jsonOf<Range[]>(entry)) {
        // A gap that has been mended counts as one message, however many it held.
        isRemoved.fill(1, from, Math.min(to, earlier));
        if (to > numbered) blindRangesAt = entry.from;
      }
    }
    const decodes = (entry: Entry, number: number): boolean => {
      try {
        decode(this, entry, number);
        return true;
      } catch {
        return false;
      }
    };
    for (const [number, entry] of messages.entries()) {
      if (entry.kind === Kind.Removed) continue;
      const isSafe =
        entry.from >= lostRangesAt &&
        (number < numbered || (entry.from >= blindRangesAt && decodes(entry, number)));
      if (isRemoved[number] === 1) this.removed.push(entry);
      else if (isSafe) this.letters.set(number, entry);
      else this.unsafe.push(entry);
    }
  }

  /** As far as the file itself can show. */
  get lost(): number {
    return this.unsafe.length + this.gaps.filter(({ mayHoldMessage }) => mayHoldMessage).length;
  }

  /** Decodes with the file's own shapes. Those after a lost one are left out, since they would take its number. */
  get values(): ValueFormat {
    if (this.#values !== undefined) return this.#values;
    const shapes = new ShapeTable(createShapeTable());
    let count = 0;
    for (const entry of this.#entries) {
      if (entry.kind !== Kind.Shapes) continue;
      const isNext =
        entry.tag === 0 ? entry.from < (this.gaps[0]?.from ?? Infinity) : entry.tag === count + 1;
      for (const keys of isNext ? jsonOf<string[][]>(entry) : []) count = shapes.intern(keys) + 1;
    }
    this.#values = new ValueFormat({ bytes: 0, remedy: "" }, shapes);
    return this.#values;
  }
}

function isErased(kind: Kind, tag: number): boolean {
  return kind === Kind.Removed && tag === ERASED;
}
