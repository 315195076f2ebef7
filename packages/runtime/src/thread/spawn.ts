import { RingstageError } from "@ringstage/base";
import type { Definition } from "../api/actor.js";
import type { SpawnRequest } from "../api/control.js";
import { actorSettings } from "../api/settings.js";
import { pack } from "../send/parcel.js";
import { ActorRef } from "../send/ref.js";
import type { Sender } from "../send/sender.js";

/** The caller's half of `spawn`, the same for the application and for a parent. */
export async function spawn(
  sender: Sender,
  parent: SpawnRequest["parent"],
  actor: Definition,
  options: { args?: unknown } = {},
): Promise<ActorRef> {
  const { outbox } = sender;
  if (outbox.dead) throw new RingstageError("ERR_CLOSED", "A worker that has crashed cannot spawn");
  const settings = actorSettings(
    actor,
    options,
    parent !== undefined,
    outbox.site.settings.memory.quotaScale,
  );
  const spawned = await outbox.supervisor.spawn(
    { settings, args: pack(options.args, sender), parent },
    actor.setup,
  );
  return new ActorRef(sender, outbox.routeTo(spawned, spawned.name));
}
