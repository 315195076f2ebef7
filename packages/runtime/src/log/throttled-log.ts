import { now } from "@ringstage/base";
import type { Logger } from "pino";

const MAX_SUBJECTS = 10;

/** Logs one line for each subject in each span of time, for up to ten subjects. */
export class ThrottledLog {
  readonly #logged = new Set<string>();
  #since = -Infinity;
  #unlogged = 0;

  constructor(
    readonly log: () => Logger,
    readonly spanMs: number,
  ) {}

  /** The logger for one line, or undefined if the line is to be left out. Its `unlogged` field counts those that were. */
  about(subject = ""): Logger | undefined {
    if (now() - this.#since >= this.spanMs) {
      this.#since = now();
      this.#logged.clear();
    }
    if (this.#logged.has(subject) || this.#logged.size >= MAX_SUBJECTS) {
      this.#unlogged++;
      return undefined;
    }
    const unlogged = this.#unlogged;
    this.#logged.add(subject);
    this.#unlogged = 0;
    return this.log().child({ unlogged });
  }
}
