import { type Clock, realClock } from "@ringstage/base";
import type { Format, Schema } from "@ringstage/queue/codec";
import { CodecFormat, codecFor, ShapeTable, ValueFormat } from "@ringstage/queue/codec";
import { Arena } from "@ringstage/queue/memory";
import { Selector } from "@ringstage/queue/park";
import type { RingId } from "@ringstage/queue/ring";
import type { Logger } from "pino";
import type { SystemSettings, Tracer } from "#api";
import { lazyLogger } from "#log";
import { AddressTable } from "./address-table.js";
import { type Counters, RingCounts } from "./counters.js";
import { InboxReader, InboxWriter } from "./inbox.js";
import { OutcomeWriter } from "./outcome-writer.js";
import { Pool } from "./pool.js";
import { Records } from "./records.js";
import { Rings } from "./rings.js";
import { Status } from "./status.js";
import { maxMetadataBytes, type SystemHandle } from "./system-handle.js";
import { Timings } from "./timings.js";

const MESSAGE_REMEDY = "send it in parts, or raise maxMessageBytes";
const METADATA_REMEDY = "make it smaller, as this limit is fixed";

export interface SharedStateOptions {
  readonly clock?: Clock;
  readonly tracer?: Tracer | undefined;
  /** Every thread slot runs on one real thread, so none may block. */
  readonly inline?: boolean;
  /** In a test, the view of the crashed thread before this one. Its code may still run, so the two must share their pins. */
  readonly previous?: SharedState | undefined;
}

/** The parts of SharedState that a class uses. */
export type Shared<Part extends keyof SharedState> = Pick<SharedState, Part>;

/** One thread's view of the system's shared memory. */
export class SharedState {
  readonly systemId: string = this.handle.id;
  readonly settings: SystemSettings = this.handle.settings;
  readonly clock: Clock = this.options.clock ?? realClock;
  readonly tracer: Tracer | undefined = this.options.tracer;
  readonly inline: boolean = this.options.inline ?? false;
  readonly log: () => Logger = lazyLogger(this.settings.log);
  private readonly arena: Arena =
    this.options.previous?.rings.arena ?? new Arena(this.handle.arena, this.threadSlot);
  readonly selector: Selector = new Selector(this.handle.selector, this.threadSlot);
  readonly status: Status = new Status(this.handle.status);
  /** This thread's sender id. */
  readonly senderId: number = this.status.senderId(this.threadSlot);
  readonly shapes: ShapeTable = new ShapeTable(this.handle.shapes);
  /** Encodes users' messages and replies. */
  readonly values: Format = this.#format(this.settings.maxMessageBytes, MESSAGE_REMEDY);
  /** Encodes the runtime's own data, which often travels beside a message and does not count towards its limit. */
  readonly metadata: Format = this.#format(maxMetadataBytes(this.settings), METADATA_REMEDY);
  readonly addresses: AddressTable = new AddressTable(this.handle.addressTable, this.arena, this.metadata);
  readonly timings: Timings = new Timings(this.handle.timings);
  readonly ringCounts: RingCounts = new RingCounts(this.handle.ringCounts);
  readonly counters: Counters = this.arena;
  readonly rings: Rings = new Rings(this.arena, this);
  readonly records: Records = new Records(this.arena, this);
  readonly inboxes: readonly RingId[] = this.handle.inboxes;
  readonly inboxWriter: InboxWriter = new InboxWriter(this.arena, this.selector, this.inboxes);
  readonly inboxReader: InboxReader = new InboxReader(this.arena, this);
  readonly outcomeWriter: OutcomeWriter = new OutcomeWriter(this.arena, this);
  readonly pool: Pool = new Pool(this.handle.pool, this.arena, this.status, this.selector);

  constructor(
    private readonly handle: SystemHandle,
    readonly threadSlot: number,
    private readonly options: SharedStateOptions,
  ) {}

  #format(bytes: number, remedy: string): Format {
    return new ValueFormat({ bytes, remedy }, this.shapes);
  }

  /** The format of the messages of an actor with that codec. */
  readonly formatFor = (schema: Schema | undefined): Format =>
    schema === undefined ? this.values : new CodecFormat(codecFor(schema));
}
