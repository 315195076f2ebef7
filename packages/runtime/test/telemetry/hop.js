import { setImmediate } from "node:timers/promises";
import { defineActor } from "ringstage";

export default defineActor(import.meta.url, (next, { name }) => {
  async function receive(message) {
    await setImmediate();
    if (message === "fail") throw new Error("failed");
    await next?.tell(message);
  }
  return name === "batched" ? { receiveBatch() {} } : { receive };
});
