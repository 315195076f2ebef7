import { DONE, nextTick, slice } from "@ringstage/base";
import { type Doorbell, type Selector, Spin } from "@ringstage/queue/park";
import { EVERYTHING, MAIN, type Shared } from "#mailbox";
import { isolate } from "./isolate.js";
import { type Competitor, Searches, type SearchesDeps } from "./searches.js";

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
  /** Calls `loop.watch` or `loop.compete` for each signal that could give it work. */
  arm?(): void;
  /** Runs for each of those signals that was raised, before the next `poll`. */
  raised?(signal: number): void;
}

/** With more tasks than this, the idle ones are armed at once and not polled. */
const MAX_POLLED = 8;

const enum State {
  Asleep,
  /** Its next turn comes before the event loop's. */
  Running,
  /** Its next turn comes after the event loop has served timers and I/O. */
  Yielding,
}

const noTasks = (): Task[] => [];

export type LoopDeps = SearchesDeps & Shared<"threadSlot" | "inline">;

/** Polls a thread's tasks, gives way to the event loop every slice, and sleeps on one doorbell. */
export class Loop {
  readonly spin: Spin = new Spin();
  readonly #selector: Selector;
  readonly #searches: Searches;
  readonly #doorbell: Doorbell;
  readonly #mayBlock: boolean;
  readonly #tasks: Task[] = [];
  readonly #armed = new Map<number, Task[]>();
  /** Where the next pass begins, so that a slice which ends mid-pass is fair to the rest. */
  #next = 0;
  /** The task that was polled last, until one of its signals is collected. */
  #polled: Task | undefined;
  #state = State.Asleep;
  #announced = false;
  #closed = false;
  #killed = false;

  constructor(deps: LoopDeps) {
    const { selector, threadSlot, inline } = deps;
    this.#selector = selector;
    this.#searches = new Searches(deps);
    this.#doorbell = selector.doorbells[threadSlot];
    this.#mayBlock = threadSlot !== MAIN && !inline;
    selector.watch(EVERYTHING);
  }

  wake(task: Task): void {
    if (!task.active) {
      task.active = true;
      this.#tasks.push(task);
    }
    if (this.#state === State.Running) return;
    // Some timer or I/O has given this thread work, and more of that may be ready now.
    this.spin.interrupt();
    // The loop would otherwise go on in the async context of whoever woke it.
    if (this.#state === State.Asleep) isolate(this.#yield, this);
  }

  /** A task that is armed is about to have work. It is polled for that only if the loop is running anyway. */
  expect(task: Task): void {
    if (this.#state === State.Running) this.wake(task);
    else this.spin.interrupt();
  }

  /** Wakes the task when the signal is next raised or offered. The caller must then look for work once more. */
  watch(task: Task, signal: number): void {
    this.#listen(task, signal);
    this.#selector.watch(signal);
  }

  /** The same, for work that any one of several threads can do. An offer wakes only one of them. */
  compete(task: Task, signal: number, competitor: Competitor): void {
    this.#listen(task, signal);
    this.#searches.compete(signal, competitor);
  }

  /** Call it before a quick job. No other thread is woken for the signal until this one competes or hands over. */
  search(signal: number, competitor: Competitor): void {
    this.#searches.search(signal, competitor);
  }

  /** Call it before anything slow, or when a task can take no more. It passes on the work that this thread was woken for. */
  handOver(): void {
    if (!this.#searches.hasCompeted) return;
    this.#selector.busy = true;
    this.collect();
    this.#searches.handOver();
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
    this.#state = State.Running;
    this.#killed = true;
    void slice.next;
  }

  /** Nothing will happen until a signal is raised or a timer fires. */
  get asleep(): boolean {
    this.collect();
    return this.#state === State.Asleep;
  }

  #listen(task: Task, signal: number): void {
    const tasks = this.#armed.getOrInsertComputed(signal, noTasks);
    if (!tasks.includes(task)) tasks.push(task);
  }

  /** A tick that is queued from a microtask runs after all the microtasks, however long their chain. */
  #schedule(): void {
    this.#state = State.Running;
    DONE.then(this.#tick);
  }

  /** One turn then serves all the calls that this turn of the event loop makes. */
  #yield(): void {
    this.#state = State.Yielding;
    slice.next.then(this.#turn);
  }

  readonly #tick = (): void => nextTick(this.#turn);

  readonly #turn = (): void => {
    if (this.#killed) return;
    if (this.#announced) this.#doorbell.retract();
    this.#announced = false;
    slice.begin();
    if (slice.step()) {
      this.#yield();
      return;
    }
    this.#state = State.Running;
    while (!this.#pass(false)) {
      if (this.#tasks.length > 0 && this.spin.again(this.#mayBlock)) continue;
      if (!this.#sleep()) this.#schedule();
      return;
    }
    this.spin.hit();
    this.#schedule();
  };

  /** Polls each task once, and with `parking` arms each that is empty. True if any did something. */
  #pass(parking: boolean): boolean {
    const tasks = this.#tasks;
    this.collect();
    let worked = false;
    for (let left = tasks.length; left > 0 && !(worked && slice.spent); left--) {
      if (this.#next >= tasks.length) this.#next = 0;
      const index = this.#next;
      const task = tasks[index];
      this.#polled = task;
      let poll = task.poll();
      if (poll === Poll.Empty && (parking || tasks.length > MAX_POLLED)) {
        task.arm?.();
        // Work that came before the arming raised no signal.
        poll = task.poll() === Poll.Worked ? Poll.Worked : Poll.Parked;
      }
      if (poll === Poll.Worked) worked = true;
      // A signal that was collected during the poll has used up the task's arming.
      if (poll !== Poll.Parked || this.#polled !== task) {
        this.#next++;
        continue;
      }
      task.active = false;
      const last = tasks.pop() as Task;
      if (last !== task) tasks[index] = last;
    }
    this.#polled = undefined;
    return worked;
  }

  /** False if work turned up on the way to sleep. */
  #sleep(): boolean {
    this.#selector.busy = false;
    if (this.#pass(true) || this.#tasks.length > 0) return false;
    // A task that was woken, and has not competed again, cannot do that work.
    this.#searches.handOver();
    const ticket = this.#doorbell.announce();
    this.#announced = true;
    // A signal that was raised before the announcement notified nobody.
    this.collect();
    if (this.#tasks.length > 0) return false;
    this.#state = State.Asleep;
    if (this.#closed || this.#doorbell.listen(ticket, this.#woken)) slice.end();
    return true;
  }

  readonly #woken = (): void => {
    if (this.#state === State.Asleep) this.#turn();
  };

  readonly #raised = (signal: number): void => {
    if (signal === EVERYTHING) {
      // A thread has died, perhaps between a write and the signal that it owed.
      this.#selector.watch(EVERYTHING);
      for (const armed of [...this.#armed.keys()]) this.#raised(armed);
      return;
    }
    this.#searches.raised(signal);
    const tasks = this.#armed.get(signal);
    for (let task = tasks?.pop(); task !== undefined; task = tasks?.pop()) {
      if (task === this.#polled) this.#polled = undefined;
      task.raised?.(signal);
      this.wake(task);
    }
  };
}
