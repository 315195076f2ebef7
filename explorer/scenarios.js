/*
 * A scenario has `roles`, which are threads, and a `check` that runs when none of them can take another step.
 * `repair` runs after a death. Without one, the scenario has no deaths. `prepare` runs once on each thread.
 * A timed wait ends only when no thread can run, and at most `timeouts` times, so most scenarios must do without.
 */
import * as loops from "./loops.js";
import * as rings from "./rings.js";

export const scenarios = { ...rings.scenarios, ...loops.scenarios };
