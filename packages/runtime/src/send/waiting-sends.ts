import { BACKLOG_SHARE, checkBacklog, deferred, type Wait } from "@ringstage/base";
import { Copy, type Payload } from "@ringstage/queue/memory";
import { SeatCount, type Shared } from "#mailbox";
import type { Owner } from "./caller.js";
import type { Lane } from "./lane.js";
import { costOfWaiting, type Part, partIn } from "./pending-send.js";
import type { Place, Route } from "./route.js";
import { Waiting, type WaitingCall, type WaitingDeps } from "./waiting.js";

/** This thread's calls that wait at a lane. */
export class WaitingSends {
  readonly all = new Set<Waiting>();
  /** The lanes in which some of them wait for room. */
  readonly lanes = new Set<Lane>();
  /** The tellSync that is blocking this thread, and with it every worker here. */
  blocking: Waiting | undefined;

  constructor(readonly deps: WaitingDeps & Shared<"settings">) {}

  /** What is left of the memory that all threads' waiting sends may take. */
  readonly spareBacklog = (): number =>
    this.deps.settings.memory.limitBytes * BACKLOG_SHARE - this.deps.status.total(SeatCount.WaitingBytes);

  /** Gives the sends copies of their payloads, so that they can wait. It throws if too much is waiting already. */
  keep(parts: Part[]): Part[] {
    checkBacklog(costOfWaiting(parts), this.spareBacklog);
    const copies = parts.length > 1 ? new Map<Payload, Payload>() : undefined;
    for (const part of parts) {
      const { lane, place, payload } = part;
      part.payload = copies ? (copies.get(payload) ?? new Copy(payload)) : lane.keep(payload);
      copies?.set(payload, part.payload);
      part.place = lane.route.keepPlace(place as Place);
      if (lane.retired) part.lane = lane.route.laneAt(part.place);
    }
    return parts;
  }

  /** Resolves when the call has had its turn and succeeded. */
  wait(owner: Owner | undefined, call: WaitingCall, parts: readonly Part[], wait?: Wait): Promise<void> {
    const { promise, resolve, reject } = deferred<void>();
    new Waiting(this.deps, owner, call, parts, resolve, reject, wait);
    return promise;
  }

  /** The same for a call that has no message. */
  waitAt(owner: Owner | undefined, lane: Lane, call: WaitingCall, signal?: AbortSignal): Promise<void> {
    return signal?.aborted
      ? Promise.reject(signal.reason)
      : this.wait(owner, call, [partIn(lane)], signal && { signal });
  }

  /** Moves the sends to an actor that has scaled to their new lanes. */
  follow(route: Route): void {
    for (const call of [...this.all]) call.follow(route);
  }
}
