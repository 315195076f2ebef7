import { basename } from "node:path";
import type { EventLoopUtilization } from "node:perf_hooks";
import { MessageChannel, Worker } from "node:worker_threads";
import { asError, now } from "@ringstage/base";
import { type HostCalls, ownFile, type ThreadCalls } from "#api";
import type { SystemHandle } from "#mailbox";
import type { TimeLeft } from "#schedule";
import { connect, serve } from "#thread";
import type { WorkerHandle } from "./actor-cell.js";
import { relayPort, relayStreams } from "./output.js";
import { type Death, diedOf, plannedExit, type Thread, type ThreadData, type ThreadPlan } from "./thread.js";

/** A thread gets this long to end, even past a deadline. */
const LEAST_END_MS = 500;
/** A thread that has not answered the request to end by then counts as blocked for good. */
const ANSWER_MS = 5000;

/** Node refuses a file as the entry under --input-type, and `eval` would skip --import and add CommonJS globals. */
function entry(resolve: () => string): URL {
  const url = ownFile(resolve);
  const names = [url, `./${basename(url)}`].map((name) => JSON.stringify(name));
  const source = `process.getBuiltinModule("node:module").createRequire(${names[0]})(${names[1]})`;
  return new URL(`data:text/javascript,${encodeURIComponent(source)}`);
}

/** The monitor must run none of the user's code, so it gets no flags or environment that could preload some. */
export function startMonitor(selector: SystemHandle["selector"]): Worker {
  const source = entry(() => require.resolve("./monitor-entry.cjs"));
  const apart = { execArgv: [], env: {}, stdout: true, stderr: true };
  const worker = new Worker(source, { ...apart, name: "ringstage-monitor", workerData: selector });
  worker.unref();
  return worker;
}

export class WorkerThread implements Thread {
  readonly threadSlot: number;
  readonly kind: ThreadPlan["kind"];
  readonly workers = new Set<WorkerHandle>();
  #running: { worker: Worker; host: ThreadCalls; ended: Promise<unknown>; death?: Death } | undefined;

  constructor(readonly plan: ThreadPlan) {
    this.threadSlot = plan.threadSlot;
    this.kind = plan.kind;
  }

  usage(): EventLoopUtilization | undefined {
    return this.#running?.worker.performance.eventLoopUtilization();
  }

  get host(): HostCalls | undefined {
    return this.#running?.host;
  }

  boot(): HostCalls {
    if (this.#running !== undefined) return this.#running.host;
    const source = entry(() => require.resolve("./thread-entry.cjs"));
    // Private channels: `node --watch` and users' own code may post on parentPort.
    const up = new MessageChannel();
    const down = new MessageChannel();
    const output = new MessageChannel();
    const { handle, threadSlot, resourceLimits } = this.plan;
    const main = require.main && { filename: require.main.filename, paths: require.main.paths };
    const ports = { output: output.port1, toSupervisor: up.port1, fromSupervisor: down.port2 };
    const workerData: ThreadData = { handle, threadSlot, main, ...ports };
    const options = { argv: process.argv.slice(1), name: `ringstage-${threadSlot}`, resourceLimits };
    const worker = new Worker(source, { ...options, workerData, transferList: Object.values(ports) });
    relayPort(worker, output.port2);
    relayStreams(worker);
    const { calls, hangUp } = connect<ThreadCalls>(down.port1);
    serve(up.port2, this.plan.supervisor);
    // The system decides whether the process lives, not its threads.
    up.port2.unref();
    worker.unref();

    const ended = new Promise<void>((resolve) => {
      worker.once("exit", (code) => {
        const death = running.death ?? { cause: new Error(`The thread exited with code ${code}`) };
        this.#running = undefined;
        up.port2.close();
        down.port1.close();
        hangUp(diedOf(death));
        this.plan.onExit(this, death);
        resolve();
      });
    });
    const running = { worker, host: calls, ended, death: undefined as Death | undefined };
    worker.on("error", (thrown) => {
      running.death ??= { cause: asError(thrown) };
    });
    this.#running = running;
    return calls;
  }

  async end(timeLeft: TimeLeft): Promise<void> {
    const running = this.#running;
    if (running === undefined) return;
    const asked = now();
    let answered = false;
    let failure: Error | undefined;
    running.death ??= plannedExit();
    running.worker.on("error", (thrown) => (failure = asError(thrown)));
    Promise.allSettled([running.host.exit()]).then(([{ status }]) => (answered = status === "fulfilled"));
    await this.plan.changes.inTime(running.ended, () => {
      const waited = now() - asked;
      return Math.max(LEAST_END_MS - waited, Math.min(timeLeft(), answered ? Infinity : ANSWER_MS - waited));
    });
    await this.kill(running.death);
    if (failure !== undefined) throw failure;
  }

  async kill(death: Death): Promise<void> {
    const running = this.#running;
    if (running === undefined) return;
    running.death ??= death;
    running.worker.terminate();
    await running.ended;
  }
}
