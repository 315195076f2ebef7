interface Provider {
  getDelegate?(): Provider;
  forceFlush?(): Promise<void>;
}

/** Where OpenTelemetry's API keeps the registered SDK. A preload can put one there though the system has no `tracing`. */
const REGISTRY = Symbol.for("opentelemetry.js.api.1");

/** Resolves once this thread's finished spans have been exported. The SDK reports its own failures. */
export async function flushSpans(): Promise<void> {
  const provider: Provider | undefined = Reflect.get(globalThis, REGISTRY)?.trace;
  await Promise.allSettled([provider?.getDelegate?.().forceFlush?.()]);
}
