import {
  type Copy,
  joinBacklog,
  type Link,
  type List,
  leaveBacklog,
  Patience,
  type Staged,
  show,
  type Wait,
} from "#queue";
import { SeatCount } from "../mailbox/status.js";
import { Tally } from "../mailbox/tally.js";
import type { Lane } from "./lane.js";
import type { Outbox } from "./outbox.js";
import { Blocked, type Owner } from "./owner.js";
import { lacksRoom, type Part } from "./parts.js";
import type { Route } from "./route.js";

export interface WaitingCall {
  readonly lanes: readonly Lane[];
  /** The size of the copy that it holds. */
  readonly bytes: number;
  /** It only watches the lane, as a flush does, and holds up no send. */
  readonly watches?: boolean;
  /** If it carries a message. Their payloads are copies. */
  readonly parts?: readonly Part[];
  /** True once it has succeeded. It may throw. */
  attempt(): boolean;
  /** Whether it still needs the lane. */
  needs?(lane: Lane): boolean;
  resolve(): void;
  reject(reason: unknown): void;
}

/**
 * A call that waits its turn in one or more lanes. It goes when it is first in all of them. Calls join
 * their lanes in one step, so the lines agree on their order and the oldest call is never held up.
 */
export class Waiting extends Blocked {
  lanes: Lane[];
  readonly #outbox: Outbox;
  readonly #call: WaitingCall;
  readonly #links: Link<Waiting>[];
  readonly #patience: Patience | undefined;

  constructor(outbox: Outbox, owner: Owner | undefined, call: WaitingCall, wait?: Wait) {
    super(owner, outbox.current);
    joinBacklog(call.bytes);
    for (const cargo of call.parts?.[0]?.payload.cargo ?? []) cargo.wait();
    this.#outbox = outbox;
    this.#call = call;
    this.lanes = [...call.lanes];
    this.#links = this.lanes.map((lane) => this.#join(lane));
    this.#patience = wait && new Patience(this, wait, outbox.site.clock);
    outbox.site.status.add(outbox.site.seat, SeatCount.Sends, 1);
    outbox.waiting.add(this);
    outbox.sweeper.start();
  }

  get waitingFor(): string {
    return `room at ${this.lanes.map(({ route }) => show(route.name)).join(" and ")}`;
  }

  waitsOn(): Lane[] {
    if (!this.#outbox.waiting.has(this)) return [];
    const lanes = this.lanes.flatMap((lane) => {
      const first = this.#lineOf(lane).first as Waiting;
      // A publish ahead of us may be waiting for some other actor altogether.
      if (first !== this) return first.waitsOn();
      const part = this.#call.parts?.find((candidate) => candidate.lane === lane);
      return part === undefined || lacksRoom(part) ? [lane] : [];
    });
    return [...new Set(lanes)];
  }

  /** Moves from a lane that a `scale` has retired. A call with no message has no new lane, and is let go. */
  follow(route: Route): void {
    const index = this.lanes.findIndex((lane) => lane.route === route && lane.retired);
    if (index < 0 || this.#call.watches) return;
    const part = this.#call.parts?.find(({ lane }) => lane === this.lanes[index]);
    if (part === undefined) {
      if (this.leave()) this.#call.resolve();
      return;
    }
    part.lane = route.laneAt(part.place);
    // Join, then leave, so that a drain never finds it in neither.
    const link = this.#join(part.lane);
    this.#leaveLane(index);
    this.lanes[index] = part.lane;
    this.#links[index] = link;
  }

  /** True if it has left the line. */
  advance(): boolean {
    for (let i = this.lanes.length - 1; i >= 0; i--) {
      if (this.#call.needs?.(this.lanes[i]) !== false) continue;
      this.#leaveLane(i);
      this.#outbox.loop.wake(this.lanes.splice(i, 1)[0]);
      this.#links.splice(i, 1);
    }
    for (const lane of this.lanes) if (this.#lineOf(lane).first !== this) return false;
    try {
      if (!this.#call.attempt()) return false;
    } catch (error) {
      this.giveUp(error);
      return true;
    }
    this.leave();
    this.#call.resolve();
    return true;
  }

  giveUp(reason: unknown): void {
    if (this.leave()) this.#call.reject(reason);
  }

  /** False if it had left already. */
  leave(): boolean {
    if (!this.#outbox.waiting.delete(this)) return false;
    this.noteEnd();
    for (const cargo of this.#call.parts?.[0]?.payload.cargo ?? []) cargo.endWait();
    for (const { payload } of this.#call.parts ?? []) (payload as Copy | Staged).release();
    this.#patience?.end();
    leaveBacklog(this.#call.bytes);
    for (let i = 0; i < this.lanes.length; i++) {
      this.#leaveLane(i);
      // Whoever is next there was waiting for us, and no signal will say that we have gone.
      if (this.#lineOf(this.lanes[i]).size > 0) this.#outbox.loop.wake(this.lanes[i]);
    }
    return true;
  }

  #join(lane: Lane): Link<Waiting> {
    this.#count(lane, 1);
    this.#outbox.loop.wake(lane);
    return this.#lineOf(lane).push(this);
  }

  #leaveLane(index: number): void {
    this.#lineOf(this.lanes[index]).remove(this.#links[index]);
    this.#count(this.lanes[index], -1);
  }

  #lineOf(lane: Lane): List<Waiting> {
    return this.#call.watches ? lane.watchers : lane.line;
  }

  /** A drain and a stop wait for these. The count falls only after the message is in the ring. */
  #count(lane: Lane, change: number): void {
    const { arena, status, seat } = this.#outbox.site;
    if (this.#call.watches) return;
    status.add(seat, SeatCount.Waiting, change);
    if (arena.isCurrent(lane.ring)) arena.add(lane.ring.id, Tally.Waiting, change);
  }
}
