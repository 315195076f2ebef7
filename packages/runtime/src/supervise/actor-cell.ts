import { sum } from "@ringstage/base";
import type { ActorSettings, Id, SerializedValue, Setup, Stats } from "#api";
import type { Addressee, MailboxAddress, Orphan, RingId } from "#mailbox";
import { allRings, Counter, OUTCOMES } from "#mailbox";
import type { ActorEvent, Health, Life, Phase, WorkerEvent, WorkerState, Workload } from "#policy";
import { actorAfter, RestartLimit, workerAfter } from "#policy";
import type { StopDeadline } from "#schedule";
import type { Route } from "#send";
import type { Delays, Forwarder, Spill } from "#storage";
import type { ThreadParts } from "#thread";
import type { Thread } from "./thread.js";

/** One worker of an actor, as the supervisor sees it. It outlives the threads that run it. */
export class WorkerHandle {
  restarts = 0;
  /** The messages that its last worker had taken, oldest first. The main thread holds them. */
  orphans: Orphan[] = [];
  /** The orphans that a starting worker has been given. Its thread holds them, so do not dead-letter them. */
  handedOver: Orphan[] = [];
  readonly children = new Set<ActorCell>();
  #state: WorkerState = "down";

  constructor(
    readonly actor: ActorCell,
    readonly index: number,
    readonly thread: Thread,
  ) {}

  get state(): WorkerState {
    return this.#state;
  }

  /** The only way to change its state. False if the event does not apply. */
  apply(event: WorkerEvent): boolean {
    const next = workerAfter(this.#state, event);
    if (next === undefined) return false;
    this.#state = next;
    this.actor.deps.changes.notify();
    return true;
  }
}

/** An actor, as the supervisor sees it. */
export class ActorCell implements Addressee, Life {
  readonly id: Id;
  readonly name: string;
  readonly schema: ActorSettings["schema"];
  readonly workers: WorkerHandle[] = [];
  /** Undefined once it has stopped. */
  delays: Delays | undefined;
  spills: Spill[] = [];
  readonly restartLimit: RestartLimit;
  /** Why it last halted. */
  haltCause: Error | undefined;
  /** Its spawn has resolved, so its stop emits an event. */
  spawned = false;
  /** The end of its last `scale`, and the stop of the last worker that a `scale` removed. */
  scaled: Promise<void> | undefined;
  removal: { readonly deadline: StopDeadline; readonly done: Promise<void> } | undefined;
  /** When it must have stopped by. Undefined until its own stop begins, which may be after its parent's. */
  deadline: StopDeadline | undefined;
  /** From phase Closed: resolves once its mailbox is empty. */
  emptied: Promise<void> | undefined;
  /** How many of its messages a stop has ended unhandled. */
  evicted = 0;
  /** Resolves with its last stats. */
  readonly gone: PromiseWithResolvers<Stats> = Promise.withResolvers();

  constructor(
    readonly deps: ThreadParts<"status" | "changes">,
    readonly route: Route,
    readonly settings: ActorSettings,
    readonly args: SerializedValue,
    readonly setup: Setup | undefined,
    readonly parent: WorkerHandle | undefined,
    public address: MailboxAddress,
  ) {
    this.id = route.id;
    this.name = route.name;
    this.schema = settings.schema;
    this.restartLimit = new RestartLimit(settings.restart);
  }

  get phase(): Phase {
    return this.deps.status.phase(this.id);
  }

  get health(): Health {
    return this.deps.status.health(this.id);
  }

  /** The only way to change its phase or health. False if the event does not apply. */
  apply(event: ActorEvent): boolean {
    const next = actorAfter(this, event);
    if (next === undefined) return false;
    this.deps.status.setLife(this.id, next);
    this.deps.changes.notify();
    return true;
  }

  get rings(): RingId[] {
    return allRings(this.address);
  }

  get forwarders(): Forwarder[] {
    return this.delays === undefined ? this.spills : [this.delays, ...this.spills];
  }

  /** Sends that wait for room count as unfinished. */
  get workload(): Workload {
    const { meter } = this.route;
    const finished = sum(OUTCOMES, (counter) => meter.total(counter));
    const ended = finished + meter.total(Counter.Void) + meter.total(Counter.Deferred);
    return { finished, unfinished: meter.total(Counter.Incoming) + meter.claimed - ended };
  }

  /** The actor and all its descendants. */
  get family(): ActorCell[] {
    return [this, ...this.workers.flatMap(({ children }) => [...children].flatMap((child) => child.family))];
  }

  /** Makes a control call to the thread of each worker. If a thread dies meanwhile, its restart has the same effect. */
  notifyWorkers(call: "wake" | "follow" | "notifyStopping"): Promise<unknown> {
    return Promise.all(this.workers.map(({ thread }) => thread.host?.[call](this.id).catch(() => {})));
  }

  closeForwarders(rings: readonly RingId[]): void {
    const closing = new Set(rings.map(({ id }) => id));
    for (const forwarder of this.forwarders) if (closing.has(forwarder.ring.id)) forwarder.close();
    this.spills = this.spills.filter(({ ring }) => !closing.has(ring.id));
    if (closing.has(this.address.delayRing.id)) this.delays = undefined;
  }
}
