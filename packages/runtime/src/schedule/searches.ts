import { Order, type Selector } from "@ringstage/queue/park";
import type { SupervisorCalls } from "#api";
import type { Shared } from "#mailbox";

/** One thread's end of a ring, as one of several that want the same work: its messages, or its room. */
export interface Competitor {
  /** False only if the ring is open, and has none of that work. */
  mayHaveWork(): boolean;
  /** Offers the work to the competitors. */
  passOn(): void;
}

export type SearchesDeps = Shared<"selector"> & { supervisor: Pick<SupervisorCalls, "startMonitor"> };

/** The signals that this thread competes for, and those for which it may be the searcher. park/signals.ts has the rules. */
export class Searches {
  hasCompeted = false;
  readonly #selector: Selector;
  readonly #competing = new Map<number, Competitor>();
  readonly #searching = new Map<number, Competitor>();
  #askedForMonitor = false;

  constructor(private readonly deps: SearchesDeps) {
    this.#selector = deps.selector;
  }

  /** The caller has just failed to do any of the work. */
  compete(signal: number, competitor: Competitor): void {
    const selector = this.#selector;
    // This may be work that it cannot do, such as room that is too small. An offer of that would only come back to it.
    if (competitor.mayHaveWork()) {
      selector.watch(signal);
      return;
    }
    this.hasCompeted = true;
    this.#searching.delete(signal);
    this.#competing.set(signal, competitor);
    selector.compete(signal);
    if (!selector.monitored) this.#doWithoutMonitor(signal);
    // Work that came during the search woke nobody, and there may be more than this thread will take.
    if (competitor.mayHaveWork()) selector.offer(signal, Order.Self);
  }

  /** This thread is awake and will look again soon, so no other need be woken. */
  search(signal: number, competitor: Competitor): void {
    if (this.#searching.has(signal)) return;
    this.hasCompeted = true;
    this.#searching.set(signal, competitor);
    this.#selector.search(signal);
  }

  raised(signal: number): void {
    const competitor = this.#competing.get(signal);
    if (competitor === undefined) return;
    this.#competing.delete(signal);
    this.#searching.set(signal, competitor);
  }

  /** Ends each search, and wakes another competitor where work is left. */
  handOver(): void {
    if (this.#searching.size === 0) return;
    for (const [signal, competitor] of this.#searching) {
      // It may have been woken as a watcher, and still be among the competitors.
      this.#selector.withdraw(signal);
      this.#selector.release(signal);
      if (competitor.mayHaveWork()) competitor.passOn();
    }
    this.#searching.clear();
  }

  #doWithoutMonitor(signal: number): void {
    this.#selector.watch(signal);
    if (this.#askedForMonitor || this.#selector.countCompetitors(signal) < 2) return;
    this.#askedForMonitor = true;
    this.deps.supervisor.startMonitor().catch(() => {});
  }
}
