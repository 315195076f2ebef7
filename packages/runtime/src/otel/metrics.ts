import { type BatchObservableResult, type MeterProvider, metrics, type Observable } from "@opentelemetry/api";
import type { ActorStats, Percentiles, StreamStats, System, SystemStats } from "#api";
import { MEMORY_LEVELS } from "#api";

type Row = [value: number, attributes?: Record<string, string | number>];

type Rows<From> = (from: From) => Row[];
type Instrument = [unit: string, description: string, rows: Rows<SystemStats>];

/** The rows of each actor or stream, with its name as one more attribute. */
function rowsOfEach<T>(label: string, all: Record<string, T>, rows: Rows<T>): Row[] {
  return Object.entries(all).flatMap(([name, each]) =>
    rows(each).map(([value, more]): Row => [value, { [label]: name, ...more }]),
  );
}

function perActor(rows: Rows<ActorStats>): Rows<SystemStats> {
  return ({ actors }) => rowsOfEach("actor", actors, rows);
}

function perStream(rows: Rows<StreamStats>): Rows<SystemStats> {
  return ({ streams }) => rowsOfEach("stream", streams, rows);
}

const labelled = <T extends object>(
  label: string,
  values: T,
  keys = Object.keys(values) as (keyof T & string)[],
): Row[] => keys.map((key) => [values[key] as number, { [label]: key }]);

const seconds = (ms: Percentiles | undefined): Row[] =>
  labelled("percentile", ms ?? {}).map(([value, attributes]) => [value / 1000, attributes]);

const actorOutcomes: Rows<ActorStats> = (actor) =>
  labelled("outcome", actor, ["accepted", "done", "failed", "dead", "dropped", "refused"]);
const streamOutcomes: Rows<StreamStats> = (stream) =>
  labelled("outcome", stream, ["pulled", "acked", "handedBack", "abandoned", "undecodable"]);
const laneDepths: Rows<ActorStats> = ({ lanes }) =>
  Object.entries(lanes).map(([lane, { queued }]) => [queued, { lane }]);
const utilizations: Rows<SystemStats> = ({ threads }) =>
  threads.map(({ id, kind, utilization }) => [utilization, { thread: id, kind }]);

const COUNTERS: Record<string, Instrument> = {
  "actor.messages": ["{message}", "Messages, by what became of them", perActor(actorOutcomes)],
  "actor.restarts": ["{restart}", "Restarts of its workers", perActor((a) => [[a.restarts]])],
  "stream.messages": ["{message}", "Messages, by what became of them", perStream(streamOutcomes)],
  "stream.failures": ["{failure}", "Failed tries", perStream((s) => labelled("of", s.failures))],
};

const GAUGES: Record<string, Instrument> = {
  "actor.in_flight": ["{message}", "Messages that its workers have taken", perActor((a) => [[a.inFlight]])],
  "actor.pressure": ["1", "1 while it is under pressure", perActor((a) => [[Number(a.underPressure)]])],
  "actor.queue_wait": ["s", "From a send to the first attempt", perActor((a) => seconds(a.queueWaitMs))],
  "actor.handler_time": ["s", "Time in a handler", perActor((a) => seconds(a.handlerMs))],
  "lane.queued": ["{message}", "Messages that wait", perActor(laneDepths)],
  "stream.pressure": ["1", "The greatest lag, as a share of the cache", perStream((s) => [[s.pressure]])],
  "thread.utilization": ["1", "The share of the time that its event loop was busy", utilizations],
  "offload.jobs": ["{job}", "Offloaded jobs", ({ offload }) => labelled("state", offload)],
  "buffers.used": ["By", "The capacity of the buffers that are out", ({ buffers }) => [[buffers.bytes]]],
  "memory.level": [
    "1",
    "From 0 for ok to 3 for red",
    ({ memory }) => [[MEMORY_LEVELS.indexOf(memory.level)]],
  ],
  dead_letters: ["{letter}", "Letters in the store", ({ deadLetters }) => [[deadLetters.size]]],
};

/**
 * Reports a system's stats as metrics named `ringstage.*`. They are read only when the SDK collects. It returns a function that stops that.
 *
 * @example
 * const stop = observeMetrics(system); // to the global MeterProvider
 */
export function observeMetrics(
  system: System,
  provider: MeterProvider = metrics.getMeterProvider(),
): () => void {
  const meter = provider.getMeter("ringstage");
  const observed = new Map<Observable, Rows<SystemStats>>();
  for (const [name, [unit, description, rows]] of Object.entries({ ...COUNTERS, ...GAUGES })) {
    const create = name in COUNTERS ? "createObservableCounter" : "createObservableGauge";
    observed.set(meter[create](`ringstage.${name}`, { unit, description }), rows);
  }
  const observables = [...observed.keys()];
  function collect(result: BatchObservableResult): void {
    const stats = system.stats();
    for (const [observable, rows] of observed)
      for (const [value, attributes] of rows(stats)) result.observe(observable, value, attributes);
  }
  meter.addBatchObservableCallback(collect, observables);
  return () => meter.removeBatchObservableCallback(collect, observables);
}
