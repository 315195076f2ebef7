import { clearTimeout, setTimeout } from "node:timers";
import { costOf, now, type Quota, State } from "#queue";
import type { Trigger } from "../contract/behavior.js";
import type { BatchSettings } from "../contract/settings.js";
import { Envelope, Flag } from "../mailbox/envelope.js";
import type { Site } from "../mailbox/site.js";
import { Tally } from "../mailbox/tally.js";
import type { Outcomes } from "../settle/outcomes.js";
import type { Intake } from "./intake.js";
import type { Job } from "./job.js";

const TALLIES: Record<Trigger, Tally> = {
  count: Tally.ByCount,
  bytes: Tally.ByBytes,
  time: Tally.ByTime,
  pressure: Tally.ByPressure,
  drain: Tally.ByDrain,
};

/** A batch that is still gathering. */
interface Open {
  readonly jobs: Job[];
  bytesLeft: number;
  readonly dueAt: number;
  timer: NodeJS.Timeout | undefined;
}

/** Gathers each lane's messages into a batch, until some trigger closes it. */
export class Batcher {
  readonly #open = new Map<number, Open>();
  readonly #max: number;
  readonly #maxBytes: number;

  constructor(
    readonly site: Site,
    readonly intake: Intake,
    readonly outcomes: Outcomes,
    readonly settings: BatchSettings,
    quota: Quota,
    readonly wake: () => void,
  ) {
    // A batch that holds as much as its lane could is under pressure: gathering more would unbound the lane.
    this.#max = Math.min(settings.max, quota.messages);
    this.#maxBytes = Math.min(settings.maxBytes, quota.bytes);
  }

  get empty(): boolean {
    return this.#open.size === 0;
  }

  /** The leader of a batch that is ready. With `hurry`, none waits for more. */
  next(hurry: boolean): Job | undefined {
    for (const [ring, open] of this.#open) {
      if ((hurry || open.dueAt <= now()) && !this.intake.isHeld(ring)) return this.#gather(ring, open, hurry);
    }
    for (let job = this.intake.take(State.Held); job !== undefined; job = this.intake.take(State.Held)) {
      const { ring } = job;
      const last = this.#open.get(ring);
      const overflows = last !== undefined && costOf(this.site.arena.words[job.record]) > last.bytesLeft;
      const sealed = overflows ? this.#seal(ring, last, this.#byBytes) : undefined;
      const open = this.adopt(job);
      const leader = sealed ?? this.#gather(ring, open, hurry);
      if (leader !== undefined) return leader;
    }
    return undefined;
  }

  /** Adds a message that has been taken to its lane's open batch. */
  adopt(job: Job): Open {
    const { words } = this.site.arena;
    let open = this.#open.get(job.ring);
    if (open === undefined) {
      const ageMs = ((now() | 0) - words[job.record + Envelope.Stamp]) | 0;
      // Stamps are whole milliseconds, so the age may be one too high.
      const waitMs = this.settings.maxWaitMs && this.settings.maxWaitMs - Math.max(0, ageMs - 1);
      open = { jobs: [], bytesLeft: this.#maxBytes, dueAt: now() + waitMs, timer: undefined };
      this.#open.set(job.ring, open);
    }
    if (open.dueAt > now()) this.#wakeWhenDue(open);
    open.jobs.push(job);
    open.bytesLeft -= costOf(words[job.record]);
    return open;
  }

  surrender(): Job[] {
    const all = [...this.#open.values()];
    for (const { timer } of all) clearTimeout(timer);
    this.#open.clear();
    return all.flatMap(({ jobs }) => jobs);
  }

  get #byBytes(): Trigger {
    return this.#maxBytes === this.settings.maxBytes ? "bytes" : "pressure";
  }

  #gather(ring: number, open: Open, hurry: boolean): Job | undefined {
    const { jobs } = open;
    open.bytesLeft = this.intake.takeMore(ring, jobs, this.#max - jobs.length, open.bytesLeft);
    if (jobs.length >= this.#max)
      return this.#seal(ring, open, this.#max === this.settings.max ? "count" : "pressure");
    if (open.bytesLeft <= 0) return this.#seal(ring, open, this.#byBytes);
    if (hurry) return this.#seal(ring, open, "drain");
    if (open.dueAt <= now()) return this.#seal(ring, open, "time");
    this.#wakeWhenDue(open);
    return undefined;
  }

  /** Without a timer, the last messages before a lull would never leave. Timers may fire a little early. */
  #wakeWhenDue(open: Open): void {
    open.timer ??= setTimeout(
      () => {
        open.timer = undefined;
        if (open.dueAt > now()) this.#wakeWhenDue(open);
        else this.wake();
      },
      Math.ceil(open.dueAt - now()),
    );
  }

  #seal(ring: number, { jobs, timer }: Open, trigger: Trigger): Job | undefined {
    const { arena } = this.site;
    clearTimeout(timer);
    this.#open.delete(ring);
    const [leader, ...followers] = jobs.filter((job) => !this.outcomes.skipIfAbandoned(job));
    if (leader === undefined) {
      this.wake();
      return undefined;
    }
    // The leader first: a follower with no leader would be taken for the last batch's.
    arena.words[leader.record + Envelope.Flags] |= Flag.Leader;
    for (const { record } of followers) arena.words[record + Envelope.Flags] |= Flag.Follower;
    leader.followers = followers;
    leader.trigger = trigger;
    arena.add(ring, TALLIES[trigger], 1);
    return leader;
  }
}
