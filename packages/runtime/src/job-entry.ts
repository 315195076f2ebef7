// What a pool thread runs. It loads TypeScript, which piscina cannot, and copies an error with its code.

import { invalidOption, show } from "#queue";
import type { Parcel } from "./contract/control.js";
import { packThrown } from "./send/parcel.js";
import { importFile } from "./thread/load.js";

interface JobCall {
  readonly url: string;
  readonly name: string;
  readonly task: unknown;
}

type Exports = Record<string, unknown> & { default?: Record<string, unknown> };

const modules = new Map<string, Exports>();

export async function runJob({ url, name, task }: JobCall): Promise<unknown> {
  const exports = modules.get(url) ?? (await importFile<Exports>(url));
  modules.set(url, exports);
  // A CommonJS file's exports may all be inside its default one.
  const job = [await exports[name], await exports.default?.[name]].find((each) => typeof each === "function");
  if (job === undefined) throw invalidOption(`${url} has no function ${show(name)} among its exports`);
  return job(task);
}

export default function runInPool(call: JobCall): Promise<unknown> {
  return runJob(call).catch((thrown) =>
    Promise.reject({ thrown: packThrown(thrown) } satisfies { thrown: Parcel }),
  );
}
