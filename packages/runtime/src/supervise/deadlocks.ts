import { Notice, type Post } from "../mailbox/post.js";
import { findKnot, type Stall } from "../policy/knot.js";
import { type DeadlockVerdict, SWEEP_MS } from "../send/sweeper.js";

/** Puts the threads' reports of stalled workers together, and breaks each cycle at one place. */
export class Deadlocks {
  readonly #post: Post;
  readonly #reports = new Map<number, { at: number; stalls: Stall[] }>();

  constructor(post: Post) {
    this.#post = post;
  }

  report(seat: number, stalls: Stall[], at: number): void {
    this.#reports.set(seat, { at, stalls });
    // A thread reports at each sweep, so silence means that its workers have moved on.
    for (const [other, report] of this.#reports)
      if (at - report.at > SWEEP_MS * 2) this.#reports.delete(other);
    const found = findKnot(
      [...this.#reports.values()].flatMap((report) => report.stalls),
      stalls,
    );
    if (found === undefined) return;
    const [victim, next = victim] = found;
    const names = [...found, victim].map(({ name }) => name);
    const verdict: DeadlockVerdict = { group: victim.group, waitsOn: next.group, names };
    this.#post.send(seat, Notice.Deadlock, 0, verdict);
    // The rest of the cycle is about to move, and must not be judged on these reports.
    this.#reports.clear();
  }
}
