import { type Clock, inSlices, RingstageError, show, sum } from "@ringstage/base";
import { STANDSTILL_MS, type SupervisorCalls } from "#api";
import { OwnedBuffers, type RentQueue } from "#buffers";
import { MAIN, type Shared } from "#mailbox";
import type { Handler, Worker } from "#receive";
import type { Asks, Sender, WaitingSends, WorkerActivity } from "#send";
import { Ask, mayHoldUpHandler, SendWaiter } from "#send";
import type { DeadlockNotice } from "./deadlocks.js";
import { type Call, Nodes, type NodesDeps, nodeId } from "./nodes.js";
import { traceHandlers } from "./trace.js";

/** How long a call must have waited before it is reported. */
const STALL_MS = 1500;
/** The same for a call that no handler can be shown to await. It is just short of an ask's default timeout. */
const DOUBTFUL_MS = STANDSTILL_MS - 2000;

const isStalled = ({ seenAt }: Call, time: number): boolean => seenAt > 0 && time - seenAt >= STALL_MS;

/** A handler, and the calls that it waits for. */
interface Stall {
  readonly worker: Worker;
  readonly handler: Handler;
  readonly waits: Call[];
  readonly traced: boolean;
}

interface Deps extends NodesDeps, Shared<"clock"> {
  readonly workers: Iterable<Worker>;
  readonly asks: Asks;
  readonly waiting: WaitingSends;
  readonly rentQueue: RentQueue;
  readonly application: Sender;
  readonly supervisor: Pick<SupervisorCalls, "reportWaits">;
}

/** Reports the handlers on one thread that have been waiting for long, and fails the waits that the supervisor names. */
export class StallReporter {
  readonly #seenAt = new WeakMap<Handler, number>();
  /** By handler, the supervisor's notices that have yet to be acted on. */
  #notices = new Map<string, DeadlockNotice>();
  #sweeps = 0;

  constructor(readonly deps: Deps) {}

  async report(): Promise<void> {
    const time = this.deps.clock.elapsed();
    const nodes = new Nodes(this.deps);
    const slow = [...this.deps.workers].filter(({ handlers }) =>
      handlers.map((handler) => this.#ageOf(handler, time)).some((age) => age > 0),
    );
    if (slow.length > 0) await this.#addHandlers(nodes, slow, time);
    this.#addApplication(nodes);
    this.#send(nodes);
  }

  /** Reports a tellSync that is blocking the whole thread. */
  reportBlocked(call: SendWaiter): void {
    const { clock, threadSlot } = this.deps;
    const time = clock.elapsed();
    call.seenAt ||= time;
    if (!isStalled(call, time)) return;
    const nodes = new Nodes(this.deps);
    const waiter = { actor: call.worker?.name ?? "a blocked thread", threadSlot, dueAt: Infinity };
    nodes.add({ id: nodeId.thread(threadSlot), on: nodes.needsOf(call), waiter });
    this.#send(nodes);
  }

  /** Fails the calls that close a cycle, unless they have got through since they were reported. */
  break(notice: DeadlockNotice): void {
    const { clock, threadSlot } = this.deps;
    const { blocking } = this.deps.waiting;
    if (notice.handler === nodeId.thread(threadSlot)) {
      if (blocking?.seenAt && new Nodes(this.deps).needsOf(blocking).includes(notice.need))
        blocking.giveUp(deadlock(notice));
      return;
    }
    // Thousands may come together, and one pass over the calls serves them all.
    if (this.#notices.size === 0) clock.soon(0, () => this.#carryOut());
    this.#notices.set(notice.handler, notice);
  }

  async #carryOut(): Promise<void> {
    const { clock } = this.deps;
    const notices = this.#notices;
    this.#notices = new Map();
    const nodes = new Nodes(this.deps);
    const time = clock.elapsed();
    const needs = new Set([...notices.values()].map(({ need }) => need));
    const calls = [...this.#calls()].filter(
      (call) => isStalled(call, time) && nodes.needsOf(call).some((need) => needs.has(need)),
    );
    for (const { worker, handler, waits } of await this.#attribute(calls, [...this.deps.workers], time)) {
      const notice = notices.get(nodes.idOf(worker, handler));
      if (notice === undefined) continue;
      // Choose all the calls before failing any, since each failure changes what the calls behind it wait for.
      for (const call of waits.filter((each) => nodes.needsOf(each).includes(notice.need)))
        call.giveUp(deadlock(notice));
    }
  }

  async #addHandlers(nodes: Nodes, workers: Worker[], time: number): Promise<void> {
    const { threadSlot, clock } = this.deps;
    const stalls = await this.#attribute(await this.#sample(workers, time), workers, time);
    for (const { worker, handler, waits, traced } of stalls) {
      const dueAt = waits.reduce((first, call) => Math.min(first, dueAtOf(call, clock)), Infinity);
      nodes.add({
        id: nodes.idOf(worker, handler),
        on: [...new Set(waits.flatMap((call) => nodes.needsOf(call)))],
        waiter: { actor: worker.name, threadSlot, dueAt },
        doubtful: !traced && hasOtherEvents(),
      });
    }
    for (const worker of new Set(stalls.map((stall) => stall.worker))) nodes.addWorker(worker);
  }

