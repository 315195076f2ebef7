import type { ResourceLimits } from "node:worker_threads";
import type { Logger } from "pino";

/** V8's flags are the whole process's, and come before a thread's own limits. */
const OVERRIDDEN_BY: [limit: keyof ResourceLimits, flag: RegExp][] = [
  ["maxOldGenerationSizeMb", /--max[-_](?:old[-_]space|heap)[-_]size\S*/],
  ["maxYoungGenerationSizeMb", /--max[-_](?:semi[-_]space|heap)[-_]size\S*/],
];

/** Logs each limit that a V8 flag overrides. */
export function warnOfHeapFlags(limits: ResourceLimits | undefined, log: () => Logger, actor?: string): void {
  const flags = [...process.execArgv, process.env.NODE_OPTIONS].join(" ");
  for (const [limit, pattern] of OVERRIDDEN_BY) {
    const flag = limits?.[limit] === undefined ? undefined : pattern.exec(flags)?.[0];
    if (flag === undefined) continue;
    const problem = `resourceLimits.${limit} has no effect, since ${flag} sets it for every thread; remove that flag`;
    log().warn({ actor }, problem);
  }
}
