import type { Logger } from "pino";
import {
  Arena,
  type ArenaHandle,
  Bulletin,
  type Clock,
  CodecFormat,
  codecFor,
  createArena,
  createBulletin,
  createShapeTable,
  createSwitchboard,
  type Format,
  openRing,
  type RingId,
  randomId,
  realClock,
  type Schema,
  ShapeTable,
  Size,
  Switchboard,
  type SwitchboardHandle,
  settle,
  ValueFormat,
} from "#queue";
import type { Id } from "../contract/control.js";
import type { SystemSettings } from "../contract/system-settings.js";
import type { Tracer } from "../contract/tracing.js";
import { lazyLogger } from "../log/logger.js";
import { ENVELOPE_WORDS, Flag, hasFlag } from "./envelope.js";
import { createPool, Pool, type PoolHandle } from "./pool.js";
import { createStatus, Status, type StatusHandle } from "./status.js";
import { FREED, moved, Tally } from "./tally.js";
import { createTimings, Timings } from "./timings.js";

/** The supervisor's seat. */
export const MAIN = 0;

const BYTES_PER_RING = 16 * 1024;
const MAX_NOTE_BYTES = 8 * 1024 * 1024;

/** All the memory that a system's threads share. */
export interface SystemHandle {
  readonly id: string;
  readonly settings: SystemSettings;
  readonly arena: ArenaHandle;
  readonly switchboard: SwitchboardHandle;
  readonly status: StatusHandle;
  readonly bulletin: SharedArrayBuffer;
  readonly shapes: SharedArrayBuffer;
  readonly pool: PoolHandle;
  readonly timings: SharedArrayBuffer;
  /** Each seat's inbox is the ring with the seat's number. */
  readonly inboxes: RingId[];
}

export function createSystemHandle(settings: SystemSettings): SystemHandle {
  const seats = settings.maxThreads + 1;
  const rings = seats + Math.floor(settings.maxSharedBytes / BYTES_PER_RING);
  const chunkBytes = Math.min(Math.floor(settings.maxSharedBytes / 2), Size.MaxChunkBytes);
  // A dead letter is posted before its message is freed, so there must always be room for the largest.
  const blobReserve = settings.maxMessageBytes + MAX_NOTE_BYTES + 65_536;
  const blobBytes = Math.min(settings.maxSharedBytes - chunkBytes + blobReserve, Size.MaxBlobBytes);
  const arena = createArena({
    seats,
    rings,
    envelope: ENVELOPE_WORDS,
    tallies: Tally.Length,
    chunkBytes,
    blobBytes,
    blobReserve,
  });
  const maker = new Arena(arena, MAIN);
  const unread = { messages: Infinity, bytes: chunkBytes >> 3 };
  return {
    id: randomId(),
    settings,
    arena,
    switchboard: createSwitchboard(seats, moved(rings)),
    status: createStatus(seats, rings),
    bulletin: createBulletin(rings),
    shapes: createShapeTable(),
    timings: createTimings(rings),
    pool: createPool(settings.buffers.maxBytes),
    inboxes: Array.from({ length: seats }, (_, seat) => openRing(maker, seat, unread) as RingId),
  };
}

export interface SiteOptions {
  readonly clock?: Clock;
  readonly tracer?: Tracer | undefined;
  /** Every seat is on one real thread, so none may block. */
  readonly inline?: boolean;
  readonly arena?: Arena;
}

/** One thread's view of the system's shared memory. */
export class Site {
  readonly settings: SystemSettings;
  readonly arena: Arena;
  readonly switchboard: Switchboard;
  readonly status: Status;
  readonly bulletin: Bulletin;
  readonly shapes: ShapeTable;
  readonly pool: Pool;
  /** For users' messages and replies. */
  readonly values: Format;
  /** For the runtime's own data, which often travels beside a message and is not held to its limit. */
  readonly notes: Format;
  readonly timings: Timings;
  readonly clock: Clock;
  readonly tracer: Tracer | undefined;
  readonly inline: boolean;
  readonly origin: number;
  readonly log: () => Logger;

  constructor(
    readonly handle: SystemHandle,
    readonly seat: number,
    { clock = realClock, tracer, inline = false, arena = new Arena(handle.arena, seat) }: SiteOptions = {},
  ) {
    this.clock = clock;
    this.tracer = tracer;
    this.inline = inline;
    const shapes = new ShapeTable(handle.shapes);
    this.shapes = shapes;
    this.settings = handle.settings;
    this.arena = arena;
    this.timings = new Timings(handle.timings);
    this.switchboard = new Switchboard(handle.switchboard, seat);
    this.status = new Status(handle.status);
    this.bulletin = new Bulletin(handle.bulletin, this.arena);
    this.pool = new Pool(handle.pool, this.arena, this.status, this.switchboard);
    this.values = new ValueFormat(
      { bytes: this.settings.maxMessageBytes, remedy: "send it in parts, or raise maxMessageBytes" },
      shapes,
    );
    this.notes = new ValueFormat(
      { bytes: MAX_NOTE_BYTES, remedy: "make it smaller, as this limit is fixed" },
      shapes,
    );
    this.origin = this.status.origin(seat);
    this.log = lazyLogger(this.settings.log);
  }

  /** Settles a record that this thread holds. Any buffers in it may come free by that. */
  settle(record: number, tally: Tally, sequel = 0): void {
    const laden = hasFlag(this.arena, record, Flag.Laden);
    settle(this.arena, record, tally, sequel);
    if (laden) this.switchboard.raise(FREED);
  }

  formatFor(schema: Schema | undefined): Format {
    return schema === undefined ? this.values : new CodecFormat(codecFor(schema));
  }

  /** What is posted in a slot now. */
  entry<T>(slot: number): T | undefined {
    const copy = this.bulletin.read(slot);
    return copy && (this.notes.decode(copy.view, copy.start) as T);
  }

  /** Undefined once the actor has stopped, or the topic has closed. */
  lookUp<T extends { generation: number }>(id: Id): T | undefined {
    const entry = this.entry<T>(id.slot);
    return entry?.generation === id.generation ? entry : undefined;
  }
}
