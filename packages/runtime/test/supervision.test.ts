import { once } from "node:events";
import { describe, expect, test } from "vitest";
import { coded, range, seenBy, stage } from "./stage.js";

function mortal(how, { state, ctx }) {
  if (how === "exit") process.exit(1);
  if (how === "uncaught") return new Promise(() => setImmediate(() => undefined.boom));
  if (how === "rejection") return new Promise(() => Promise.reject(new Error("nobody listens")));
  if (how === "heap") for (;;) state.hoard = { next: state.hoard, filler: [1, 2, 3] };
  state.seen.push(how);
  return ctx.restarts;
}

describe("when a thread dies", () => {
  test.each(["exit", "uncaught", "rejection", "heap"])(
    "by %s, only the message in its handler fails",
    async (how) => {
      const { spawn, system, letters } = stage();
      const ref = await spawn({ name: "a", receive: mortal, resourceLimits: { maxOldGenerationSizeMb: 32 } });
      const restarted = once(system, "restart").then((event) => [...event, ref.state]);
      for (const message of ["lost with the state", how, 1, 2]) ref.tell(message);
      expect(await restarted).toEqual(["a", expect.any(Error), "restarting"]);
      expect(await seenBy(ref)).toEqual([1, 2]);
      expect(await letters()).toMatchObject([
        { message: how, reason: "crashed", mayHaveRun: true, attempts: 1 },
      ]);
      await expect(ref.ask(how)).rejects.toEqual(coded("ERR_CRASHED", { mayHaveRun: true }));
      expect([await ref.ask(3), ref.stats().restarts, ref.state]).toEqual([2, 2, "running"]);
    },
  );

  test("those that were in handlers are retried alone, so only the poison is dead-lettered", async () => {
    const { spawn, letters } = stage();
    const receive = async (n, { gates }, { attempt }) => {
      if (attempt === 1) gates[0].arrive();
      await gates[0].arrived(4);
      await new Promise((resolve) => setImmediate(resolve));
      if (n === 0) process.exit(1);
    };
    const ref = await spawn({ receive, concurrency: 4, retry: { attempts: 2 } });
    for (const n of [0, 1, 2, 3]) ref.tell(n);
    await expect(ref.flush()).rejects.toEqual(coded("ERR_UNDELIVERED"));
    expect([await letters(), ref.stats()]).toMatchObject([
      [{ message: 0, attempts: 2 }],
      { done: 3, dead: 1 },
    ]);
  });

  test("those that were only waiting for their key go on in order, on their first attempt", async () => {
    const { spawn, gate } = stage();
    const receive = async ({ n }, { gates, state }, { attempt }) => {
      if (n === 0) await gates[0].pass().then(() => process.exit(1));
      state.seen.push([n, attempt]);
      return state.seen;
    };
    const ref = await spawn({ receive, key: "key", concurrency: 2 });
    for (const n of range(4)) ref.tell({ key: "k", n });
    await expect.poll(() => ref.stats().inFlight).toBe(4);
    gate.open();
    expect(await ref.ask({ key: "k", n: 4 })).toEqual([1, 2, 3, 4].map((n) => [n, 1]));
  });

  test("suspects of different actors also take turns", async () => {
    const { spawn, letters, gate } = stage({ maxThreads: 1 });
    const receive = async (poison, { gates }, { attempt }) => {
      if (attempt === 1) await gates[0].pass();
      for (let turns = poison ? 1 : 5; turns > 0; turns--)
        await new Promise((resolve) => setImmediate(resolve));
      if (poison) process.exit(1);
    };
    const refs = await Promise.all(
      range(2).map(() => spawn({ thread: "shared", receive, retry: { attempts: 2 } })),
    );
    for (const [i, ref] of refs.entries()) ref.tell(i === 0);
    await gate.arrived(2);
    gate.open();
    await Promise.allSettled(refs.map((ref) => ref.flush()));
    expect(await letters()).toMatchObject([{ message: true }]);
  });

  test("every actor on it restarts, and the others are untouched", async () => {
    const { spawn } = stage({ maxThreads: 2 });
    const apart = await spawn({ receive: mortal });
    const [a, b] = [
      await spawn({ thread: "shared", receive: mortal }),
      await spawn({ thread: "shared", receive: mortal }),
    ];
    await a.ask("exit").catch(() => {});
    expect(await Promise.all([a, b, apart].map((ref) => ref.ask(0)))).toEqual([1, 1, 0]);
  });

  test.each([undefined, "own"])(
    "its children on thread %s stop, and the new setup spawns them again",
    async (thread) => {
      const { spawn } = stage();
      const setup = async ({ ctx, puppet, state, data }) => {
        state.child = await ctx.spawn(puppet, { name: "child", thread: data, args: {} });
      };
      const parent = await spawn({ setup, receive: mortal, data: thread });
      const first = (await parent.ask("state")).child;
      await parent.ask("exit").catch(() => {});
      const second = (await parent.ask("state")).child;
      expect([first.state, second.name, await second.ask(1)]).toEqual(["stopped", "child", 1]);
    },
  );

  test("a failure that it had asked for is dead-lettered", async () => {
    const { spawn, system, gate } = stage();
    const callee = await spawn({
      receive: (_, { gates }) => gates[0].pass().then(() => Promise.reject(new Error("late"))),
    });
    const caller = await spawn({
      receive: (n, { data, gates }) => data.ask(n) && gates[0].arrived().then(() => process.exit(1)),
      data: callee,
    });
    await caller.ask("question").catch(() => {});
    const letter = once(system, "deadLetter");
    gate.open();
    expect(await letter).toMatchObject([{ message: "question", error: { message: "late" } }]);
  });

  test("during a drain, it restarts to finish the backlog", async () => {
    const { spawn, system } = stage();
    const ref = await spawn({ name: "a", receive: mortal });
    for (const message of [1, "exit", 2, "exit", 3]) ref.tell(message);
    expect(await system.drain()).toMatchObject({
      clean: false,
      actors: { a: { done: 3, dead: 2, restarts: 2 } },
    });
  });
});

