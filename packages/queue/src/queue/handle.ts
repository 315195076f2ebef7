import { fields, integer, invalidOption, oneOf, type Rule, randomId, rule } from "@ringstage/base";
import { type Codec, FixedCodec, type Schema } from "../codec/fixed.js";
import { wordsOf } from "../codec/raw.js";
import { createShapeTable } from "../codec/shape-table.js";
import { Arena, type ArenaHandle, createArena } from "../memory/arena.js";
import { Pin, Size } from "../memory/layout.js";
import { reserving } from "../memory/view.js";
import type { RingId } from "../ring/cursor.js";
import { openRing, type Quota } from "../ring/lifecycle.js";
import { createSpsc, type SpscHandle } from "../ring/spsc.js";
import { END_SIGNAL_WORDS } from "./end-signal.js";

/** Options of `createQueue`. */
export interface QueueOptions<T> {
  /** Default "mpmc". An "spsc" queue is quicker, and throws if a second thread pushes, or pops. */
  kind?: "spsc" | "mpmc";
  /** The most messages that it holds. Default 16,384. */
  messages?: number;
  /** The most bytes that it holds, and so the largest message. Default 4 MiB; at most 256 MiB. */
  bytes?: number;
  /** By default a message is any value that structuredClone takes. */
  codec?: Codec<T>;
}

/** Names a queue on another thread. It holds SharedArrayBuffers, so send it in workerData or with postMessage. */
export interface QueueHandle<T> {
  readonly __message?: T;
}

export const enum ControlWord {
  /** For "spsc": the id, plus one, of the thread that holds each end. */
  Producer = 0,
  Consumer = 1,
  /** The EndSignal of the consumers, and then those of the producers. */
  Signals = 32,
}

/** Raise it with any change to a queue's memory, so that another release's copy of the package refuses the handle. */
export const LAYOUT = 2;

export interface Handle {
  readonly layout: number;
  readonly id: string;
  readonly messages: number;
  readonly bytes: number;
  readonly control: SharedArrayBuffer;
  readonly codec: { shapes: SharedArrayBuffer } | { schema: Schema } | { byteLength: number };
  readonly ring: { spsc: SpscHandle } | { arena: ArenaHandle; id: RingId };
}

export const codecRule: Rule = rule("a codec, such as f64 or struct({ ... })", (value) => {
  const codec = value as Partial<Codec<unknown>> | null;
  const sized = Number.isInteger(codec?.byteLength) && (codec?.byteLength as number) > 0;
  return sized && typeof codec?.encode === "function" && typeof codec.decode === "function";
});

const optionsRule = fields({
  kind: oneOf("spsc", "mpmc"),
  messages: integer(1),
  bytes: integer(1, 256 * 1024 * 1024),
  codec: codecRule,
});

/** `origin` is where the ring's counters begin, so that a test need not push 2^32 messages. */
export function createHandle(options: QueueOptions<unknown>, origin = 0): Handle {
  optionsRule(options, "options");
  const { kind = "mpmc", messages = 16_384, bytes = 4 * 1024 * 1024, codec } = options;
  if (codec !== undefined && codec.byteLength > bytes)
    throw invalidOption(`options.bytes is ${bytes}, and one message of this codec takes ${codec.byteLength}`);
  const quota = { messages, bytes };
  return {
    layout: LAYOUT,
    id: randomId() + randomId(),
    messages,
    bytes,
    control: new SharedArrayBuffer((ControlWord.Signals + 2 * END_SIGNAL_WORDS) * 4),
    codec: describe(codec),
    ring: reserving(`options.bytes of ${bytes}`, () =>
      kind === "spsc" ? { spsc: createSpsc(quota, codec ? wordsOf(codec) : 0, origin) } : mpmc(quota, origin),
    ),
  };
}

function describe(codec: Codec<unknown> | undefined): Handle["codec"] {
  if (codec === undefined) return { shapes: createShapeTable() };
  return codec instanceof FixedCodec ? { schema: codec.schema } : { byteLength: codec.byteLength };
}

function mpmc(quota: Quota, origin: number): Handle["ring"] {
  // Beyond the quota: room for the slack at the ends of chunks, and for every chunk that a pin could keep.
  const pinnable = (Size.MaxThreads * (Pin.Visit + 1) * Size.MaxChunkPages * 2) << (Size.PageShift + 2);
  const arena = createArena({
    threadSlots: Size.MaxThreads,
    rings: 1,
    envelope: 0,
    counters: 2,
    chunkBytes: quota.bytes * 3 + pinnable,
    blobReserve: 0,
    blobBytes: quota.bytes * 4 + 65_536,
  });
  const maker = new Arena(arena, 0);
  return { arena, id: openRing(maker, 0, quota, origin) as RingId };
}
