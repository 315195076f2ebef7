import { now } from "@ringstage/base";

const MAX_SUBJECTS = 10;

/** Lets through one log line for each subject in each span of time, for up to ten subjects. */
export class Throttle {
  readonly #logged = new Set<string>();
  #since = -Infinity;
  #unlogged = 0;

  constructor(readonly spanMs: number) {}

  /** Undefined if this line is to be left out. Otherwise, how many were left out since the last. */
  pass(subject = ""): number | undefined {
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
    return unlogged;
  }
}
