// What a pool thread runs for a job that is written in TypeScript, which piscina cannot load.

import { invalidOption, show } from "#queue";
import { importFile } from "./thread/load.js";

export default async function runJob({
  url,
  name,
  task,
}: {
  url: string;
  name: string;
  task: unknown;
}): Promise<unknown> {
  const job = await (await importFile<Record<string, unknown>>(url))[name];
  if (typeof job !== "function")
    throw invalidOption(`${url} has no function ${show(name)} among its exports`);
  return job(task);
}
