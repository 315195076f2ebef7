import { type Clock, realClock } from "@ringstage/base";
import {
  CodecFormat,
  codecFor,
  type Format,
  type Schema,
  ShapeTable,
  ValueFormat,
} from "@ringstage/queue/codec";
import { Arena } from "@ringstage/queue/memory";
import { Switchboard } from "@ringstage/queue/park";
import { settle } from "@ringstage/queue/ring";
import type { Logger } from "pino";
import type { Id } from "../api/control.js";
import type { SystemSettings } from "../api/system-settings.js";
import type { Tracer } from "../api/tracing.js";
import { lazyLogger } from "../log/logger.js";
import { Bulletin } from "./bulletin.js";
import { Flag, hasFlag } from "./envelope.js";
import { Pool } from "./pool.js";
import { RingCounts } from "./ring-counts.js";
import { Status } from "./status.js";
import { maxNoteBytes, type SystemHandle } from "./system-handle.js";
import { FREED, type Tally } from "./tally.js";
import { Timings } from "./timings.js";

/** The supervisor's seat. */
export const MAIN = 0;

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
  readonly ringCounts: RingCounts;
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
    this.ringCounts = new RingCounts(handle.ringCounts);
    this.switchboard = new Switchboard(handle.switchboard, seat);
    this.status = new Status(handle.status);
    this.bulletin = new Bulletin(handle.bulletin, this.arena);
    this.pool = new Pool(handle.pool, this.arena, this.status, this.switchboard);
    this.values = new ValueFormat(
      { bytes: this.settings.maxMessageBytes, remedy: "send it in parts, or raise maxMessageBytes" },
      shapes,
    );
    this.notes = new ValueFormat(
      { bytes: maxNoteBytes(this.settings), remedy: "make it smaller, as this limit is fixed" },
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
