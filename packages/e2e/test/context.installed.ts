// No code that the library runs sees a caller's AsyncLocalStorage store.
import { expect, test } from "vitest";
import { application, run, tarball, writeFiles } from "./install.js";

const cwd = await application("context", "module", tarball);
writeFiles(cwd, {
  "user.js": `import { AsyncLocalStorage } from "node:async_hooks";
    export const user = new AsyncLocalStorage();
    /** Reports the store that it finds, and leaves one behind. */
    export function look(where) {
      console.log(where, user.getStore() ?? "none");
      user.enterWith("left by " + where);
    }
    export default () => look("job");`,
  "actor.js": `import { defineActor } from "ringstage";
    import { look } from "./user.js";
    export default defineActor(import.meta.url, (batches, ctx) => {
      ctx.signal.addEventListener("abort", () => look("signal"));
      look("setup");
      const stop = () => look("stop");
      if (batches) return { receiveBatch: () => look("batch"), stop };
      return {
        receive(message, { signal }) {
          signal.addEventListener("abort", () => look("abort"));
          look("receive");
          if (message === "fail") throw new Error("no");
          if (message === "hang") return new Promise((resolve) => signal.addEventListener("abort", resolve));
          if (message === "async") return Promise.resolve().then(() => void signal);
        },
        stop,
      };
    });`,
  "main.js": `import { look, user } from "./user.js";
    const [kind, thread] = process.argv.slice(2);
    const as = (name, call) => user.run(name, async () => {
      const result = await call();
      if (user.getStore() !== name) console.log("caller", user.getStore());
      return result;
    });
    // The library is first loaded inside a request, as a framework that loads its routes lazily does.
    const system = await as("loader", async () =>
      kind === "test"
        ? (await import("ringstage/testing")).createTestSystem({ log: false })
        : (await import("ringstage")).createSystem({ log: false, offload: { maxThreads: 1 } }));
    const { default: actor } = await import("./actor.js");
    for (const event of ["deadLetter", "stop", "stop"]) system.on(event, () => look("event"));
    const ref = await as("spawner", () => system.spawn(actor, { thread, handlerTimeoutMs: 500 }));
    const batched = await as("spawner", () => system.spawn(actor, { thread, args: true, name: "batched" }));
    for (const message of ["sync", "async"]) {
      await Promise.all(["a", "b", "c"].map((name) => as(name, () => ref.ask(message))));
      await as("d", () => batched.ask(message));
      await as("e", () => system.offload(new URL("./user.js", import.meta.url)));
    }
    await as("f", () => Promise.all([ref.tell("fail"), ref.tell("hang")]));
    await as("drainer", () => system.drain());`,
});

test.each([
  ["real", "main"],
  ["real", "own"],
  ["test", "own"],
])("in a %s system, all that runs on the %s thread begins with no store", async (kind, thread) => {
  const lines = (await run(cwd, process.execPath, "main.js", kind, thread)).split("\n");
  const places = ["abort", "batch", "event", "job", "receive", "setup", "signal", "stop"];
  expect([...new Set(lines)].sort()).toEqual(places.map((place) => `${place} none`));
});
