import type { Id, WaitNode, WaitReport } from "#api";
import { ThrottledLog } from "#log";
import { Notice, type Shared } from "#mailbox";
import { StuckGraph } from "./graph.js";
import { nodeId } from "./nodes.js";

/** A report expires sooner than a wait becomes reportable, so there was one moment at which all fresh reports were true. */
const FRESH_MS = 1000;
const WARN_EVERY_MS = 60_000;
const MAX_NAMES = 100;

/** The supervisor's answer to a report: that handler's wait for that need will never end. */
export interface DeadlockNotice {
  readonly handler: string;
  readonly need: string;
  readonly names: readonly string[];
}

/** Puts the threads' reports together, and breaks each cycle at one place. */
export class Deadlocks {
  readonly #reports = new Map<number, WaitReport>();
  readonly #log: ThrottledLog;

  constructor(readonly deps: Shared<"clock" | "metadata" | "inboxWriter" | "log">) {
    this.#log = new ThrottledLog(deps.log, WARN_EVERY_MS);
  }

  receive(report: WaitReport): void {
    this.#reports.set(report.threadSlot, report);
    const nodes = this.#freshNodes();
    if (this.#breakCycles(new StuckGraph(nodes.filter(({ doubtful }) => !doubtful)))) {
      // The other handlers in each cycle are about to go on, so these reports are out of date.
      this.#reports.clear();
      return;
    }
    const cycle = nodes.some(({ doubtful }) => doubtful) ? new StuckGraph(nodes).cycle() : undefined;
    if (cycle !== undefined)
      this.#log.about()?.error({ cycle: namesOf(cycle) }, "these actors seem to be deadlocked");
  }

  /** The names of the actors that have a handler which cannot go on while these others are halted. */
  stuckBehind(halted: readonly Id[]): Set<string | undefined> {
    const causes = halted.map((id): WaitNode => ({ id: nodeId.halted(id), on: [], all: true }));
    const { stuck } = new StuckGraph([...this.#freshNodes(), ...causes]);
    return new Set([...stuck.values()].map(({ waiter }) => waiter?.actor));
  }

  /** A thread reports at each sweep, so silence means that its handlers have moved on. */
  #freshNodes(): WaitNode[] {
    const time = this.deps.clock.elapsed();
    for (const [threadSlot, { at }] of this.#reports)
      if (time - at > FRESH_MS) this.#reports.delete(threadSlot);
    return [...this.#reports.values()].flatMap(({ nodes }) => nodes);
  }

  /** True if there were any. */
  #breakCycles(graph: StuckGraph): boolean {
    const found = graph.stuck.size > 0;
    for (let cycle = graph.cycle(); cycle !== undefined; cycle = graph.cycle()) {
      // The wait that is first to time out would fail in any case, and the others could then complete.
      const [victim = cycle[0]] = cycle
        .filter(({ waiter }) => waiter)
        .sort((a, b) => dueAtOf(a) - dueAtOf(b) || 0);
      const at = cycle.indexOf(victim);
      const path = [...cycle.slice(at), ...cycle.slice(0, at)];
      const notice: DeadlockNotice = {
        handler: victim.id,
        need: (path[1] ?? victim).id,
        names: namesOf(path),
      };
      const { inboxWriter, metadata } = this.deps;
      if (victim.waiter)
        inboxWriter.send(victim.waiter.threadSlot, Notice.Deadlock, 0, metadata.encode(notice));
      graph.free([victim.id]);
    }
    return found;
  }
}

const dueAtOf = ({ waiter }: WaitNode): number => waiter?.dueAt ?? Infinity;

/** The actors round a cycle, and the first again. */
function namesOf(cycle: readonly WaitNode[]): string[] {
  const names = cycle.flatMap(({ waiter }) => waiter?.actor ?? []).slice(0, MAX_NAMES);
  return [...names, names[0]];
}
