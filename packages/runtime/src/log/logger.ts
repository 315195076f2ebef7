import { createRequire } from "node:module";
import type { Logger } from "pino";
import type { LogOptions } from "../contract/options.js";

/** Loading pino takes about as long as starting a thread, so a thread does it only when it first logs. */
export function lazyLogger({ destination = 2, ...options }: LogOptions): () => Logger {
  let logger: Logger | undefined;
  return () => {
    if (logger === undefined) {
      const pino: typeof import("pino").pino = createRequire(import.meta.url)("pino");
      // Synchronous, because a buffered line is lost when its thread is terminated.
      logger = pino(options, pino.destination({ dest: destination, sync: true }));
    }
    return logger;
  };
}

/** Leaves out an error's other fields, which may hold the message that it failed on. */
export function summary(error: Error | undefined): object | undefined {
  return (
    error && {
      type: error.name,
      message: error.message,
      code: Reflect.get(error, "code"),
      stack: error.stack,
    }
  );
}
