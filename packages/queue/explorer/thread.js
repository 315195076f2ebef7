// Runs one role of a scenario, again and again. The library calls the global Atomics, and nothing else that
// orders memory, so replacing its methods puts every step under the board's control at no cost to production.
import { syncBuiltinESMExports } from "node:module";
import timers from "node:timers";
import { parentPort, threadId, workerData } from "node:worker_threads";
import { Board, DIE_AFTER, DIE_BEFORE, MAX_THREADS, NOBODY, Status } from "./board.js";
import { loadLibrary, scenarios } from "./scenarios.js";

const { id, library, name, memory, threadIds } = workerData;
const board = new Board(workerData.board);
const REPAIRER = MAX_THREADS - 1;
const DEATH = Symbol("death");
let dead = false;

// Time stands still, nothing spins, and the event loop never turns.
Date.now = () => Number.NaN;
timers.setImmediate = () => {};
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

for (const method of ["load", "store", "compareExchange", "exchange", "add", "and", "or"]) {
  const real = Atomics[method];
  Atomics[method] = (words, index, a, b) => step(() => real(words, index, a, b));
}
Atomics.wait = (words, index, expected) => {
  if (step(() => words[index]) !== expected) return;
  board.status[id] = Status.Asleep;
  board.sleepsOn[id] = index;
  handOver(board.choose(NOBODY));
};
Atomics.notify = (_words, index) =>
  step(() => {
    for (let other = 0; other < MAX_THREADS; other++) {
      if (board.status[other] === Status.Asleep && board.sleepsOn[other] === index)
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

const scenario = scenarios[name];
const log = (kind, value) => dead || board.log(id, kind, value);
threadIds[id] = threadId;
parentPort.postMessage("ready");

for (;;) {
  board.await(id);
  dead = false;
  try {
    if (id !== REPAIRER) scenario.roles[id](lib, memory, log);
    else {
      const victim = board.status.indexOf(Status.Dead);
      if (victim >= 0 && board.counts[2] === 0) scenario.repair(lib, memory, victim, threadIds[victim]);
    }
  } catch (error) {
    if (error !== DEATH) board.log(id, -1, 0);
  }
  board.status[id] = dead ? Status.Dead : Status.Done;
  if (dead && board.counts[2] === 0) board.status[REPAIRER] = Status.Runnable;
  board.give(board.counts[2] === 0 ? board.choose(NOBODY) : MAX_THREADS);
}
