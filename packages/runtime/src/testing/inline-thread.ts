import type { Clock } from "@ringstage/base";
import { Arena } from "@ringstage/queue/memory";
import type { HostCalls } from "../api/control.js";
import { Site, type SiteOptions } from "../mailbox/site.js";
import type { Instance } from "../supervise/actor.js";
import { type Death, diedOf, retired, type Thread, type ThreadPlan } from "../supervise/thread.js";
import { Host } from "../thread/host.js";
import { type Calls, type Link, linkThrough } from "../thread/link.js";

const directly = <T extends object>(calls: T): Link<T> =>
  linkThrough<T>(async (method, argument, more) => (calls as Calls)[method](argument, more));

/** A seat of its own, with its own loop, on the calling thread. */
export class InlineThread implements Thread {
  readonly seat: number;
  readonly kind: ThreadPlan["kind"];
  readonly instances = new Set<Instance>();
  running: { host: Host; down: Link<HostCalls> } | undefined;
  /** It outlasts a crash, so that code which goes on running cannot move its successor's pins unseen. */
  readonly #arena: Arena;

  constructor(
    readonly plan: ThreadPlan,
    readonly options: SiteOptions & { clock: Clock },
  ) {
    this.seat = plan.seat;
    this.kind = plan.kind;
    this.#arena = new Arena(plan.handle.arena, plan.seat);
  }

  get host(): HostCalls | undefined {
    return this.running?.down.calls;
  }

  usage(): undefined {}

  boot(): HostCalls {
    if (this.running === undefined) {
      const clock = whileAlive(this.options.clock, () => this.running?.host === host);
      const host: Host = new Host(
        new Site(this.plan.handle, this.seat, { ...this.options, clock, arena: this.#arena }),
        this.plan.supervisor,
      );
      this.running = { host, down: directly<HostCalls>(host) };
    }
    return this.running.down.calls;
  }

  end(): Promise<void> {
    return this.kill(retired());
  }

  async kill(death: Death): Promise<void> {
    // As with a real thread, the exit comes later than the call.
    await undefined;
    const { running } = this;
    if (running === undefined) return;
    this.running = undefined;
    running.host.playDead();
    running.down.hangUp(diedOf(death));
    this.plan.onExit(this, death);
    running.host.outbox.loop.close();
  }
}

/** A dead thread's timers do not fire. */
function whileAlive(clock: Clock, isAlive: () => boolean): Clock {
  const guarded = (fire: () => void) => (): unknown => isAlive() && fire();
  const timers: Pick<Clock, "after" | "soon"> = {
    after: (ms, fire) => clock.after(ms, guarded(fire)),
    soon: (ms, fire) => clock.soon(ms, guarded(fire)),
  };
  return Object.setPrototypeOf(timers, clock);
}
