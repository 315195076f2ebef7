import { type BatchObservableResult, type MeterProvider, metrics, type Observable } from "@opentelemetry/api";
import type { ActorStats, Percentiles, StreamStats, System, SystemStats } from "#api";
import { MEMORY_LEVELS } from "#api";

type Row = [value: number, attributes?: Record<string, string | number>];

interface Instrument {
  readonly kind: "counter" | "gauge";
  readonly unit: string;
  readonly description: string;
  rows(stats: SystemStats): Row[];
}

const perActor =
  (rows: (actor: ActorStats) => Row[]) =>
  (stats: SystemStats): Row[] =>
    Object.entries(stats.actors).flatMap(([actor, each]) =>
      rows(each).map(([value, more]): Row => [value, { actor, ...more }]),
    );

const perStream =
  (rows: (stream: StreamStats) => Row[]) =>
  (stats: SystemStats): Row[] =>
    Object.entries(stats.streams).flatMap(([stream, each]) =>
      rows(each).map(([value, more]): Row => [value, { stream, ...more }]),
    );

const labelled = <T extends object>(
  label: string,
  values: T,
  keys = Object.keys(values) as (keyof T & string)[],
): Row[] => keys.map((key) => [values[key] as number, { [label]: key }]);

const seconds = (ms: Percentiles | undefined): Row[] =>
  labelled("percentile", ms ?? {}).map(([value, attributes]) => [value / 1000, attributes]);

const counter = (unit: string, description: string, rows: Instrument["rows"]): Instrument => ({
  kind: "counter",
  unit,
  description,
  rows,
});
const gauge = (unit: string, description: string, rows: Instrument["rows"]): Instrument => ({
  kind: "gauge",
  unit,
  description,
  rows,
});

const INSTRUMENTS: Record<string, Instrument> = {
  "actor.messages": counter(
    "{message}",
    "Messages, by what became of them",
    perActor((actor) =>
      labelled("outcome", actor, ["accepted", "done", "failed", "dead", "dropped", "refused"]),
    ),
  ),
  "actor.restarts": counter(
    "{restart}",
    "Restarts of its workers",
    perActor(({ restarts }) => [[restarts]]),
  ),
  "actor.in_flight": gauge(
    "{message}",
    "Messages that its workers have taken",
    perActor(({ inFlight }) => [[inFlight]]),
  ),
  "actor.pressure": gauge(
    "1",
    "1 while it is under pressure",
    perActor(({ underPressure }) => [[Number(underPressure)]]),
  ),
  "actor.queue_wait": gauge(
    "s",
    "From a send to the first attempt",
    perActor(({ queueWaitMs }) => seconds(queueWaitMs)),
  ),
  "actor.handler_time": gauge(
    "s",
    "Time in a handler",
    perActor(({ handlerMs }) => seconds(handlerMs)),
  ),
  "lane.queued": gauge(
    "{message}",
    "Messages that wait",
    perActor(({ lanes }) => Object.entries(lanes).map(([lane, { queued }]) => [queued, { lane }])),
  ),
  "stream.messages": counter(
    "{message}",
    "Messages, by what became of them",
    perStream((stream) =>
      labelled("outcome", stream, ["pulled", "acked", "handedBack", "abandoned", "undecodable"]),
    ),
  ),
  "stream.failures": counter(
    "{failure}",
    "Failed tries",
    perStream(({ failures }) => labelled("of", failures)),
  ),
  "stream.pressure": gauge(
    "1",
    "The greatest lag, as a share of the cache",
    perStream(({ pressure }) => [[pressure]]),
  ),
  "thread.utilization": gauge("1", "The share of the time that its event loop was busy", ({ threads }) =>
    threads.map(({ id, kind, utilization }) => [utilization, { thread: id, kind }]),
  ),
  "offload.jobs": gauge("{job}", "Offloaded jobs", ({ offload }) => labelled("state", offload)),
  "buffers.used": gauge("By", "The capacity of the buffers that are out", ({ buffers }) => [[buffers.bytes]]),
  "memory.level": gauge("1", "From 0 for ok to 3 for red", ({ memory }) => [
    [MEMORY_LEVELS.indexOf(memory.level)],
  ]),
  dead_letters: gauge("{letter}", "Letters in the store", ({ deadLetters }) => [[deadLetters.size]]),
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
  const observed = Object.entries(INSTRUMENTS).map(
    ([name, { kind, unit, description, rows }]): [Observable, Instrument["rows"]] => [
      meter[kind === "counter" ? "createObservableCounter" : "createObservableGauge"](`ringstage.${name}`, {
        unit,
        description,
      }),
      rows,
    ],
  );
  const observables = observed.map(([observable]) => observable);
  function collect(result: BatchObservableResult): void {
    const stats = system.stats();
    for (const [observable, rows] of observed)
      for (const [value, attributes] of rows(stats)) result.observe(observable, value, attributes);
  }
  meter.addBatchObservableCallback(collect, observables);
  return () => meter.removeBatchObservableCallback(collect, observables);
}