  /** Finds the handler that awaits each call. A very old handler with no traced call is given its worker's untraced calls. */
  async #attribute(calls: readonly Call[], workers: readonly Worker[], time: number): Promise<Stall[]> {
    if (calls.length === 0) return [];
    const found = await traceHandlers(
      calls.map(({ resolve }) => resolve as () => void),
      workers.flatMap(({ handlers }) => handlers),
    );
    const groups = Map.groupBy(calls, (call, i) => found[i] ?? doubtfulWorkerOf(call, time));
    return workers.flatMap((worker) => {
      const { handlers } = worker;
      const untraced = groups.get(worker) ?? [];
      const silent = new Set(
        handlers.filter((handler) => !groups.has(handler) && this.#ageOf(handler, time) >= DOUBTFUL_MS),
      );
      return handlers.flatMap((handler) => {
        const waits =
          groups.get(handler) ?? (silent.has(handler) && untraced.length >= silent.size ? untraced : []);
        return waits.length === 0 ? [] : { worker, handler, waits, traced: waits !== untraced };
      });
    });
  }

  /** The application cannot give back a buffer that is in a send which waits for room. */
  #addApplication(nodes: Nodes): void {
    const { threadSlot, application, waiting } = this.deps;
    if (threadSlot !== MAIN || !OwnedBuffers.isOnlySending(application.buffers)) return;
    const on = [...waiting.lanes].map((lane) => nodes.lane(lane));
    nodes.add({ id: nodeId.everyHandler(0, MAIN), on, all: on.length > 0 });
  }

  /** Some of each worker's old calls at each lane. A handler may have a million out, and one is enough to hold it up. */
  async #sample(workers: readonly Worker[], time: number): Promise<Call[]> {
    const groups = new Map<unknown, Map<unknown, Call[]>>();
    await inSlices(this.#calls(), (call) => {
      call.seenAt ||= time;
      if (!isStalled(call, time)) return;
      const worker = "worker" in call ? call.worker : undefined;
      const lane =
        call instanceof Ask ? call.lane : call instanceof SendWaiter ? call.sends[0].lane : undefined;
      groups
        .getOrInsertComputed(worker, () => new Map())
        .getOrInsert(lane, [])
        .push(call);
    });
    const wanted = 4 + sum(workers, ({ busy }) => busy * 4);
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
    const { asks, waiting, rentQueue } = this.deps;
    yield* asks;
    for (const call of waiting.all) if (call.resolve !== undefined) yield call;
    yield* [...rentQueue.calls];
  }

  #ageOf(handler: Handler, time: number): number {
    return time - this.#seenAt.getOrInsert(handler, time);
  }

  #send({ byId }: Nodes): void {
    const { threadSlot, clock, supervisor } = this.deps;
    if (byId.size > 0)
      supervisor.reportWaits({ threadSlot, at: clock.elapsed(), nodes: [...byId.values()] }).catch(() => {});
  }
}

/** The call's worker, if the call is so old that a handler may be waiting for it in a way that we cannot trace. */
function doubtfulWorkerOf(call: Call, time: number): WorkerActivity | undefined {
  return "worker" in call && mayHoldUpHandler(call) && time - call.seenAt >= DOUBTFUL_MS
    ? call.worker
    : undefined;
}

/** Roughly when the call would give up by itself. A signal may be a timer's, so it counts as sooner than an ask's default. */
function dueAtOf(call: Call, clock: Clock): number {
  const { dueAt = Infinity, signal } = call.deadline ?? {};
  const byDefault = call instanceof Ask && call.swept ? STANDSTILL_MS : Infinity;
  return Math.min(dueAt, clock.now() + (signal ? DOUBTFUL_MS : byDefault));
}

/** Whether a timer, a socket or a request could still wake a handler. Our own link to the supervisor is one resource. */
function hasOtherEvents(): boolean {
  return process.getActiveResourcesInfo().length > 1;
}

function deadlock({ names }: DeadlockNotice): RingstageError {
  const path = names.map((name) => show(name)).join(" -> ");
  const problem = `Deadlock: ${path}. Each waits for the next; let one of them go on without waiting`;
  return new RingstageError("ERR_DEADLOCK", problem);
}
