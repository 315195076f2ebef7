import { DONE, nextTick, slice } from "@ringstage/base";
import { type Doorbell, NAP_MS, pause, type Selector, Spin } from "@ringstage/queue/park";
import { EVERYTHING, MAIN, type Shared } from "#mailbox";
import { isolate } from "./isolate.js";

export const enum Poll {
  /** It did something, so promises may have settled. */
  Worked,
  /** Nothing yet, but another thread may supply something at any moment. */
  Empty,
  /** Nothing, and polling will not help. The task has arranged to be woken. */
  Parked,
}

/** Anything on a thread that waits on shared memory: a worker, a LaneWriter, the inbox. */
export interface Task {
  /** Whether the loop is polling this task. Only the loop writes it. */
  active: boolean;
  poll(): Poll;
  /** Calls `loop.arm` for each signal that could give it work. */
  arm?(): void;
  /** Runs for each of those signals that was raised, before the next `poll`. */
  raised?(signal: number): void;
}

/** With more tasks than this, the idle ones are armed at once and not polled. */
const MAX_POLLED = 8;

/** Polls a thread's tasks, gives way to the event loop every slice, and sleeps on one doorbell. */
export class Loop {
  /** A task sets this when it has caught up with a busy thread, whose cache lines polling would steal. */
  caughtUp = false;
  /** A task sets this when another thread has sent it a long run of tells, and so is waiting for no answer. */
  streamedTo = false;
  /** Sends since the loop last ran dry. */
  sends = 0;
  readonly #selector: Selector;
  readonly #doorbell: Doorbell;
  readonly #mayBlock: boolean;
  readonly #spin = new Spin();
  readonly #tasks: Task[] = [];
  readonly #armed = new Map<number, Task[]>();
  /** Where the next pass begins, so that a slice which ends mid-pass is fair to the rest. */
  #next = 0;
  #scheduled = false;
  #announced = false;
  #closed = false;
  #killed = false;

  constructor({ selector, threadSlot, inline }: Shared<"selector" | "threadSlot" | "inline">) {
    this.#selector = selector;
    this.#doorbell = selector.doorbells[threadSlot];
    this.#mayBlock = threadSlot !== MAIN && !inline;
    selector.arm(EVERYTHING);
  }

  wake(task: Task): void {
    if (!task.active) {
      task.active = true;
      this.#tasks.push(task);
    }
    // The loop would otherwise go on in the async context of whoever woke it.
    if (!this.#scheduled) isolate(this.#schedule, this);
  }

  /** Wakes the task when the signal is next raised. The caller must then look for work once more. */
  arm(task: Task, signal: number): void {
    const tasks = this.#armed.getOrInsert(signal, []);
    if (!tasks.includes(task)) tasks.push(task);
    this.#selector.arm(signal);
  }

  /** Wakes the tasks whose signals have been raised. */
  collect(): void {
    this.#selector.collect(this.#raised);
  }

  /** Releases the pending waitAsync, which would keep the system's memory alive. */
  close(): void {
    this.#closed = true;
    this.#doorbell.wakeAll();
  }

  /** No task is ever polled again. */
  kill(): void {
    this.#tasks.length = 0;
    this.#scheduled = this.#killed = true;
  }

  /** Nothing will happen until a signal is raised or a timer fires. */
  get asleep(): boolean {
    this.collect();
    return !this.#scheduled;
  }

  /** A tick that is queued from a microtask runs after all the microtasks, however long their chain. */
  #schedule(): void {
    this.#scheduled = true;
    DONE.then(this.#tick);
  }

  readonly #tick = (): void => nextTick(this.#turn);

  readonly #turn = (): void => {
    if (this.#killed) return;
    if (this.#announced) this.#doorbell.retract();
    this.#announced = false;
    if (slice.step()) {
      slice.next.then(this.#turn);
      return;
    }
    if (this.streamedTo && this.#mayBlock && this.#tasks.length === 1) this.#nap();
    else if (this.caughtUp) pause();
    this.caughtUp = this.streamedTo = false;
    while (!this.#pass(false)) {
      this.sends = 0;
      if (this.#tasks.length > 0 && this.#spin.again()) continue;
      if (!this.#sleep()) this.#schedule();
      return;
    }
    this.#spin.hit();
    this.#schedule();
  };

  /** Polls each task once, or with `parking` arms each. True if any did something. */
  #pass(parking: boolean): boolean {
    const tasks = this.#tasks;
    this.collect();
    let worked = false;
    for (let left = tasks.length; left > 0 && !(worked && slice.spent); left--) {
      if (this.#next >= tasks.length) this.#next = 0;
      const index = this.#next;
      const task = tasks[index];
      let poll = task.poll();
      if (poll === Poll.Empty && (parking || tasks.length > MAX_POLLED)) {
        task.arm?.();
        // Work that came before the arming raised no signal.
        poll = task.poll() === Poll.Worked ? Poll.Worked : Poll.Parked;
      }
      if (poll === Poll.Worked) worked = true;
      if (poll !== Poll.Parked) {
        this.#next++;
        continue;
      }
      task.active = false;
      const last = tasks.pop() as Task;
      if (last !== task) tasks[index] = last;
    }
    return worked;
  }

  /** Sleeps briefly. The one active task is not armed, so only another task's signal ends the sleep early. */
  #nap(): void {
    const ticket = this.#doorbell.announce();
    this.collect();
    if (this.#tasks.length === 1) this.#doorbell.wait(ticket, NAP_MS);
    this.#doorbell.retract();
    slice.look();
  }

  /** False if work turned up on the way to sleep. */
  #sleep(): boolean {
    if (this.#pass(true) || this.#tasks.length > 0) return false;
    const ticket = this.#doorbell.announce();
    this.#announced = true;
    // A signal that was raised before the announcement notified nobody.
    this.collect();
    if (this.#tasks.length > 0) return false;
    this.#scheduled = this.caughtUp = this.streamedTo = false;
    if (!this.#closed) this.#doorbell.listen(ticket, this.#woken);
    return true;
  }

  readonly #woken = (): void => {
    if (!this.#scheduled) this.#schedule();
  };

  readonly #raised = (signal: number): void => {
    if (signal === EVERYTHING) {
      // A thread has died, perhaps between a write and the signal that it owed.
      this.#selector.arm(EVERYTHING);
      for (const armed of [...this.#armed.keys()]) this.#raised(armed);
      return;
    }
    for (const task of this.#armed.get(signal) ?? []) {
      task.raised?.(signal);
      this.wake(task);
    }
    this.#armed.delete(signal);
  };
}
