// Scenarios for the loop, the selector, the monitor and the lane reader, as actors use them. Small tasks stand in for
// a Worker and a LaneWriter, and make the same calls.
import { Status } from "./board.js";
import { expect, quickJobs, smallArena } from "./library.js";

const THREAD_SLOTS = 7;
const [SENT, HANDLED, GONE] = [0, 1, 2];
const FOREVER = new Int32Array(new SharedArrayBuffer(4096), 4092);

function partsOf(lib, memory, threadSlot) {
  const arena = new lib.Arena(memory.arena, threadSlot);
  const selector = new lib.Selector(memory.selector, threadSlot);
  const makeLoop = () =>
    new lib.Loop({ selector, threadSlot, inline: true, supervisor: { async startMonitor() {} } });
  return { arena, selector, makeLoop };
}

/** False if the ring is full. */
function send(lib, { arena, selector }, tail) {
  const claim = tail.claim(new lib.WordSlice(new Int32Array(2), 0, 2));
  if (claim < 0) return false;
  lib.publish(arena, claim);
  selector.offer(lib.filled(tail.ring), lib.Order.Lowest, tail.head);
  return true;
}

/** Sends one message to each of those lanes. */
const sender =
  (...lanes) =>
  (lib, memory, log, threadSlot) => {
    const parts = partsOf(lib, memory, threadSlot);
    const tails = memory.rings.map((ring) => new lib.Tail(parts.arena, ring));
    for (const lane of lanes) if (send(lib, parts, tails[lane])) log(SENT, lane);
  };

/** Sends one message, just as the monitor stops checking. */
function lateSender(...args) {
  for (const _ of [1, 2, 3]) Atomics.wait(FOREVER, 0, 0, 1);
  sender(0)(...args);
}

/**
 * A worker's job "returns" at once, "never returns", or leaves the worker "full", so that its thread lives and takes no more.
 * With "turns slow", its first job is quick and its second never returns. A "stuck" worker sleeps, and never wakes.
 */
const worker = (job) => (lib, memory, log, threadSlot) => {
  const { arena, selector, makeLoop } = partsOf(lib, memory, threadSlot);
  const loop = makeLoop();
  let handled = 0;
  const hang = () => {
    log(GONE, 0);
    Atomics.wait(FOREVER, 0, 0);
  };
  const task = {
    active: false,
    arm: () => reader.arm(),
    raised: (signal) => (job === "stuck" ? hang() : reader.raised(signal)),
    poll() {
      if (job === "full" && handled > 0) return lib.Poll.Parked;
      const taken = reader.take(lib.State.Running);
      if (taken === undefined) return lib.Poll.Empty;
      reader.beforeJob(taken.ring);
      log(HANDLED, taken.ring * 100 + taken.position);
      handled++;
      if (job === "full") log(GONE, 0);
      if (job === "never returns" || (job === "turns slow" && handled === 2)) hang();
      if (job === "turns slow") reader.jobTimes = new lib.JobTimes();
      return lib.Poll.Worked;
    },
  };
  const rings = { consumer: (ring) => new lib.Consumer(arena, selector, ring) };
  const reader = new lib.LaneReader({ rings, selector, loop }, task);
  reader.jobTimes = job === "turns slow" ? { shouldHandOver: false, caughtUp() {} } : new lib.JobTimes();
  if (job === "stuck") log(GONE, 0);
  reader.serve(memory.rings, [1, 1]);
  loop.wake(task);
};

const monitor = (lib, memory) => new lib.Monitor(memory.selector).run();

/** Waits for room for one message, and then is gone. */
function waitingSender(lib, memory, log, threadSlot) {
  const parts = partsOf(lib, memory, threadSlot);
  const loop = parts.makeLoop();
  const tail = new lib.Tail(parts.arena, memory.rings[0]);
  const signal = lib.consumed(tail.ring);
  let isSent = false;
  const task = {
    active: false,
    arm: () => loop.compete(task, signal, task),
    mayHaveWork: () => tail.room(0) !== lib.Miss.Full,
    passOn: () => parts.selector.offer(signal, lib.Order.InTurn),
    poll() {
      if (isSent) return lib.Poll.Parked;
      isSent = send(lib, parts, tail);
      if (isSent) log(GONE, 0);
      return isSent ? lib.Poll.Worked : lib.Poll.Empty;
    },
  };
  loop.wake(task);
}

