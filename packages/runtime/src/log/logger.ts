import { close, openSync } from "node:fs";
import type { DestinationStream, Logger } from "pino";
import type { LogOptions } from "#api";

type Pino = typeof import("pino").pino;

/** Stands in while pino cannot be loaded, as when the process is out of file descriptors. */
const MUTE: Logger = new Proxy({} as Logger, { get: () => () => MUTE });

const openFiles = new FinalizationRegistry((fd: number) => close(fd, () => {}));

/** Drops a line that it cannot write, and tries afresh with the next. */
class Destination implements DestinationStream {
  #fd: number | undefined;
  #stream: DestinationStream | undefined;

  constructor(
    readonly pino: Pino,
    readonly target: string | number,
  ) {}

  open(): DestinationStream {
    if (typeof this.target === "string" && this.#fd === undefined) {
      this.#fd = openSync(this.target, "a");
      openFiles.register(this, this.#fd);
    }
    // Synchronous, because a buffered line is lost when its thread is terminated.
    this.#stream ??= this.pino.destination({ dest: this.#fd ?? this.target, sync: true });
    return this.#stream;
  }

  write(line: string): void {
    try {
      this.open().write(line);
    } catch {
      // A stream that has failed would keep every later line in memory.
      this.#stream = undefined;
    }
  }
}

function createLogger({ destination = 2, ...options }: LogOptions): [Logger, Destination] {
  const pino: Pino = require("pino");
  const stream = new Destination(pino, destination);
  return [pino(options, stream), stream];
}

/** Throws if no line could ever be written, so that a wrong option fails at the start. */
export function checkLog(options: LogOptions): void {
  if (options.destination === undefined && options.redact === undefined) return;
  try {
    createLogger(options)[1].open();
  } catch (error) {
    if (!isDiskFull(error)) throw error;
  }
}

/** Loading pino takes about as long as starting a thread, so a thread does it only when it first logs. It never throws. */
export function lazyLogger(options: LogOptions): () => Logger {
  let logger: Logger | undefined;
  return () => {
    try {
      logger ??= createLogger(options)[0];
      return logger;
    } catch {
      return MUTE;
    }
  };
}

export function isDiskFull(error: unknown): boolean {
  const { code } = error as NodeJS.ErrnoException;
  return code === "ENOSPC" || code === "EDQUOT";
}

/** Leaves out an error's other fields, which may hold the message that it failed on. */
export function summary(error: Error | undefined): object | undefined {
  if (error === undefined) return undefined;
  return { type: error.name, message: error.message, code: Reflect.get(error, "code"), stack: error.stack };
}
