import Fastify from "fastify";
import { createSystem } from "ringstage";
import counter from "./counter.js";

const system = createSystem();
const ref = await system.spawn(counter, { name: "counter", args: 0 });
const app = Fastify();
app.post("/", async (_, reply) => {
  await ref.tell(1, { delayMs: 1000 });
  return reply.code(202).send();
});
// Fastify runs this once the requests in progress have been answered.
app.addHook("onClose", async () =>
  console.log((await system.drain({ timeoutMs: 25_000 })).actors.counter.done),
);
process.once("SIGTERM", () => app.close());
console.log(await app.listen({ host: "127.0.0.1", port: 0 }));