function takeTwo(lib, memory, _log, threadSlot) {
  const { arena, selector } = partsOf(lib, memory, threadSlot);
  const consumer = new lib.Consumer(arena, selector, memory.rings[0]);
  for (const _ of [1, 2]) consumer.take(lib.State.Held);
}

/** `waiters` are the roles that sleep. With no `others` that are the monitor, a wake-up must never need one. */
function loopScenario(waiters, others, { lanes = 1, isFull = false, ...more } = {}) {
  return {
    roles: [...waiters, ...others],
    hasEventLoop: true,

    create(lib) {
      const arena = smallArena(lib, lanes);
      const open = (_, id) =>
        lib.openRing(new lib.Arena(arena, 0), id, { messages: isFull ? 2 : 4, bytes: 4096 });
      const selector = lib.createSelector(THREAD_SLOTS, lib.consumed(lanes));
      const memory = { arena, selector, rings: Array.from({ length: lanes }, open) };
      new lib.Selector(selector, 0).monitored = true;
      if (isFull) sender(0, 0)(lib, memory, () => {}, THREAD_SLOTS - 1);
      return { memory, buffers: [arena.words, arena.counters, selector.buffer] };
    },

    check(lib, memory, history, status) {
      const arena = new lib.Arena(memory.arena, THREAD_SLOTS);
      const isGone = (thread) => history.some((event) => event.thread === thread && event.kind === GONE);
      const anyIdle = waiters.some((_, thread) => status[thread] === Status.Asleep && !isGone(thread));
      for (const ring of anyIdle ? memory.rings : []) {
        if (isFull)
          expect(new lib.Tail(arena, ring).room(0) !== true, "lost wake-up: a sender sleeps beside room");
        else
          expect(new lib.Head(arena, ring).front() === 0, "lost wake-up: a worker sleeps beside a message");
      }
      const handled = history.filter(({ kind }) => kind === HANDLED).map(({ value }) => value);
      expect(new Set(handled).size === handled.length, "a message was handled twice");
    },

    ...more,
  };
}

/** As the supervisor does when a thread, or the monitor, has exited. */
function repair(lib, memory, victim) {
  const { arena, selector } = partsOf(lib, memory, THREAD_SLOTS - 1);
  if (this.roles[victim] === monitor) selector.monitored = false;
  else lib.repair(arena, victim);
  selector.raise(lib.EVERYTHING);
  for (const doorbell of selector.doorbells) doorbell.wakeAll();
}

const two = (role) => [role, role];

export const scenarios = {
  "loop-quick": loopScenario(two(worker("returns")), two(sender(0)), { prepare: quickJobs }),
  "loop-slow": loopScenario(two(worker("never returns")), [sender(0, 0)]),
  "loop-full": loopScenario(two(worker("full")), [sender(0, 0)], { prepare: quickJobs }),
  "loop-lanes": loopScenario(two(worker("never returns")), [sender(0, 1)], { lanes: 2 }),
  "loop-busy": loopScenario([worker("returns")], [sender(0), sender(1)], { lanes: 2 }),
  "loop-rival": loopScenario([worker("never returns"), worker("returns")], [sender(1), sender(1)], {
    lanes: 2,
  }),
  "loop-turns-slow": loopScenario([worker("turns slow"), worker("returns")], [sender(0), sender(0, 0)]),
  "loop-room": loopScenario(two(waitingSender), [takeTwo], { isFull: true }),
  "loop-stuck": loopScenario(two(worker("never returns")), [sender(0, 0), monitor], {
    prepare: quickJobs,
    timeouts: 12,
  }),
  "loop-two-stuck": loopScenario([...two(worker("stuck")), worker("returns")], [sender(0), monitor], {
    timeouts: 12,
  }),
  "loop-idle": loopScenario([worker("stuck"), worker("returns")], [lateSender, monitor], { timeouts: 12 }),
  "loop-death": loopScenario([worker("stuck"), worker("returns")], [sender(0, 0), monitor], {
    prepare: quickJobs,
    timeouts: 12,
    repair,
  }),
};
