import { channel } from "node:diagnostics_channel";
import { isMainThread } from "node:worker_threads";
import { invalidOption } from "@ringstage/base";
import { BUILD_APART, type System, type SystemOptions } from "#api";
import { isLoadingActor } from "#thread";

/** Each new system is published here, for tools that must find them all. */
const created = channel("ringstage:system");

/**
 * Creates a system of actors. It keeps the process alive until it is drained.
 *
 * @example
 * await using system = createSystem();
 * const counter = await system.spawn(counterActor, { args: 0 });
 * console.log(await counter.ask(1));
 */
export function createSystem(options: SystemOptions = {}): System {
  // Each thread would load the file, and start a system and a thread of its own, without end.
  if (isLoadingActor() && !isMainThread) {
    const problem = `An actor's file calls createSystem as it loads; move the actor to a file of its own. ${BUILD_APART}`;
    throw invalidOption(problem);
  }
  const { startSystem }: typeof import("./system-entry.js") = require("./system-entry.cjs");
  const system = startSystem(options);
  created.publish(system);
  return system;
}
