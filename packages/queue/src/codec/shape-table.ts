/*
 * The key lists of plain objects, shared so that a message need not repeat them. Append-only and bounded.
 *
 *   | bytes used | for each shape, the offset of its entry | entries: a length, then the keys as JSON |
 *
 * An entry is complete before one CAS lists it, so a thread that dies while adding only wastes its bytes.
 */
import { reserve, View } from "../memory/view.js";
import { Shape } from "./shape.js";

const MAX_SHAPES = 8192;
const ENTRIES = (2 + MAX_SHAPES) * 4;
const MAX_ENTRY_BYTES = 1 << 20;

export const NO_SHAPE = -1;

export function createShapeTable(): SharedArrayBuffer {
  return reserve(ENTRIES + MAX_ENTRY_BYTES);
}

export class ShapeTable {
  readonly #view: View;
  readonly #shapes: Shape[] = [];
  readonly #ids = new Map<string, number>();

  constructor(buffer: SharedArrayBuffer) {
    this.#view = new View(buffer);
  }

  get(id: number): Shape {
    if (id >= this.#shapes.length) this.#catchUp();
    return this.#shapes[id];
  }

  /** The keys of every shape from that id on. Interning them in order in an empty table gives the same ids. */
  keysFrom(id: number): (readonly string[])[] {
    this.#catchUp();
    return this.#shapes.slice(id).map(({ keys }) => keys);
  }

  /** The id of these keys, which all threads agree on, or NO_SHAPE if the table is full. */
  intern(keys: readonly string[]): number {
    const { words, bytes } = this.#view;
    const json = JSON.stringify(keys);
    let offset = 0;
    for (;;) {
      this.#catchUp();
      const known = this.#ids.get(json);
      if (known !== undefined) return known;
      if (this.#shapes.length === MAX_SHAPES) return NO_SHAPE;
      if (offset === 0) {
        const length = Buffer.byteLength(json);
        const size = 4 + ((length + 3) & ~3);
        if (Atomics.load(words, 0) + size > MAX_ENTRY_BYTES) return NO_SHAPE;
        offset = ENTRIES + Atomics.add(words, 0, size);
        if (offset + size > ENTRIES + MAX_ENTRY_BYTES) return NO_SHAPE;
        words[offset >> 2] = bytes.write(json, offset + 4, length);
      }
      Atomics.compareExchange(words, 1 + this.#shapes.length, 0, offset);
    }
  }

  #catchUp(): void {
    const { words, bytes } = this.#view;
    while (this.#shapes.length < MAX_SHAPES) {
      const offset = Atomics.load(words, 1 + this.#shapes.length);
      if (offset === 0) return;
      const json = bytes.toString("utf8", offset + 4, offset + 4 + words[offset >> 2]);
      this.#ids.set(json, this.#shapes.length);
      this.#shapes.push(new Shape(JSON.parse(json)));
    }
  }
}
