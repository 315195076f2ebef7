import type { Timer } from "@ringstage/base";
import { Gauge } from "@ringstage/queue/ring";
import type { MailboxAddress } from "../mailbox/address.js";
import { ActorWord } from "../mailbox/status.js";
import { moved } from "../mailbox/tally.js";
import { Poll, type Task } from "../schedule/loop.js";
import type { Supervised } from "./actor.js";
import type { Supervisor } from "./supervisor.js";

const LOOK_EVERY_MS = 5;

/** Watches one actor that is under pressure, until it is not. One that is stuck costs nothing, as no signal comes. */
class Watch implements Task {
  active = false;
  #timer: Timer | undefined;
  #address: MailboxAddress | undefined;
  #lanes: { ring: number; gauge: Gauge }[] = [];
  #over = false;

  constructor(
    readonly supervisor: Supervisor,
    readonly actor: Supervised,
    readonly relieved: () => void,
  ) {}

  poll(): Poll {
    if (!this.#over)
      this.#timer ??= this.supervisor.site.clock.soon(LOOK_EVERY_MS, () => this.#look()).unref();
    return Poll.Parked;
  }

  arm(): void {}

  end(): void {
    this.#timer?.close();
    this.#over = true;
    this.relieved();
  }

  #look(): void {
    const { site, outbox } = this.supervisor;
    const { id, settings } = this.actor;
    const { lowWatermark, highWatermark } = settings.mailbox;
    this.#timer = undefined;
    const lane = this.#above(lowWatermark);
    if (lane !== undefined) {
      outbox.loop.arm(this, moved(lane.ring));
      if (!lane.gauge.isAbove(lowWatermark)) this.poll();
      return;
    }
    site.status.set(id.slot, ActorWord.Pressure, 0);
    this.end();
    // A sender that found the flag still set said nothing.
    if (this.#above(highWatermark) !== undefined) this.actor.route.reportPressure();
  }

  #above(share: number): { ring: number; gauge: Gauge } | undefined {
    const { address } = this.actor;
    if (address !== this.#address) {
      const lanes = [address.previous, address.layout].flatMap((layout) => layout?.partitions.flat() ?? []);
      this.#lanes = lanes.map(({ ring }) => ({
        ring: ring.id,
        gauge: new Gauge(this.supervisor.site.arena, ring),
      }));
      this.#address = address;
    }
    return this.#lanes.find(({ gauge }) => gauge.isAbove(share));
  }
}

/** Announces each actor's pressure. Senders see it begin, since a worker that is stuck would see nothing. */
export class Pressure {
  readonly #watches = new Map<Supervised, Watch>();

  constructor(readonly supervisor: Supervisor) {}

  note(actor: Supervised | undefined): void {
    const { supervisor } = this;
    if (actor === undefined || !actor.route.underPressure || this.#watches.has(actor)) return;
    const watch = new Watch(supervisor, actor, () => {
      this.#watches.delete(actor);
      supervisor.emit("pressure", actor.name, false);
    });
    this.#watches.set(actor, watch);
    supervisor.emit("pressure", actor.name, true);
    watch.poll();
    // Another worker may be asleep over a batch that is not to wait any longer.
    if (actor.settings.batch?.maxWaitMs)
      for (const { thread } of actor.instances) thread.host?.wake(actor.id).catch(() => {});
  }

  /** A thread may have died between setting the flag and posting its notice. */
  recheck(): void {
    for (const actor of this.supervisor.registry.actors.values()) this.note(actor);
  }

  forget(actor: Supervised): void {
    this.#watches.get(actor)?.end();
  }
}
