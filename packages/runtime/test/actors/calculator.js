import { once } from "node:events";
import { setImmediate } from "node:timers/promises";
import { currentCall, defineActor, methods } from "ringstage";

class Calculator {
  #total = 0;

  async add(...numbers) {
    const before = this.#total;
    await setImmediate();
    this.#total = numbers.reduce((sum, n) => sum + n, before);
    return this.#total;
  }

  stop() {
    return "a method like any other";
  }

  hang() {
    return once(currentCall().signal, "abort");
  }
}

export default defineActor(import.meta.url, (stopped) =>
  methods(new Calculator(), { stop: () => stopped?.tell("stopped") }),
);
