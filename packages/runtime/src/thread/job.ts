import { asError, invalidOption, show } from "@ringstage/base";
import { JobState } from "#api";
import { isolate } from "#schedule";
import { importFile } from "./import-file.js";

export interface JobCall {
  readonly url: string;
  readonly name: string;
  readonly task: unknown;
  readonly state: Int32Array;
}

type Exports = Record<string, unknown> & { default?: Record<string, unknown> };

const modules = new Map<string, Exports>();

async function load(url: string): Promise<Exports> {
  const exports = await importFile<Exports>(url).catch((cause) => {
    throw invalidOption(`The job file ${url} failed to load: ${asError(cause).message}`, cause);
  });
  modules.set(url, exports);
  return exports;
}

/** Runs an offloaded job on this thread, unless its caller has given up. */
export async function runJob({ url, name, task, state }: JobCall): Promise<unknown> {
  const exports = modules.get(url) ?? (await isolate(() => load(url)));
  // A CommonJS file's exports may all be inside its default one.
  const job = [await exports[name], await exports.default?.[name]].find((each) => typeof each === "function");
  if (job === undefined) throw invalidOption(`${url} has no function ${show(name)} among its exports`);
  const isWanted = Atomics.compareExchange(state, 0, JobState.Queued, JobState.Started) === JobState.Queued;
  return isWanted ? isolate(() => job(task)) : undefined;
}
