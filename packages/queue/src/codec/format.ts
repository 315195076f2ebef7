import { copyWords, type Payload, View } from "../memory/view.js";
import { Decoder } from "./decoder.js";
import { Encoder } from "./encoder.js";
import { type Codec, FixedCodec } from "./fixed.js";
import { RawRecord, wordsOf } from "./raw.js";
import type { ShapeTable } from "./shape-table.js";
import type { Extension } from "./tags.js";
import type { SizeLimit } from "./writer.js";

/** How a ring's messages become words. A payload is good until the next `encode`. */
export interface Format {
  encode(value: unknown, extension?: Extension): Payload;
  decode(view: View, at: number, extension?: Extension): unknown;
}

/** Any value that structuredClone takes. */
export class ValueFormat implements Format {
  readonly #encoder: Encoder;
  readonly #decoder: Decoder;

  constructor(limit: SizeLimit, shapes?: ShapeTable) {
    this.#encoder = new Encoder(limit, shapes);
    this.#decoder = new Decoder(shapes);
  }

  encode(value: unknown, extension?: Extension): Payload {
    return this.#encoder.encode(value, extension);
  }

  decode(view: View, at: number, extension?: Extension): unknown {
    return this.#decoder.decode(view, at, extension);
  }
}

/** Encodes into private memory first, so that a value which is refused never touches the ring. */
export class CodecFormat implements Format, Payload {
  readonly length: number;
  readonly #codec: Codec<unknown>;
  readonly #fixed: FixedCodec<unknown> | undefined;
  readonly #scratch: View;
  #busy = false;

  constructor(codec: Codec<unknown>) {
    this.length = wordsOf(codec);
    this.#codec = codec;
    this.#fixed = codec instanceof FixedCodec ? codec : undefined;
    this.#scratch = new View(new ArrayBuffer(Math.ceil(codec.byteLength / 8) * 8));
  }

  encode(value: unknown): Payload {
    if (value instanceof RawRecord) return value;
    // A getter in the value is sending a message of its own.
    if (this.#busy) return new CodecFormat(this.#codec).encode(value);
    this.#busy = true;
    try {
      if (this.#fixed !== undefined) this.#fixed.write(value, this.#scratch.data, 0);
      else this.#codec.encode(value, this.#scratch.bytes.fill(0), 0);
    } finally {
      this.#busy = false;
    }
    return this;
  }

  copyTo(view: View, at: number): void {
    copyWords(this.#scratch.words, 0, view.words, at, this.length);
  }

  decode(view: View, at: number): unknown {
    if (this.#fixed !== undefined) return this.#fixed.read(view.data, at * 4);
    // A user's codec may keep a slice of what it is given, and the ring's bytes will be reused.
    return this.#codec.decode(Buffer.copyBytesFrom(view.bytes, at * 4, this.#codec.byteLength), 0);
  }
}
