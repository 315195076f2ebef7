import { defineActor, type Sink } from "ringstage";
import type { Token } from "./relay.js";

interface Args {
  readonly to: Sink<Token>;
  readonly token: Token;
  /** Set to 1 if the token is accepted. */
  readonly accepted: Int32Array;
}

/** Sends one last token from its stop hook. */
export default defineActor(import.meta.url, ({ to, token, accepted }: Args) => ({
  receive() {},
  stop() {
    if (to.tryTell(token) === "ok") Atomics.store(accepted, 0, 1);
  },
}));
