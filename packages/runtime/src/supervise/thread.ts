import { MessageChannel, type MessagePort, type ResourceLimits, Worker } from "node:worker_threads";
import { RingstageError } from "#queue";
import type { HostCalls, SupervisorCalls } from "../contract/control.js";
import type { SystemHandle } from "../mailbox/site.js";
import { asError } from "../settle/errors.js";
import { connect, serve } from "../thread/link.js";
import type { Instance } from "./actor.js";

export interface ThreadData {
  readonly handle: SystemHandle;
  readonly seat: number;
  readonly toSupervisor: MessagePort;
  readonly fromSupervisor: MessagePort;
}

/** Why a thread ended. `overdue` is the record whose handler it was killed for. */
export interface Death {
  readonly cause: Error;
  readonly overdue?: number;
}

/** A seat, and whichever thread is in it now. */
export interface Thread {
  readonly seat: number;
  readonly kind: "own" | "shared" | "main";
  readonly instances: Set<Instance>;
  /** Undefined while no thread is running. */
  readonly host: HostCalls | undefined;
  boot(): HostCalls;
  /** Resolves once the thread has ended and all that it held has been recovered. */
  kill(death: Death): Promise<void>;
}

// A thread inherits the process's flags, and under --input-type Node refuses a file as its entry.
const ENTRY = `import(${JSON.stringify(new URL("../thread-entry.js", import.meta.url).href)})`;

export class WorkerThread implements Thread {
  readonly instances = new Set<Instance>();
  #running: { worker: Worker; host: HostCalls; ended: Promise<unknown>; death?: Death } | undefined;

  constructor(
    readonly seat: number,
    readonly kind: "own" | "shared",
    readonly handle: SystemHandle,
    readonly resourceLimits: ResourceLimits | undefined,
    readonly supervisor: SupervisorCalls,
    readonly onExit: (thread: Thread, death: Death) => void,
  ) {}

  get host(): HostCalls | undefined {
    return this.#running?.host;
  }

  boot(): HostCalls {
    if (this.#running !== undefined) return this.#running.host;
    // Private channels: `node --watch` and users' own code may post on parentPort.
    const up = new MessageChannel();
    const down = new MessageChannel();
    const { handle, seat, resourceLimits } = this;
    const workerData: ThreadData = { handle, seat, toSupervisor: up.port1, fromSupervisor: down.port2 };
    const transferList = [up.port1, down.port2];
    const worker = new Worker(ENTRY, {
      eval: true,
      name: `ringstage-${seat}`,
      workerData,
      transferList,
      resourceLimits,
    });
    const { calls, hangUp } = connect<HostCalls>(down.port1);
    serve(up.port2, this.supervisor);
    // The system decides whether the process lives, not its threads.
    up.port2.unref();
    worker.unref();

    const ended = new Promise<void>((resolve) => {
      worker.once("exit", (code) => {
        const death = running.death ?? { cause: new Error(`The thread exited with code ${code}`) };
        this.#running = undefined;
        up.port2.close();
        hangUp(
          new RingstageError("ERR_CRASHED", `The actor's thread died: ${death.cause.message}`, {
            cause: death.cause,
          }),
        );
        this.onExit(this, death);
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

  async kill(death: Death): Promise<void> {
    const running = this.#running;
    if (running === undefined) return;
    running.death ??= death;
    running.worker.terminate();
    await running.ended;
  }
}
