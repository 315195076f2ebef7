// Runs one role of a scenario, again and again. The library calls the global Atomics, and nothing else that
// orders memory, so replacing its methods puts every step under the board's control at no cost to production.
import { syncBuiltinESMExports } from "node:module";
import timers from "node:timers";
import { parentPort, threadId, workerData } from "node:worker_threads";
import { Board, DIE_AFTER, DIE_BEFORE, MAX_THREADS, NOBODY, Status } from "./board.js";
import { loadLibrary } from "./library.js";
import { scenarios } from "./scenarios.js";

const { id, library, name, memory, threadIds } = workerData;
const board = new Board(workerData.board);
const REPAIRER = MAX_THREADS - 1;
const DEATH = Symbol("death");
/** A wait that is longer than this stands for one with no timeout. */
const TIMED_MS = 1000;
let dead = false;

// Time stands still, nothing spins, and the library's event loop turns only in `runEventLoop`.
const { setImmediate } = timers;
const immediates = [];
Date.now = () => Number.NaN;
performance.now = () => 1 - performance.timeOrigin;
timers.setImmediate = (callback) => immediates.push(callback);
syncBuiltinESMExports();
const lib = await loadLibrary(library);
lib.Spin.prototype.again = () => false;

function die() {
  dead = true;
  throw DEATH;
}

function handOver(to) {
  board.give(to);
  board.await(id);
  if (board.counts[2] !== 0) die();
}

function step(operation) {
  if (dead) throw DEATH;
  const choice = board.choose(id);
  if (choice === DIE_BEFORE) die();
  if (choice !== id && choice !== DIE_AFTER) handOver(choice);
  const result = operation();
  return choice === DIE_AFTER ? die() : result;
}

function sleep(address, isTimed) {
  board.status[id] = Status.Asleep;
  board.sleepsOn[id] = address;
  board.isTimed[id] = Number(isTimed);
  handOver(board.choose(NOBODY));
}

const addressOf = (words, index) => words.byteOffset / 4 + index;
/** Resolves this thread's waitAsync. */
let notified;

for (const method of ["load", "store", "compareExchange", "exchange", "add", "and", "or"]) {
  const real = Atomics[method];
  Atomics[method] = (words, index, a, b) => step(() => real(words, index, a, b));
}
Atomics.wait = (words, index, expected, timeoutMs) => {
  if (step(() => words[index]) === expected) sleep(addressOf(words, index), timeoutMs < TIMED_MS);
};
Atomics.waitAsync = (words, index, expected) => {
  if (step(() => words[index]) !== expected) return { async: false, value: "not-equal" };
  board.listensOn[id] = addressOf(words, index);
  return { async: true, value: new Promise((resolve) => (notified = resolve)) };
};
Atomics.notify = (words, index) =>
  step(() => {
    const address = addressOf(words, index);
    for (let other = 0; other < MAX_THREADS; other++) {
      if (board.listensOn[other] === address) board.listensOn[other] = NOBODY;
      if (board.status[other] === Status.Asleep && board.sleepsOn[other] === address)
        board.status[other] = Status.Runnable;
    }
  });
// A counter is a plain write, and a death just before one is the case that the journal is for.
Object.defineProperty(lib.Arena.prototype, "counters", {
  set(counters) {
    const set = (_, index, value) => step(() => Reflect.set(counters, index, value));
    Object.defineProperty(this, "counters", {
      value: new Proxy(counters, { get: (_, index) => counters[index], set }),
    });
  },
});

const failed = (error) => error === DEATH || board.log(id, -1, 0);
process.on("uncaughtException", failed).on("unhandledRejection", failed);

/** Runs what a role has left for later, until it has no waitAsync left, or dies. */
async function runEventLoop() {
  while (immediates.length > 0 || (notified !== undefined && !dead)) {
    if (immediates.length > 0) immediates.shift()();
    else {
      if (board.listensOn[id] !== NOBODY) sleep(board.listensOn[id], false);
      notified();
      notified = undefined;
    }
    await new Promise((resolve) => setImmediate(resolve));
  }
}

const scenario = scenarios[name];
const log = (kind, value) => dead || board.log(id, kind, value);
scenario.prepare?.(lib);
threadIds[id] = threadId;
parentPort.postMessage("ready");

for (;;) {
  board.await(id);
  dead = false;
  notified = undefined;
  try {
    if (id !== REPAIRER) scenario.roles[id](lib, memory, log, id);
    else {
      const victim = board.status.indexOf(Status.Dead);
      if (victim >= 0 && board.counts[2] === 0) scenario.repair(lib, memory, victim, threadIds[victim]);
    }
    if (scenario.hasEventLoop) await runEventLoop();
  } catch (error) {
    failed(error);
  }
  // The library's time slice outlives the run, and only its immediate ends it.
  for (const left of immediates.splice(0)) if (scenario.hasEventLoop) left();
  board.status[id] = dead ? Status.Dead : Status.Done;
  if (dead && board.counts[2] === 0) board.status[REPAIRER] = Status.Runnable;
  board.give(board.counts[2] === 0 ? board.choose(NOBODY) : MAX_THREADS);
}
