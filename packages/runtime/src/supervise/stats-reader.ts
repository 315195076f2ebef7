import type { EventLoopUtilization } from "node:perf_hooks";
import { eventLoopUtilization } from "@ringstage/base";
import { type ActorStats, type Latencies, MEMORY_LEVELS, type SystemStats } from "#api";
import { bufferStats } from "#buffers";
import { type Histogram, type RingId, Timing } from "#mailbox";
import { summarize } from "#storage";
import type { ActorCell } from "./actor-cell.js";
import { combine, NO_SAMPLES, percentilesOf } from "./latencies.js";
import type { MemoryGuard } from "./memory-guard.js";
import type { Parts } from "./parts.js";
import type { Thread } from "./thread.js";

const WINDOW_MS = 10_000;
const LATEST_LETTERS = 20;

/** Running totals at one moment: by ring generation, and by thread. */
interface Baseline {
  readonly at: number;
  readonly timings: Map<number, Histogram>;
  readonly usage: WeakMap<Thread, EventLoopUtilization>;
}

const baselineAt = (at: number): Baseline => ({ at, timings: new Map(), usage: new WeakMap() });

type Deps = Parts<"settings" | "clock" | "status" | "timings" | "pool" | "addresses" | "registry"> &
  Parts<"streams" | "threads" | "offloads" | "letters"> & { memoryGuard: MemoryGuard };

/** Reads the whole system's stats. It does nothing between readings. */
export class StatsReader {
  #older = baselineAt(0);
  #newer = baselineAt(0);

  constructor(readonly deps: Deps) {}

  read(): SystemStats {
    const { settings, clock, status, registry, streams, threads, offloads, letters, memoryGuard } = this.deps;
    const now = clock.now();
    const next = now - this.#newer.at >= WINDOW_MS ? baselineAt(now) : undefined;
    if (next !== undefined) [this.#older, this.#newer] = [this.#newer, next];
    const actors: SystemStats["actors"] = Object.create(null);
    for (const actor of registry.actors.values()) actors[actor.name] = this.#actor(actor, next);
    return {
      // It had no prototype until now, so that "__proto__" was a name like any other.
      actors: Object.setPrototypeOf(actors, Object.prototype),
      streams: Object.fromEntries([...streams].map((stream) => [stream.name, stream.stats()])),
      threads: [...threads].map((thread) => this.#thread(thread, next)),
      offload: offloads.stats(),
      buffers: bufferStats(this.deps),
      memory: {
        level: MEMORY_LEVELS[status.memory],
        usedBytes: memoryGuard.read(),
        limitBytes: settings.memory.limitBytes,
      },
      deadLetters: {
        size: letters.deadLetters.size,
        lost: letters.archive?.lost ?? 0,
        latest: letters.store.letters.last(LATEST_LETTERS).map(({ head }) => summarize(head)),
      },
    };
  }

  /** It adds to the objects that `liveStats` has just made. Copying them would take most of the time. */
  #actor({ route }: ActorCell, next: Baseline | undefined): ActorStats {
    const stats = route.liveStats() as ActorStats;
    const { laneMeters } = route;
    let whole = NO_SAMPLES;
    for (const { name, meter } of laneMeters) {
      let samples = NO_SAMPLES;
      for (const ring of meter.rings) samples = combine(samples, this.#samplesOf(ring, next));
      whole = combine(whole, samples);
      if (Object.hasOwn(stats.lanes, name)) addLatencies(stats.lanes[name], samples);
    }
    if (laneMeters.length > 1) addLatencies(stats, whole);
    else {
      const lane = stats.lanes[laneMeters[0].name];
      stats.queueWaitMs = lane.queueWaitMs;
      stats.handlerMs = lane.handlerMs;
    }
    stats.state = route.state;
    stats.underPressure = route.underPressure;
    return stats;
  }

  #samplesOf({ id, generation }: RingId, next: Baseline | undefined): Histogram {
    const histogram = this.deps.timings.read(id);
    if (histogram.length === 0) return histogram;
    next?.timings.set(generation, histogram);
    return combine(histogram, this.#older.timings.get(generation) ?? NO_SAMPLES, -1);
  }

  #thread(thread: Thread, next: Baseline | undefined): SystemStats["threads"][number] {
    const usage = thread.usage();
    const before = this.#older.usage.get(thread);
    if (usage !== undefined) next?.usage.set(thread, usage);
    // A restart begins the counts again.
    const isSameRun = usage && before && before.idle <= usage.idle && before.active <= usage.active;
    const since = isSameRun ? eventLoopUtilization(usage, before) : usage;
    const actors = [...thread.workers].map(({ actor }) => actor.name);
    return { id: thread.threadSlot, kind: thread.kind, actors, utilization: since?.utilization || 0 };
  }
}

function addLatencies(to: Latencies, samples: Histogram): void {
  to.queueWaitMs = percentilesOf(samples, Timing.QueueWait);
  to.handlerMs = percentilesOf(samples, Timing.Handler);
}
