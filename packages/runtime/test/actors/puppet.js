// Runs the function that a test sends as text, so that each test shows its actor's part beside the assertions.
import { threadId } from "node:worker_threads";
import { defineActor, lazyActor, PermanentError } from "ringstage";
import { Gate } from "../gate.js";

const compile = (source) => source && new Function(`return ${source}`)();

export default defineActor(
  import.meta.url,
  async ({ setup, receive, receiveBatch, stop, gates, data }, ctx) => {
    const env = {
      ctx,
      data,
      threadId,
      PermanentError,
      puppet: lazyActor(import.meta.url),
      state: { seen: [] },
      gates: (gates ?? []).map((buffer) => new Gate(buffer)),
    };
    const [handle, hook] = [compile(receive ?? receiveBatch), compile(stop)];
    await compile(setup)?.(env);
    return {
      [receiveBatch ? "receiveBatch" : "receive"]: (message, delivery) =>
        message === "state" ? env.state : handle ? handle(message, env, delivery) : message,
      stop: hook && (() => hook(env)),
    };
  },
);
