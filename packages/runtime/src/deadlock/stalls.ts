import { RingstageError, show } from "#queue";
import { Holdings } from "../buffers/holdings.js";
import { STANDSTILL_MS } from "../contract/rules.js";
import { MAIN } from "../mailbox/site.js";
import type { Handler, Worker } from "../receive/worker.js";
import { inSlices } from "../schedule/in-slices.js";
import { Ask } from "../send/asks.js";
import type { Outbox } from "../send/outbox.js";
import { Blocked } from "../send/owner.js";
import type { Sender } from "../send/sender.js";
import type { StallWatch } from "../send/sweeper.js";
import { Waiting } from "../send/waiting.js";
import type { Verdict } from "./deadlocks.js";
import { type Call, Nodes, nodeId } from "./nodes.js";
import { traceHandlers } from "./trace.js";

/** How long a call must have waited before it is reported. */
const STALL_MS = 1500;
/** The same for one that no handler can be shown to await. It is just short of an ask's default timeout. */
const DOUBTFUL_MS = STANDSTILL_MS - 2000;

/** Reports the handlers on one thread that have been waiting for long, and fails the waits that the supervisor names. */
export class Stalls implements StallWatch {
  /** On the main thread, the sender whose buffers belong to no worker. */
  application: Sender | undefined;
  readonly #seenAt = new WeakMap<Handler, number>();
  #sweeps = 0;

  constructor(
    readonly outbox: () => Outbox,
    readonly workers: () => Worker[],
  ) {}

  async report(time: number): Promise<void> {
    const nodes = new Nodes(this.outbox().site);
    const slow = this.workers().filter(({ handlers }) =>
      handlers.map((handler) => this.#ageOf(handler, time)).some((age) => age > 0),
    );
    if (slow.length > 0) await this.#addHandlers(nodes, slow, time);
    this.#addApplication(nodes);
    this.#send(nodes);
  }

  reportFrozen(call: Waiting, time: number): void {
    const { site } = this.outbox();
    call.seenAt ||= time;
    if (time - call.seenAt < STALL_MS) return;
    const nodes = new Nodes(site);
    const waiter = { actor: call.owner?.name ?? "a blocked thread", seat: site.seat, expires: false };
    nodes.add({ id: nodeId.thread(site.seat), on: nodes.needsOf(call), waiter });
    this.#send(nodes);
  }

  /** Fails the calls that close a cycle, unless they have got through since they were reported. */
  async break({ handler: id, need, names }: Verdict): Promise<void> {
    const { site, sweeper } = this.outbox();
    const nodes = new Nodes(site);
    const time = site.clock.now();
    const closesCycle = (call: Call): boolean =>
      call.seenAt > 0 && time - call.seenAt >= STALL_MS && nodes.needsOf(call).includes(need);
    if (id === nodeId.thread(site.seat)) {
      if (sweeper.frozenBy && closesCycle(sweeper.frozenBy)) sweeper.frozenBy.giveUp(deadlock(names));
      return;
    }
    const workers = this.workers();
    const worker = workers.find((each) => each.handlers.some((handler) => nodes.idOf(each, handler) === id));
    if (worker === undefined) return;
    const calls = [...this.#calls()].filter(closesCycle);
    const traced = await trace(calls, workers);
    const awaited = calls.filter((_, i) => traced[i] !== undefined && nodes.idOf(worker, traced[i]) === id);
    const doubtful = calls.filter((call, i) => traced[i] === undefined && isDoubtful(call, worker, time));
    for (const call of awaited.length > 0 ? awaited : doubtful) call.giveUp(deadlock(names));
  }

  async #addHandlers(nodes: Nodes, workers: Worker[], time: number): Promise<void> {
    const calls = await this.#sample(workers, time);
    if (calls.length === 0) return;
    const traced = await trace(calls, workers);
    const awaited = new Map<Handler | undefined, Call[]>();
    for (const [i, call] of calls.entries()) groupIn(awaited, traced[i]).push(call);
    const { seat } = nodes.site;
    for (const worker of workers) {
      const { handlers, name } = worker;
      const unexplained = handlers.filter(
        (handler) => !awaited.has(handler) && this.#ageOf(handler, time) >= DOUBTFUL_MS,
      );
      const untraced = awaited.get(undefined)?.filter((call) => isDoubtful(call, worker, time)) ?? [];
      if (untraced.length >= unexplained.length)
        for (const handler of unexplained) awaited.set(handler, untraced);
      const waiting = handlers.filter((handler) => awaited.has(handler));
      for (const handler of waiting) {
        const waits = awaited.get(handler) as Call[];
        nodes.add({
          id: nodes.idOf(worker, handler),
          on: [...new Set(waits.flatMap((call) => nodes.needsOf(call)))],
          waiter: { actor: name, seat, expires: waits.some(({ expires }) => expires) },
          doubtful: waits === untraced && hasOtherEvents(),
        });
      }
      if (waiting.length > 0) nodes.addWorker(worker);
    }
  }

  /** The application cannot give back a buffer that is in a send which waits for room. */
  #addApplication(nodes: Nodes): void {
    const { lines } = this.outbox();
    if (this.application === undefined || !Holdings.isOnlySending(this.application.buffers)) return;
    const on = [...lines].map((lane) => nodes.lane(lane));
    nodes.add({ id: nodeId.everyHandler(0, MAIN), on, all: on.length > 0 });
  }

