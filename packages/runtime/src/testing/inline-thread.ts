import type { Clock } from "@ringstage/base";
import type { HostCalls } from "#api";
import type { SharedStateOptions } from "#mailbox";
import { type Death, diedOf, plannedExit, type Thread, type ThreadPlan, type WorkerHandle } from "#supervise";
import { type CallTable, type Connection, connectThrough, Host, ThreadContext } from "#thread";

const directly = <T extends object>(calls: T): Connection<T> =>
  connectThrough<T>(async (method, argument, more) => (calls as CallTable)[method](argument, more));

/** A thread slot that has its own loop, but runs on the calling thread. */
export class InlineThread implements Thread {
  readonly threadSlot: number;
  readonly kind: ThreadPlan["kind"];
  readonly workers = new Set<WorkerHandle>();
  running: { host: Host; down: Connection<HostCalls> } | undefined;
  #last: ThreadContext | undefined;

  constructor(
    readonly plan: ThreadPlan,
    readonly options: SharedStateOptions & { clock: Clock },
  ) {
    this.threadSlot = plan.threadSlot;
    this.kind = plan.kind;
  }

  get host(): HostCalls | undefined {
    return this.running?.down.calls;
  }

  usage(): undefined {}

  boot(): HostCalls {
    if (this.running === undefined) {
      const clock = whileAlive(this.options.clock, () => this.running?.host === host);
      const { handle, supervisor } = this.plan;
      const options = { ...this.options, clock, previous: this.#last };
      this.#last = new ThreadContext(handle, this.threadSlot, options, supervisor);
      const host: Host = new Host(this.#last);
      this.running = { host, down: directly<HostCalls>(host) };
    }
    return this.running.down.calls;
  }

  end(): Promise<void> {
    return this.kill(plannedExit());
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
    running.host.context.loop.close();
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
