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
import type { SystemSettings, Tracer } from "#api";
import { lazyLogger } from "#log";
import { Bulletin } from "./bulletin.js";
import { Endings } from "./endings.js";
import { InboxReader, Post } from "./inbox.js";
import { Pool } from "./pool.js";
import { Records } from "./records.js";
import { RingCounts } from "./ring-counts.js";
import { Rings } from "./rings.js";
import { Status } from "./status.js";
import { maxNoteBytes, type SystemHandle } from "./system-handle.js";
import type { Counters } from "./tally.js";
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
  readonly systemId: string = this.handle.id;
  readonly settings: SystemSettings = this.handle.settings;
  readonly clock: Clock = this.options.clock ?? realClock;
  readonly tracer: Tracer | undefined = this.options.tracer;
  readonly inline: boolean = this.options.inline ?? false;
  readonly log: () => Logger = lazyLogger(this.settings.log);
  private readonly arena: Arena =
    this.options.previous?.rings.arena ?? new Arena(this.handle.arena, this.seat);
  readonly switchboard: Switchboard = new Switchboard(this.handle.switchboard, this.seat);
  readonly status: Status = new Status(this.handle.status);
  /** This thread's sender id. */
  readonly origin: number = this.status.origin(this.seat);
  readonly shapes: ShapeTable = new ShapeTable(this.handle.shapes);
  /** Encodes users' messages and replies. */
  readonly values: Format = this.#format(
    this.settings.maxMessageBytes,
    "send it in parts, or raise maxMessageBytes",
  );
  /** Encodes the runtime's own data, which often travels beside a message and does not count towards its limit. */
  readonly notes: Format = this.#format(
    maxNoteBytes(this.settings),
    "make it smaller, as this limit is fixed",
  );
  readonly addresses: Bulletin = new Bulletin(this.handle.bulletin, this.arena, this.notes);
  readonly timings: Timings = new Timings(this.handle.timings);
  readonly ringCounts: RingCounts = new RingCounts(this.handle.ringCounts);
  readonly counters: Counters = this.arena;
  readonly rings: Rings = new Rings(this.arena, this);
  readonly records: Records = new Records(this.arena, this);
  readonly inboxes: readonly RingId[] = this.handle.inboxes;
  readonly post: Post = new Post(this.arena, this.switchboard, this.inboxes);
  readonly inboxReader: InboxReader = new InboxReader(
    this.arena,
    this.inboxes[this.seat],
    this.origin,
    this.records,
  );
  readonly endings: Endings = new Endings(this.arena, this);
  readonly pool: Pool = new Pool(this.handle.pool, this.arena, this.status, this.switchboard);

  constructor(
    private readonly handle: SystemHandle,
    readonly seat: number,
    private readonly options: SiteOptions,
  ) {}

  #format(bytes: number, remedy: string): Format {
    return new ValueFormat({ bytes, remedy }, this.shapes);
  }

  /** The format of the messages of an actor with that codec. */
  readonly formatFor = (schema: Schema | undefined): Format =>
    schema === undefined ? this.values : new CodecFormat(codecFor(schema));
}
