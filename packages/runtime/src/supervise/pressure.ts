import type { Timer } from "@ringstage/base";
import { ActorWord, consumed, laneRingsOf, type MailboxAddress, type Meter } from "#mailbox";
import { Poll, type Task } from "#schedule";
import type { ActorCell } from "./actor-cell.js";
import type { Parts } from "./parts.js";

const CHECK_EVERY_MS = 5;

type Deps = Parts<"clock" | "status" | "rings" | "loop" | "registry" | "emit">;

/** Watches one actor until its pressure ends. An actor that is stuck costs nothing, as its rings raise no signal. */
class PressureWatch implements Task {
  active = false;
  #timer: Timer | undefined;
  #address: MailboxAddress | undefined;
  #lanes: Meter[] = [];
  #over = false;

  constructor(
    readonly deps: Deps,
    readonly actor: ActorCell,
    readonly ended: () => void,
  ) {}

  poll(): Poll {
    if (!this.#over) this.#timer ??= this.deps.clock.soon(CHECK_EVERY_MS, () => this.#check()).unref();
    return Poll.Parked;
  }

  end(): void {
    this.#timer?.close();
    this.#over = true;
    this.ended();
  }

  #check(): void {
    const { id, settings, route } = this.actor;
    const { lowWatermark, highWatermark } = settings.mailbox;
    this.#timer = undefined;
    const lane = this.#laneAbove(lowWatermark);
    if (lane !== undefined) {
      this.deps.loop.watch(this, consumed(lane.rings[0].id));
      if (!lane.isAbove(lowWatermark)) this.poll();
      return;
    }
    this.deps.status.set(id.slot, ActorWord.Pressure, 0);
    this.end();
    // A sender that filled a lane while the flag was still set reported nothing.
    if (this.#laneAbove(highWatermark) !== undefined) route.reportPressure();
  }

  #laneAbove(share: number): Meter | undefined {
    const { address } = this.actor;
    if (address !== this.#address)
      this.#lanes = laneRingsOf(address).map((ring) => this.deps.rings.meter([ring]));
    this.#address = address;
    return this.#lanes.find((lane) => lane.isAbove(share));
  }
}

/** Emits each actor's "pressure" events. Senders report when pressure begins, since a stuck worker would never see it. */
export class Pressure {
  readonly #watches = new Map<ActorCell, PressureWatch>();

  constructor(readonly deps: Deps) {}

  begin(actor: ActorCell | undefined): void {
    const { emit } = this.deps;
    if (actor === undefined || !actor.route.underPressure || this.#watches.has(actor)) return;
    const watch = new PressureWatch(this.deps, actor, () => {
      this.#watches.delete(actor);
      emit("pressure", actor.name, false);
    });
    this.#watches.set(actor, watch);
    emit("pressure", actor.name, true);
    watch.poll();
    // A worker may be asleep with an open batch, which should now wait no longer.
    if (actor.settings.batch?.maxWaitMs) actor.notifyWorkers("wake");
  }

  /** A thread may have died between setting the flag and sending its notice. */
  recheck(): void {
    for (const actor of this.deps.registry.actors.values()) this.begin(actor);
  }

  forget(actor: ActorCell): void {
    this.#watches.get(actor)?.end();
  }
}
