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
import type { RingId } from "@ringstage/queue/ring";
import type { Logger } from "pino";
import type { SystemSettings } from "../api/system-settings.js";
import type { Tracer } from "../api/tracing.js";
import { lazyLogger } from "../log/logger.js";
import { Bulletin } from "./bulletin.js";
import { Endings } from "./endings.js";
import { InboxReader, Post } from "./inbox.js";
import { Pool } from "./pool.js";
import { Records } from "./records.js";
import { RingCounts } from "./ring-counts.js";
import { Rings } from "./rings.js";
import { Status } from "./status.js";
import { maxNoteBytes, type SystemHandle } from "./system-handle.js";
import { Timings } from "./timings.js";

export interface SiteOptions {
  readonly clock?: Clock;
  readonly tracer?: Tracer | undefined;
  /** Every thread slot runs on one real thread, so none may block. */
  readonly inline?: boolean;
  /** In a test, the view of the crashed thread before this one. Its code may still run, so the two must share their pins. */
  readonly previous?: Site | undefined;
}

/** The parts of SharedState that a class uses. */
export type Shared<Part extends keyof Site> = Pick<Site, Part>;

/** One thread's view of the system's shared memory. */
export class Site {
  readonly systemId: string;
  readonly settings: SystemSettings;
  /** This thread's sender id. */
  readonly origin: number;
  readonly clock: Clock;
  readonly tracer: Tracer | undefined;
  readonly inline: boolean;
  readonly log: () => Logger;
  readonly shapes: ShapeTable;
  /** Encodes users' messages and replies. */
  readonly values: Format;
  /** Encodes the runtime's own data, which often travels beside a message and does not count towards its limit. */
  readonly notes: Format;
  readonly switchboard: Switchboard;
  readonly status: Status;
  readonly addresses: Bulletin;
  readonly timings: Timings;
  readonly ringCounts: RingCounts;
  readonly rings: Rings;
  readonly records: Records;
  readonly inboxes: readonly RingId[];
  readonly post: Post;
  readonly inboxReader: InboxReader;
  readonly endings: Endings;
  readonly pool: Pool;

  constructor(
    handle: SystemHandle,
    readonly seat: number,
    { clock = realClock, tracer, inline = false, previous }: SiteOptions,
  ) {
    const { settings, inboxes } = handle;
    const arena = previous?.rings.arena ?? new Arena(handle.arena, seat);
    const switchboard = new Switchboard(handle.switchboard, seat);
    const status = new Status(handle.status);
    const shapes = new ShapeTable(handle.shapes);
    const notes = new ValueFormat(
      { bytes: maxNoteBytes(settings), remedy: "make it smaller, as this limit is fixed" },
      shapes,
    );
    this.systemId = handle.id;
    this.settings = settings;
    this.origin = status.origin(seat);
    this.clock = clock;
    this.tracer = tracer;
    this.inline = inline;
    this.log = lazyLogger(settings.log);
    this.shapes = shapes;
    this.values = new ValueFormat(
      { bytes: settings.maxMessageBytes, remedy: "send it in parts, or raise maxMessageBytes" },
      shapes,
    );
    this.notes = notes;
    this.switchboard = switchboard;
    this.status = status;
    this.addresses = new Bulletin(handle.bulletin, arena, notes);
    this.timings = new Timings(handle.timings);
    this.ringCounts = new RingCounts(handle.ringCounts);
    this.rings = new Rings(arena, status, switchboard, this.ringCounts, this.timings);
    this.records = new Records(arena, status, switchboard, notes, handle.id);
    this.inboxes = inboxes;
    this.post = new Post(arena, switchboard, inboxes);
    this.inboxReader = new InboxReader(arena, inboxes[seat], this.origin, this.records);
    this.endings = new Endings(arena, this.records, this.post, status, switchboard, notes);
    this.pool = new Pool(handle.pool, arena, status, switchboard);
  }

  /** The format of the messages of an actor with that codec. */
  readonly formatFor = (schema: Schema | undefined): Format =>
    schema === undefined ? this.values : new CodecFormat(codecFor(schema));
}
