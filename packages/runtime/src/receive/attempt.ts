import type { Timer } from "@ringstage/base";
import type { Carrier, Delivery, Traced } from "#api";
import type { Addressee, Records } from "#mailbox";
import { abortIsolated } from "#schedule";
import type { Job } from "./job.js";
import type { MessageReader } from "./message-reader.js";

/** What an attempt needs of its worker. */
export interface AttemptWorker extends Addressee {
  readonly records: Records;
  readonly reader: MessageReader;
  /** The attempts on this thread whose signal has been asked for, by record. */
  readonly signalled: Map<number, Attempt>;
}

/** One run of a handler. Its id and signal are made only for a handler that asks for them. */
export class Attempt {
  /** Set when the handler's result is no longer wanted: it ran out of time, or its worker gave the job up. */
  abortedBy: Error | undefined = undefined;
  over = false;
  startedAt = 0;
  /** From `JobTimes.begin`, if its worker competes with others. */
  timedFrom = 0;
  /** How many attempts its timing stands for; 0 unless it was sampled. */
  weight = 0;
  endSpan: ((failure?: { thrown: unknown }) => void) | undefined = undefined;
  timer: Timer | undefined = undefined;
  /** If the handler returned a promise: the end of the chain that waits for it. */
  awaited: Promise<unknown> | undefined = undefined;
  #controller: AbortController | undefined = undefined;

  constructor(
    readonly worker: AttemptWorker,
    readonly job: Job,
    readonly attempt: number,
    /** Counts all of its worker's attempts, in the order they started. */
    readonly number: number,
  ) {}

  get signal(): AbortSignal {
    if (this.#controller === undefined) {
      this.#controller = new AbortController();
      if (this.abortedBy !== undefined) this.#controller.abort(this.abortedBy);
      if (!this.over && this.job.batch === undefined) this.worker.signalled.set(this.job.record, this);
    }
    this.checkAsker();
    return this.#controller.signal;
  }

  /** Aborts the signal if the asker has given up. It reads the record, since a notice may be about an earlier one at that address. */
  checkAsker(): void {
    if (this.over || this.job.batch !== undefined) return;
    if (this.worker.records.isAbandoned(this.job.record)) abortIsolated(this.#controller);
  }

  abort(reason: Error): void {
    this.abortedBy ??= reason;
    abortIsolated(this.#controller, reason);
  }

  end(): void {
    this.over = true;
    if (this.#controller !== undefined) this.worker.signalled.delete(this.job.record);
  }
}

/** The part of an attempt that its handler may see. */
export class AttemptDelivery implements Delivery {
  readonly attempt: number;
  readonly token: number | undefined;
  readonly #run: Attempt;

  constructor(run: Attempt, token: number | undefined) {
    this.token = token;
    this.attempt = run.attempt;
    this.#run = run;
  }

  get id(): string {
    const { job, worker } = this.#run;
    return job.id ?? worker.records.idByPosition(job, worker.id);
  }

  get signal(): AbortSignal {
    return this.#run.signal;
  }
}

/** OpenTelemetry keeps no more links than this by default. */
const MAX_CARRIERS = 128;

export function tracedOf({ worker, job, attempt }: Attempt): Traced {
  const { records } = worker;
  const carriers: Carrier[] = [];
  for (let i = 0; i < job.size && carriers.length < MAX_CARRIERS; i++) {
    const trace = records.extrasOf(job.recordAt(i))?.trace;
    if (trace !== undefined) carriers.push(trace);
  }
  const id = job.id ?? records.idByPosition(job, worker.id);
  return { actor: worker.name, id, attempt, batch: job.batch?.length, carriers };
}
