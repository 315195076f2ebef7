import type { Payload, View } from "../memory/view.js";

/** One record of a fixed codec, where it lies among a stream's bytes. It is moved along, so that no record needs an object. */
export class RawRecord implements Payload {
  readonly length: number;
  data: DataView = new DataView(new ArrayBuffer(0));
  at = 0;

  constructor(readonly byteLength: number) {
    this.length = wordsOf(this);
  }

  copyTo({ words }: View, to: number): void {
    const { data, at, byteLength } = this;
    const whole = byteLength >> 2;
    for (let i = 0; i < whole; i++) words[to + i] = data.getInt32(at + i * 4, true);
    if (whole === this.length) return;
    let last = 0;
    for (let i = byteLength - 1; i >= whole * 4; i--) last = (last << 8) | data.getUint8(at + i);
    words[to + whole] = last;
  }
}

export function wordsOf(codec: { readonly byteLength: number }): number {
  return Math.ceil(codec.byteLength / 4);
}
