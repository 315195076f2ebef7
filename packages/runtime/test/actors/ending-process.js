// Sets up the case that its argument names, and ends in that way.
import { once } from "node:events";
import { createSystem, lazyActor } from "ringstage";

const system = createSystem();
const puppet = lazyActor(new URL("./puppet.js", import.meta.url));
const spawn = (name, args, options) => system.spawn(puppet, { name, args, ...options });
const fail = "() => Promise.reject(new Error('no'))";
const stop = "({ ctx }) => console.log(ctx.name, 'stopped')";

async function backlog() {
  const ref = await spawn("stuck", { receive: "() => new Promise(() => {})" });
  for (let n = 0; n < 500; n++) await ref.tell(n);
}

const cases = {
  exit: () => backlog().then(() => process.exit(0)),
  throw: () => backlog().then(() => Promise.reject(new Error("main"))),
  async letters() {
    const ref = await spawn("failing", { receive: fail });
    for (let n = 0; n < 3; n++) await ref.tell(n);
    await system.drain();
    await system.deadLetters.discard(({ message }) => message === 0);
  },
  async clean() {
    await (await spawn("quiet", {})).ask(1);
    process.exit(0);
  },
  async unref() {
    system.unref();
    const ref = await spawn("saver", { receive: "(n) => void (n === 99 && console.log('last'))", stop });
    for (let n = 0; n < 100; n++) await ref[n % 2 ? "tell" : "ask"](n).then(() => ref.flush());
  },
  async inUse() {
    const other = createSystem();
    const slow = await other.spawn(puppet, {
      args: { receive: "() => new Promise((resolve) => setTimeout(resolve, 100))" },
    });
    const echo = await spawn("echo", {});
    await (await spawn("halted", { receive: fail }, { retry: { exhausted: "halt" } })).tell(0);
    await once(system, "halt");
    for (const each of [system, other]) each.unref();
    for (let n = 0; n < 200; n++) await echo.tell(n).then(() => echo.flush());
    console.log("flushed");
    await slow.ask(0);
    console.log(await echo.ask("answered"));
    process.once("beforeExit", () => echo.ask("before exit").then(console.log));
  },
  async halted() {
    const options = { retry: { exhausted: "halt" }, mailbox: { messages: 2 } };
    const halted = await spawn("halted", { receive: fail, stop }, options);
    const upstream = await spawn("upstream", {
      receive: "(n, { data }) => data.tell(n)",
      data: halted,
      stop,
    });
    for (let n = 0; n < 10; n++) await upstream.tell(n);
    await once(system, "halt");
    system.unref();
  },
};
await cases[process.argv[2]]();
