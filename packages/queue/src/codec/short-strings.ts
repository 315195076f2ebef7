// Builds the strings that a Writer packed into words. Those that keep coming, such as a type or a status, are kept.
import { Item, Tag } from "./tags.js";

const { fromCharCode } = String;

const enum Entry {
  /** The string's item, and then its words, with zeros after the last. */
  Item = 0,
  /** The hash that last missed here. A string gets in at its second miss, so one that comes once displaces none. */
  Missed = 5,
  Length = 8,
}
const MAX_SPAN = 4;
const SLOT_BITS = 9;
const entries = new Int32Array(Entry.Length << SLOT_BITS);
const kept: string[] = Array.from({ length: 1 << SLOT_BITS }, () => "");

/** One array of character codes for each length, to spread into fromCharCode. */
const CODES = Array.from({ length: Item.ShortString + 1 }, (_, length) => Array.from({ length }, () => 0));

/** The string of that item, whose `span` words begin at `at`. */
export function shortString(words: Int32Array, at: number, span: number, item: number): string {
  if (span > MAX_SPAN) return build(words, at, item);
  const a = span > 0 ? words[at] : 0;
  const b = span > 1 ? words[at + 1] : 0;
  const c = span > 2 ? words[at + 2] : 0;
  const d = span > 3 ? words[at + 3] : 0;
  const hash = Math.imul(
    Math.imul(Math.imul(a ^ item, 0x85ebca6b) ^ b, 0xc2b2ae35) ^ c ^ (d << 1),
    0x9e3779b1,
  );
  const slot = hash >>> (32 - SLOT_BITS);
  const entry = slot * Entry.Length;
  if (
    entries[entry + 1] === a &&
    entries[entry + 2] === b &&
    entries[entry + 3] === c &&
    entries[entry + 4] === d &&
    entries[entry + Entry.Item] === item
  )
    return kept[slot];
  const text = build(words, at, item);
  if (entries[entry + Entry.Missed] === hash) {
    kept[slot] = text;
    entries[entry + Entry.Item] = item;
    entries[entry + 1] = a;
    entries[entry + 2] = b;
    entries[entry + 3] = c;
    entries[entry + 4] = d;
  }
  entries[entry + Entry.Missed] = hash;
  return text;
}

function build(words: Int32Array, at: number, item: number): string {
  const length = item >>> Item.CountShift;
  const codes = CODES[length];
  if ((item & Item.TagMask) === Tag.Utf16) {
    for (let i = 0; i < length; i++) codes[i] = (words[at + (i >> 1)] >> (i << 4)) & 0xffff;
  } else if (length > 8) {
    for (let i = 0; i < length; i++) codes[i] = (words[at + (i >> 2)] >> (i << 3)) & 0xff;
  } else {
    return upToEight(length > 0 ? words[at] : 0, length > 4 ? words[at + 1] : 0, length);
  }
  return fromCharCode.apply(undefined, codes);
}

/** With a fixed count of arguments, V8 builds the string in place. */
function upToEight(low: number, high: number, length: number): string {
  const a = low & 0xff;
  const b = (low >> 8) & 0xff;
  const c = (low >> 16) & 0xff;
  const d = low >>> 24;
  const e = high & 0xff;
  const f = (high >> 8) & 0xff;
  const g = (high >> 16) & 0xff;
  switch (length) {
    case 0:
      return "";
    case 1:
      return fromCharCode(a);
    case 2:
      return fromCharCode(a, b);
    case 3:
      return fromCharCode(a, b, c);
    case 4:
      return fromCharCode(a, b, c, d);
    case 5:
      return fromCharCode(a, b, c, d, e);
    case 6:
      return fromCharCode(a, b, c, d, e, f);
    case 7:
      return fromCharCode(a, b, c, d, e, f, g);
    default:
      return fromCharCode(a, b, c, d, e, f, g, high >>> 24);
  }
}
