import { type Deferred, deferred } from "@ringstage/base";
import type { Orphan, RingId } from "@ringstage/queue/ring";
import type { Setup } from "../api/actor.js";
import type { Id, Parcel } from "../api/control.js";
import type { Stats } from "../api/ref.js";
import type { ActorSettings } from "../api/settings.js";
import type { Custodian } from "../custody/custodian.js";
import type { Delays } from "../custody/delays.js";
import type { Spill } from "../custody/spill.js";
import { allRings, type MailboxAddress } from "../mailbox/address.js";
import { Tally } from "../mailbox/tally.js";
import type { Workload } from "../policy/progress.js";
import { RestartLimit } from "../policy/restart-limit.js";
import type { Deadline } from "../schedule/deadline.js";
import type { Route } from "../send/route.js";
import type { Addressee } from "../settle/letter.js";
import type { Thread } from "./thread.js";

/** One worker of an actor, as the supervisor sees it. It outlives the threads that run it. */
export class Instance {
  state: "down" | "starting" | "up" = "down";
  restarts = 0;
  /** It is waiting out a backoff, or starting again. */
  restarting = false;
  /** Messages that its last worker had taken, oldest first. They stay here until the next has begun. */
  orphans: Orphan[] = [];
  /** The worker that is starting has been promised them, and has not given up that claim. */
  lent = false;
  /** A `scale` has removed it. */
  dismissed = false;
  readonly children = new Set<Supervised>();

  constructor(
    readonly actor: Supervised,
    readonly index: number,
    readonly thread: Thread,
  ) {}
}

/** An actor, as the supervisor sees it. */
export class Supervised implements Addressee {
  readonly id: Id;
  readonly name: string;
  readonly schema: ActorSettings["schema"];
  readonly instances: Instance[] = [];
  /** Undefined once it has stopped. */
  delays: Delays | undefined;
  spills: Spill[] = [];
  /** The end of its last `scale`, and of the last worker that one removed. */
  scaled: Promise<void> | undefined;
  dismissal: { readonly deadline: Deadline; readonly done: Promise<void> } | undefined;
  readonly restartLimit: RestartLimit;
  /** Resolves with its last stats. */
  readonly gone: Deferred<Stats> = deferred();
  /** Its setup has finished once, so that its spawn has resolved. */
  spawned = false;
  /** When it must have stopped by; undefined until a stop begins. */
  deadline: Deadline | undefined;
  /** How many of its messages the stop has ended unhandled. */
  evicted = 0;
  /** Why it last halted. */
  haltCause: Error | undefined;
  /** Set if it halted while stopping, and its workers are giving up their messages for good: how long to wait for that. */
  relievedBy: number | undefined;
  /** Set once its mailbox is being closed and emptied. */
  cut: Promise<void> | undefined;

  constructor(
    readonly route: Route,
    readonly settings: ActorSettings,
    readonly args: Parcel,
    readonly setup: Setup | undefined,
    readonly parent: Instance | undefined,
    public address: MailboxAddress,
  ) {
    this.id = route.id;
    this.name = route.name;
    this.schema = settings.schema;
    this.restartLimit = new RestartLimit(settings.restart);
  }

  get relieved(): boolean {
    return this.relievedBy !== undefined;
  }

  get addressee(): Addressee {
    return { id: this.id, name: this.name, schema: this.schema };
  }

  get rings(): RingId[] {
    return allRings(this.address);
  }

  get custodians(): Custodian[] {
    return this.delays === undefined ? this.spills : [this.delays, ...this.spills];
  }

  /** Its messages that have no outcome yet include the sends that wait for room. */
  get workload(): Workload {
    const { meter } = this.route;
    const outcomes = [Tally.Done, Tally.Failed, Tally.Dead, Tally.Dropped];
    const finished = outcomes.reduce((sum, tally) => sum + meter.total(tally), 0);
    const ended = finished + meter.total(Tally.Void) + meter.total(Tally.Moved);
    return { finished, unfinished: meter.total(Tally.Waiting) + meter.claimed - ended };
  }

  closeCustodians(rings: readonly RingId[]): void {
    const closing = new Set(rings.map(({ id }) => id));
    for (const custodian of this.custodians) if (closing.has(custodian.ring.id)) custodian.close();
    this.spills = this.spills.filter(({ ring }) => !closing.has(ring.id));
    if (closing.has(this.address.annex.id)) this.delays = undefined;
  }

  /** It and all its descendants. */
  get family(): Supervised[] {
    return [this, ...this.children.flatMap((child) => child.family)];
  }

  get children(): Supervised[] {
    return this.instances.flatMap(({ children }) => [...children]);
  }
}
