import type { EventLoopUtilization } from "node:perf_hooks";
import { eventLoopUtilization, sum } from "@ringstage/base";
import { type ActorStats, type Latencies, MEMORY_LEVELS, type Percentiles, type SystemStats } from "#api";
import { bufferStats } from "#buffers";
import { msOfBucket, TIMING_BUCKETS, Timing } from "#mailbox";
import { summarize } from "#storage";
import type { ActorCell } from "./actor-cell.js";
import type { MemoryGuard } from "./memory-guard.js";
import type { Parts } from "./parts.js";
import type { Thread } from "./thread.js";

const WINDOW_MS = 10_000;
const LATEST_LETTERS = 20;

/** Running totals at one moment: by ring generation, and by thread. */
interface Baseline {
  readonly at: number;
  readonly timings: Map<number, Int32Array>;
  readonly usage: WeakMap<Thread, EventLoopUtilization>;
}

const baselineAt = (at: number): Baseline => ({ at, timings: new Map(), usage: new WeakMap() });

type Deps = Parts<"settings" | "clock" | "status" | "rings" | "timings" | "pool" | "addresses" | "registry"> &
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
    const actors = registry.actors.values().map((actor) => [actor.name, this.#actor(actor, next)] as const);
    return {
      actors: Object.fromEntries(actors),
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

  #actor({ route, address }: ActorCell, next: Baseline | undefined): ActorStats {
    const stats = route.stats();
    const byLane = new Map<string, Float64Array>();
    const whole = new Float64Array(TIMING_BUCKETS * 2);
    for (const [name, { rings }] of this.deps.rings.laneMeters(address, address.layout)) {
      const lane = new Float64Array(whole.length);
      for (const { id, generation } of rings) {
        const counts = this.deps.timings.read(id);
        if (counts === undefined) continue;
        const before = this.#older.timings.get(generation);
        next?.timings.set(generation, counts);
        for (let i = 0; i < counts.length; i++) lane[i] += (counts[i] - (before?.[i] ?? 0)) >>> 0;
      }
      for (let i = 0; i < lane.length; i++) whole[i] += lane[i];
      byLane.set(name, lane);
    }
    const lanes = Object.entries(stats.lanes).map(([name, lane]) => [
      name,
      { ...lane, ...latenciesOf(byLane.get(name)) },
    ]);
    const { state, underPressure } = route;
    return { ...stats, ...latenciesOf(whole), state, underPressure, lanes: Object.fromEntries(lanes) };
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

function latenciesOf(counts: Float64Array | undefined): Latencies {
  const of = (timing: Timing): Percentiles | undefined =>
    counts && percentilesOf(counts.subarray(timing * TIMING_BUCKETS, (timing + 1) * TIMING_BUCKETS));
  return { queueWaitMs: of(Timing.QueueWait), handlerMs: of(Timing.Handler) };
}

function percentilesOf(counts: Float64Array): Percentiles | undefined {
  const total = sum(counts);
  const at = (share: number): number => {
    let bucket = 0;
    for (let below = counts[0]; below < total * share;) below += counts[++bucket];
    return Number(msOfBucket(bucket).toPrecision(2));
  };
  return total === 0 ? undefined : { p50: at(0.5), p95: at(0.95), p99: at(0.99) };
}