describe("halting", () => {
  test("past the restart limit the actor keeps its mail until it is resumed", async () => {
    const { spawn, system } = stage();
    const ref = await spawn({ receive: mortal, restart: { max: 2 } });
    const halted = once(system, "halt");
    for (const message of ["exit", "exit", "exit", "kept"]) ref.tell(message);
    await expect(ref.ask("asked")).rejects.toEqual(coded("ERR_HALTED"));
    expect((await halted)[1].message).toContain("after 2 restarts");
    expect([ref.state, ref.stats()]).toMatchObject(["halted", { dead: 3, queued: 2, restarts: 2 }]);
    await ref.resume();
    expect(await seenBy(ref)).toEqual(["kept"]);
  });

  test("a setup that fails on restart counts as a crash", async () => {
    const { spawn, system } = stage();
    const setup = ({ ctx }) => (ctx.restarts > 0 ? Promise.reject(new Error("no db")) : undefined);
    const ref = await spawn({ setup, receive: mortal, restart: { max: 3 } });
    ref.tell("exit");
    expect((await once(system, "halt"))[1].cause.message).toBe("no db");
  });

  test('with exhausted: "halt", a message that kills the thread is kept', async () => {
    const { spawn, system, gate } = stage();
    const receive = (n, { gates, state }) => (gates[0].words[1] === 0 ? process.exit(1) : state.seen.push(n));
    const ref = await spawn({ receive, retry: { exhausted: "halt" } });
    for (const n of range(3)) ref.tell(n);
    await once(system, "halt");
    gate.open();
    await ref.resume();
    expect([await seenBy(ref), system.deadLetters.size]).toEqual([range(3), 0]);
  });

  test("an actor whose args held a port cannot restart, and says so", async () => {
    const { spawn, system } = stage();
    (await spawn({ receive: mortal, data: new MessageChannel().port1 })).tell("exit");
    expect((await once(system, "halt"))[1].message).toContain("MessagePorts");
  });
});
