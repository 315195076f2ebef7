import { checkWait, fields, label, RingstageError, waitRules, within, withMayHaveRun } from "@ringstage/base";
import { fileUrl, JobState, type OffloadOptions, type SupervisorCalls } from "#api";
import type { Shared } from "#mailbox";
import { type Callers, pack, type WorkerActivity } from "#send";

export type OffloadDeps = Shared<"senderId" | "clock"> & { callers: Callers; supervisor: SupervisorCalls };

const offloadRule = fields({ ...waitRules, name: label });

let jobs = 0;

/** The caller's half of `offload`, the same for the application and for an actor. */
export async function offload(
  { senderId, clock, callers, supervisor }: OffloadDeps,
  worker: WorkerActivity | undefined,
  file: URL | string,
  task: unknown,
  options: OffloadOptions = {},
): Promise<unknown> {
  checkWait(options, offloadRule);
  const url = fileUrl(file, "offload", 'new URL("./job.js", import.meta.url)');
  if (!callers.admits(worker))
    throw new RingstageError("ERR_CLOSED", "The system is draining, and did not accept the job");
  const state = new Int32Array(new SharedArrayBuffer(4));
  const request = { senderId, number: ++jobs, url, name: options.name ?? "default", args: pack(task), state };
  return within(clock, options, "an offloaded job", (cancelled) => {
    const kill = (): unknown => supervisor.killJob(request.senderId, request.number).catch(() => {});
    cancelled.addEventListener("abort", kill);
    return supervisor.offload(request).finally(() => cancelled.removeEventListener("abort", kill));
  }).catch((error) => {
    const before = Atomics.compareExchange(state, 0, JobState.Queued, JobState.Abandoned);
    throw withMayHaveRun(error, before === JobState.Started, options.signal);
  });
}
