import { setTimeout } from "@ringstage/base";
import { aligned, copyBytes, copyWords, type Payload, View, WordSlice } from "./view.js";

/** Short copies share a slab: an ArrayBuffer each would cost more than the message. */
const SLAB_BYTES = 8192;
/** From this size, fresh pages cost several times the copy itself. So the buffers of such copies are reused for a moment. */
export const LONG_BYTES = 256 * 1024;
const MAX_SPARES = 4;
const SPARE_MS = 1000;

let slab = new View(new ArrayBuffer(0));
let slabUsed = 0;
const spares: View[] = [];
let spareTimer: NodeJS.Timeout | undefined;

function viewFor(bytes: number): View {
  const spare = spares.findIndex((view) => view.bytes.length >= bytes && view.bytes.length <= bytes * 1.25);
  return spare < 0 ? new View(Buffer.allocUnsafeSlow(bytes).buffer) : spares.splice(spare, 1)[0];
}

/** A private copy, which stays good when the payload's own memory is reused. */
export class Copy implements Payload {
  readonly length: number;
  readonly transferables: Payload["transferables"];
  readonly paired: Payload["paired"];
  readonly view: View;
  readonly start: number;

  constructor(payload: Payload) {
    const words = aligned(payload.length);
    this.length = payload.length;
    this.transferables = payload.transferables;
    this.paired = payload.paired;
    if (words * 4 > SLAB_BYTES / 4) {
      this.view = viewFor(words * 4);
      this.start = 0;
    } else {
      if (slabUsed + words > slab.words.length) {
        slab = new View(new ArrayBuffer(SLAB_BYTES));
        slabUsed = 0;
      }
      this.view = slab;
      this.start = slabUsed;
      slabUsed += words;
    }
    payload.copyTo(this.view, this.start);
  }

  copyTo(view: View, at: number): void {
    if (this.length * 4 < LONG_BYTES) copyWords(this.view.words, this.start, view.words, at, this.length);
    else copyBytes(this.view.bytes.subarray(0, this.length * 4), view.bytes, at * 4);
  }

  /** Offers its buffer for reuse. Calling it is optional, and the copy must not be read afterwards. */
  release(): void {
    if (this.length * 4 < LONG_BYTES || spares.includes(this.view)) return;
    if (spares.push(this.view) > MAX_SPARES) spares.shift();
    spareTimer ??= setTimeout(() => spares.splice(0), SPARE_MS).unref();
    spareTimer.refresh();
  }
}

/** A copy that may be kept for long, and so keeps no slab alive. */
export function compact(payload: Payload): WordSlice {
  const { view, start, length, paired } = new Copy(payload);
  return new WordSlice(view.words.slice(start, start + length), 0, length, paired);
}
