// What a pool thread runs. It loads TypeScript, which piscina cannot, and copies an error with its code.

import type { SerializedValue } from "#api";
import { packThrown } from "#send";
import { type JobCall, runJob } from "#thread";

// Node has put piscina's own file before the main thread's arguments.
process.argv.splice(1, 1);

export default function runInPool(call: JobCall): Promise<unknown> {
  return runJob(call).catch(async (thrown) => {
    // Piscina waits for a job's output only if the job succeeds, and then blocks the thread.
    const behind = [process.stdout, process.stderr].filter((stream) => stream.writableLength > 0);
    await Promise.all(behind.map((stream) => new Promise((resolve) => stream.write("", resolve))));
    throw { thrown: packThrown(thrown) } satisfies { thrown: SerializedValue };
  });
}