  /** Some of each worker's old calls at each lane. A handler may have a million out, and one is enough to hold it up. */
  async #sample(workers: readonly Worker[], time: number): Promise<Call[]> {
    const groups = new Map<unknown, Map<unknown, Call[]>>();
    await inSlices(this.#calls(), (call) => {
      call.seenAt ||= time;
      if (time - call.seenAt < STALL_MS) return;
      const owner = call instanceof Blocked ? call.owner : undefined;
      const lane = call instanceof Ask ? call.lane : call instanceof Waiting ? call.parts[0].lane : undefined;
      if (!groups.has(owner)) groups.set(owner, new Map());
      groupIn(groups.get(owner) as Map<unknown, Call[]>, lane).push(call);
    });
    const wanted = workers.reduce((sum, { busy }) => sum + busy * 4, 4);
    // Each sweep takes other calls, so that none is passed over for good.
    const turn = this.#sweeps++;
    return [...groups.values()]
      .flatMap((byLane) => [...byLane.values()])
      .flatMap((calls) => {
        const stride = Math.ceil(calls.length / wanted);
        return calls.filter((_, i) => (i + turn) % stride === 0);
      });
  }

  *#calls(): Iterable<Call> {
    const { asks, waiting, renters } = this.outbox();
    yield* asks;
    for (const call of waiting) if (call.resolve !== undefined) yield call;
    yield* [...renters.line];
  }

  #ageOf(handler: Handler, time: number): number {
    if (!this.#seenAt.has(handler)) this.#seenAt.set(handler, time);
    return time - (this.#seenAt.get(handler) as number);
  }

  #send({ site, byId }: Nodes): void {
    if (byId.size === 0) return;
    const report = { seat: site.seat, at: site.clock.now(), nodes: [...byId.values()] };
    this.outbox()
      .supervisor.reportWaits(report)
      .catch(() => {});
  }
}

function trace(calls: readonly Call[], workers: readonly Worker[]): Promise<(Handler | undefined)[]> {
  return traceHandlers(
    calls.map(({ resolve }) => resolve as () => void),
    workers.flatMap(({ handlers }) => handlers),
  );
}

/** Whether the call is so old that one of the worker's handlers may be waiting for it in a way that we cannot trace. */
function isDoubtful(call: Call, worker: Worker, time: number): boolean {
  return (
    call instanceof Blocked &&
    call.owner === worker &&
    call.mayHoldUpOwner &&
    time - call.seenAt >= DOUBTFUL_MS
  );
}

/** Whether a timer, a socket or a request could still wake a handler. Our own link to the supervisor is one resource. */
function hasOtherEvents(): boolean {
  return process.getActiveResourcesInfo().length > 1;
}

function groupIn<K, T>(groups: Map<K, T[]>, key: K): T[] {
  if (!groups.has(key)) groups.set(key, []);
  return groups.get(key) as T[];
}

function deadlock(names: readonly string[]): RingstageError {
  const path = names.map((name) => show(name)).join(" -> ");
  return new RingstageError(
    "ERR_DEADLOCK",
    `Deadlock: ${path}. Each waits for the next; let one of them go on without waiting`,
  );
}
