/** A sender's trace context, as text that can travel. */
export type Carrier = Record<string, string>;

/** An attempt that is about to begin. */
export interface Traced {
  readonly actor: string;
  readonly id: string;
  readonly attempt: number;
  /** The size of the batch, if it is one. */
  readonly batch: number | undefined;
  /** Of those of its messages that brought one. */
  readonly carriers: readonly Carrier[];
}

/** One thread's link to a tracing library. */
export interface Tracer {
  capture(): Carrier | undefined;
  /** Calls `handler` inside a span. The span goes on until `end` is called. */
  run<T>(traced: Traced, handler: () => T, began: (end: (failure?: { thrown: unknown }) => void) => void): T;
}

/** What `tracing()` from "ringstage/otel" returns. */
export interface Tracing {
  /** A module whose default export is `tracer`, for the other threads. */
  readonly url: string;
  readonly setup: string | undefined;
  readonly tracer: Tracer;
}
