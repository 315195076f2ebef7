import { expect, test } from "vitest";
import { coded, stage } from "./stage.js";

const job = new URL("./actors/job.js", import.meta.url).href;

test("a piscina file runs on another thread, by name too, and in TypeScript", async () => {
  const { system } = stage();
  expect([
    await system.offload(job, 21),
    await system.offload(new URL("./actors/typed-job.ts", import.meta.url), 1),
  ]).toEqual([42, 2]);
  expect(await system.offload(job, 0, { name: "thread" })).toBeGreaterThan(0);
  await expect(system.offload(job, 0, { name: "fail" })).rejects.toThrow(new RangeError("no"));
  await expect(system.offload(job, 0, { name: "exit" })).rejects.toEqual(coded("ERR_CRASHED"));
  await expect(system.offload(job, () => {})).rejects.toEqual(coded("ERR_UNCLONEABLE"));
  await expect(system.offload("job.js", 0)).rejects.toEqual(coded("ERR_INVALID_OPTION"));
});

test("a job's error has a code, and says whether the job began", async () => {
  const { system } = stage();
  const failure = (file, name) =>
    system.offload(file, 0, { name }).catch(({ code, mayHaveRun }) => [code, mayHaveRun]);
  expect(await failure(job, "uncloneable")).toEqual(["ERR_UNCLONEABLE", true]);
  expect(await failure(job, "absent")).toEqual(["ERR_INVALID_OPTION", false]);
  expect(await failure(new URL("./absent.js", job), "default")).toEqual(["ERR_INVALID_OPTION", false]);
});

test("an abort kills a job that never yields, and the actor keeps its state", async () => {
  const { system, spawn, gate } = stage({ offload: { maxThreads: 1 } });
  const receive = (message, { ctx, state, data, gates }, { signal }) => {
    state.seen.push(message);
    return message === "block"
      ? ctx.offload(data, gates[0].buffer, { name: "block", signal }).catch(() => {})
      : ctx.offload(data, state.seen.length);
  };
  const ref = await spawn({ receive, data: job });
  const caller = new AbortController();
  const asked = ref.ask("block", { signal: caller.signal }).catch(() => {});
  await gate.arrived();
  caller.abort();
  await asked;
  expect([await ref.ask("count"), ref.stats().restarts, system.stats().offload]).toEqual([
    4,
    0,
    { running: 0, queued: 0 },
  ]);
});

test("the jobs of a thread that dies are killed", async () => {
  const { system, spawn, gate } = stage({ offload: { maxThreads: 1 } });
  const ref = await spawn({
    data: job,
    receive: (die, { ctx, data, gates }) =>
      die ? process.exit(1) : void ctx.offload(data, gates[0].buffer, { name: "block" }),
  });
  await ref.tell(false);
  await gate.arrived();
  await ref.tell(true);
  expect(await system.offload(job, 1)).toBe(2);
});

test("a job whose thread dies as it starts is rejected", async () => {
  const { system } = stage({ resourceLimits: { maxOldGenerationSizeMb: 4, maxYoungGenerationSizeMb: 1 } });
  await expect(system.offload(job, 1)).rejects.toEqual(coded("ERR_CRASHED"));
});

test.each([{ maxOldGenerationSizeMb: 2 }, { stackSizeMb: 0.01 }])(
  "%o, at which Node would abort the process, is refused",
  (resourceLimits) => {
    expect(() => stage({ resourceLimits })).toThrow(coded("ERR_INVALID_OPTION"));
  },
);

test("the queue is bounded, and a drain waits for what was accepted", async () => {
  const { system, gate } = stage({ offload: { maxThreads: 1, maxQueue: 1 } });
  const jobs = [system.offload(job, gate.buffer, { name: "block" }), system.offload(job, 2)];
  await expect(system.offload(job, 3)).rejects.toEqual(coded("ERR_OVERLOADED"));
  await gate.arrived();
  const drained = system.drain();
  await expect(system.offload(job, 3)).rejects.toEqual(coded("ERR_CLOSED"));
  gate.open();
  expect([(await drained).clean, await Promise.all(jobs)]).toEqual([true, ["through", 4]]);
});

test("a drain that runs out of time kills the job, and says so", async () => {
  const { system, gate } = stage();
  const killed = expect(system.offload(job, gate.buffer, { name: "block" })).rejects.toEqual(
    coded("ERR_CLOSED"),
  );
  await gate.arrived();
  expect((await system.drain({ timeoutMs: 0 })).clean).toBe(false);
  await killed;
});
