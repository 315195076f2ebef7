// What the explorer's threads share, beside the memory under test. One of them runs at a time.
export const { load, store, wait, notify } = Atomics;

export const MAX_THREADS = 6;
const MAX_CHOICES = 4096;

/** The explorer's own thread, as a holder of the turn. */
export const EXPLORER = MAX_THREADS;
/** Choices that are not threads: the running one dies just before, or just after, its next step. */
export const DIE_BEFORE = 8;
export const DIE_AFTER = 9;
export const NOBODY = -1;

export const Status = { Absent: 0, Runnable: 1, Asleep: 2, Done: 3, Dead: 4 };

export function createBoard() {
  return new SharedArrayBuffer((320 + MAX_CHOICES * 3) * 4);
}

export class Board {
  constructor(buffer) {
    let at = 0;
    const take = (length) => {
      at += length;
      return new Int32Array(buffer, (at - length) * 4, length);
    };
    this.turns = take(MAX_THREADS + 1);
    this.status = take(MAX_THREADS);
    /** The word that each sleeping thread waits on. */
    this.sleepsOn = take(MAX_THREADS);
    /** Whether that wait has a timeout. */
    this.isTimed = take(MAX_THREADS);
    /** The word that its waitAsync is on, until a notify. Otherwise NOBODY. */
    this.listensOn = take(MAX_THREADS);
    /** How many choices have been made, how many were fixed in advance, whether the run is being abandoned, and the timeouts left. */
    this.counts = take(4);
    /** What the threads did, as triples of thread, kind and value. The first word is its length. */
    this.events = take(192);
    // For each choice: what was chosen, which threads could have run, and which one was running.
    this.chosen = take(MAX_CHOICES);
    this.runnable = take(MAX_CHOICES);
    this.running = take(MAX_CHOICES);
  }

  /** Follows the fixed choices. After them a thread runs for as long as it can, and then the first that is able. */
  choose(running) {
    let runnable = 0;
    for (let id = 0; id < MAX_THREADS; id++) if (this.status[id] === Status.Runnable) runnable |= 1 << id;
    if (runnable === 0) return this.#timeOut() ? this.choose(running) : EXPLORER;
    const i = this.counts[0]++;
    if (i === MAX_CHOICES) throw new Error("A schedule does not end");
    if (i >= this.counts[1])
      this.chosen[i] = running === NOBODY ? 31 - Math.clz32(runnable & -runnable) : running;
    this.runnable[i] = runnable;
    this.running[i] = running;
    return this.chosen[i];
  }

  /** Ends every timed wait. False if there is none, or the scenario allows no more. */
  #timeOut() {
    const timed = [...this.status.keys()].filter(
      (id) => this.status[id] === Status.Asleep && this.isTimed[id],
    );
    if (timed.length === 0 || this.counts[3]-- <= 0) return false;
    for (const id of timed) this.status[id] = Status.Runnable;
    return true;
  }

  give(to) {
    store(this.turns, to, 1);
    notify(this.turns, to);
  }

  await(self, timeoutMs = Infinity) {
    // A giver may be slow between its store and its notify, so being woken does not mean that it is our turn.
    while (load(this.turns, self) === 0) {
      if (wait(this.turns, self, 0, timeoutMs) === "timed-out")
        throw new Error("A thread is stuck outside any atomic operation");
    }
    store(this.turns, self, 0);
  }

  log(thread, kind, value) {
    this.events.set([thread, kind, value], 1 + this.events[0]);
    this.events[0] += 3;
  }

  history() {
    return Array.from({ length: this.events[0] / 3 }, (_, i) => {
      const [thread, kind, value] = this.events.subarray(1 + i * 3);
      return { thread, kind, value };
    });
  }
}
