import { once } from "node:events";
import { Worker } from "node:worker_threads";
import { Board, createBoard, DIE_AFTER, DIE_BEFORE, EXPLORER, MAX_THREADS, NOBODY, Status } from "./board.js";
import { BUILT, loadLibrary } from "./library.js";
import { scenarios } from "./scenarios.js";

/** The part of each buffer that a scenario can reach, and that is put back before each schedule. */
const RESET_BYTES = 160 * 1024;

/**
 * Runs every schedule of a scenario that has at most `bound` preemptions. With `deaths`, each is also run with
 * a thread dying on either side of each of its steps. Stops at the first violation.
 */
export async function explore(name, { bound, deaths, library = BUILT, progress = () => {} }) {
  const lib = await loadLibrary(library);
  const scenario = scenarios[name];
  const { memory, buffers } = scenario.create(lib);
  const live = buffers.map((buffer) => new Uint8Array(buffer).subarray(0, RESET_BYTES));
  const fresh = live.map((bytes) => bytes.slice());
  const buffer = createBoard();
  const board = new Board(buffer);
  const threadIds = new Int32Array(new SharedArrayBuffer(MAX_THREADS * 4));
  const workers = [...scenario.roles.keys(), MAX_THREADS - 1].map((id) => {
    const workerData = { id, name, memory, threadIds, board: buffer, library: library.href };
    return new Worker(new URL("./thread.js", import.meta.url), { workerData });
  });
  await Promise.all(workers.map((worker) => once(worker, "message")));

  function run(fixed) {
    for (const [i, bytes] of live.entries()) bytes.set(fresh[i]);
    board.status.fill(Status.Absent).fill(Status.Runnable, 0, scenario.roles.length);
    board.chosen.set(fixed);
    board.counts.set([0, fixed.length, 0, scenario.timeouts ?? 0]);
    board.listensOn.fill(NOBODY);
    board.events[0] = 0;
    board.give(board.choose(NOBODY));
    board.await(EXPLORER, 20_000);
    const status = [...board.status];
    // Unwind the sleepers, so that they can play again.
    board.counts[2] = 1;
    for (const [id, state] of status.entries()) {
      if (state !== Status.Asleep) continue;
      board.give(id);
      board.await(EXPLORER, 20_000);
    }
    const history = board.history();
    if (history.some(({ kind }) => kind < 0)) throw new Error("a thread threw");
    scenario.check(lib, memory, history, status);
  }

  let schedules = 0;
  const pending = [{ before: [], choice: undefined, preemptions: 0, died: !deaths }];
  try {
    while (pending.length > 0) {
      const { before, choice, preemptions, died } = pending.pop();
      const fixed = choice === undefined ? [] : [...before, choice];
      try {
        run(fixed);
      } catch ({ message }) {
        return { schedules, violation: message, schedule: fixed.join("") };
      }
      if (++schedules % 1000 === 0)
        await new Promise((resolve) => setImmediate(resolve)).then(() => progress(schedules));
      const chosen = board.chosen.slice(0, board.counts[0]);
      for (let i = fixed.length; i < chosen.length; i++) {
        const before = chosen.subarray(0, i);
        const preempts = board.running[i] !== NOBODY;
        for (let id = 0; id < MAX_THREADS && (!preempts || preemptions < bound); id++) {
          const possible = id !== chosen[i] && (board.runnable[i] & (1 << id)) !== 0;
          if (possible)
            pending.push({ before, choice: id, preemptions: preemptions + Number(preempts), died });
        }
        if (!died && preempts)
          for (const choice of [DIE_BEFORE, DIE_AFTER])
            pending.push({ before, choice, preemptions, died: true });
      }
    }
    return { schedules };
  } finally {
    await Promise.all(workers.map((worker) => worker.terminate()));
  }
}
