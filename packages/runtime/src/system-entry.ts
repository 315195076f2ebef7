// The supervisor's half of the library. `createSystem` loads it, so a thread that only runs actors never does.
import type { System, SystemOptions } from "#api";
import { realPlatform } from "#supervise";
import { ActorSystem } from "./system.js";

export function startSystem(options: SystemOptions): System {
  return new ActorSystem(options, realPlatform(options?.tracing?.tracer));
}
