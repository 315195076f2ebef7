import type { EventEmitter } from "node:events";
import { queueMicrotask } from "@ringstage/base";
import type { SystemEvents } from "#api";
import { isolate } from "#schedule";

export type Emit = <E extends keyof SystemEvents>(event: E, ...args: SystemEvents[E]) => void;

/** Listeners run in a microtask of their own, so that one which throws cannot leave our work half done. */
export function emitterFor(events: EventEmitter): Emit {
  return (event, ...args) => {
    queueMicrotask(() => {
      for (const listener of events.rawListeners(event)) isolate(() => listener.apply(events, args));
    });
  };
}
