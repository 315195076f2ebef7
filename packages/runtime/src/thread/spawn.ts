import { RingstageError } from "@ringstage/base";
import { actorSettings, type Definition, type SpawnRequest, type SupervisorCalls } from "#api";
import type { Shared } from "#mailbox";
import { type ActorRef, type Callers, pack, type Sender } from "#send";

export type SpawnDeps = Shared<"settings"> & { callers: Callers; supervisor: SupervisorCalls };

/** The caller's half of `spawn`, the same for the application and for a parent. */
export async function spawn(
  deps: SpawnDeps,
  sender: Sender,
  parent: SpawnRequest["parent"],
  actor: Definition,
  options: { args?: unknown } = {},
): Promise<ActorRef> {
  if (deps.callers.dead) throw new RingstageError("ERR_CLOSED", "A worker that has crashed cannot spawn");
  const settings = actorSettings(actor, options, parent !== undefined, deps.settings.memory.quotaScale);
  const request = { settings, args: pack(options.args, sender), parent };
  const spawned = await deps.supervisor.spawn(request, actor.setup);
  return sender.ref(spawned, spawned.name);
}
