import { Head, type RingId, type State } from "#queue";
import { Flag, hasFlag } from "../mailbox/envelope.js";
import type { Site } from "../mailbox/site.js";
import { filled, moved } from "../mailbox/tally.js";
import type { Loop, Task } from "../schedule/loop.js";
import { Job } from "./job.js";

/** A worker's end of its mailbox. It takes one message at a time, so nothing waits behind a slow handler. */
export class Intake {
  readonly #site: Site;
  readonly #loop: Loop;
  readonly #head: Head;
  #inBurst = false;

  constructor(site: Site, loop: Loop, ring: RingId) {
    this.#site = site;
    this.#loop = loop;
    this.#head = new Head(site.arena, ring);
  }

  get rings(): number[] {
    return [this.#head.ring];
  }

  take(state: State.Held | State.Running): Job | undefined {
    const head = this.#head;
    const record = head.take(state);
    if (record > 0 || head.skipped) this.#site.switchboard.raise(moved(head.ring));
    head.skipped = false;
    if (record > 0) {
      this.#inBurst = hasFlag(this.#site.arena, record, Flag.Burst);
      return new Job(head.ring, record, head.count - 1);
    }
    if (this.#inBurst) this.#loop.caughtUp = true;
    this.#inBurst = false;
    return undefined;
  }

  arm(task: Task): void {
    this.#loop.arm(task, filled(this.#head.ring));
  }
}
