import type { Id } from "#api";
import { Route, type RouteDeps } from "./route.js";

interface Remembered {
  readonly id: Id;
  /** It was in the address table when this thread looked. */
  readonly found: boolean;
}

/** This thread's routes and topics. They are kept by slot, so each is forgotten when its slot is reused. */
export class Routes {
  readonly #known = new Map<number, Remembered>();

  constructor(readonly deps: RouteDeps) {}

  to(id: Id, name?: string): Route {
    return this.recall(id, () => new Route(this.deps, { slot: id.slot, generation: id.generation }, name));
  }

  recall<T extends Remembered>(id: Id, make: () => T): T {
    const known = this.#known.get(id.slot);
    if (known?.id.generation === id.generation) return known as T;
    const made = make();
    // A stale ref must not displace the live route, which has this thread's waiting sends.
    if (made.found) this.#known.set(id.slot, made);
    return made;
  }
}
