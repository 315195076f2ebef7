// The part of the scenario that moves raw records and rented buffers.
import {
  type Actor,
  type DeadLetter,
  f64,
  type Ref,
  type SpawnOptions,
  type Stats,
  type System,
} from "ringstage";
import { Count, type Ledger } from "./ledger.js";
import porter, { type Crate, type PorterArgs } from "./porter.js";

export async function spawnFreight(
  system: System,
  ledger: Ledger,
  common: Pick<SpawnOptions<never, never>, "restart" | "retry">,
): Promise<Ref<null>> {
  const spawn = <M, R>(
    name: string,
    args: PorterArgs,
    options: SpawnOptions<PorterArgs, M>,
  ): Promise<Ref<M, R>> =>
    system.spawn(porter as unknown as Actor<PorterArgs, M, R>, {
      ...common,
      thread: "shared",
      ...options,
      name,
      args,
    });
  const depot = await spawn<number, void>(
    "depot",
    { ledger },
    { codec: f64, batch: { max: 70 }, mailbox: { messages: 150 } },
  );
  const locker = await spawn<Crate, Crate>("locker", { ledger }, {});
  return spawn("porter", { ledger, depot, locker }, { workers: 2, mailbox: { messages: 2 } });
}

export function* auditFreight(
  system: System,
  ledger: Ledger,
  depot: Stats,
  letters: DeadLetter[],
): Iterable<string> {
  const dead = new Set(letters.filter(({ actor }) => actor === "depot").map(({ message }) => message));
  let done = 0;
  for (let id = 0; id < ledger.counts[Count.Records]; id++) {
    if (ledger.handledRecords[id] && !dead.has(id)) done++;
    else if (ledger.acceptedRecords[id] && !dead.has(id)) yield `record ${id} was accepted and vanished`;
  }
  if (done !== depot.done) yield `the depot counts ${depot.done} done, and the ledger has ${done}`;
  const { buffers } = system.buffers.stats();
  if (buffers > 0) yield `${buffers} buffers never came back`;
}
