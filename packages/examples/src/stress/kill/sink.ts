import { defineActor } from "ringstage";
import { doom } from "./doom.js";
import { Count, count, isIntact, type Ledger, type Message, SINKS } from "./ledger.js";

export default defineActor(import.meta.url, (ledger: Ledger, { name }) => {
  const sink = SINKS.indexOf(name as (typeof SINKS)[number]);
  return {
    async receive(message: Message, { attempt }) {
      const { id, key } = message;
      // From its first message on, so that the spawn itself succeeds.
      doom(ledger);
      if (!isIntact(message)) count(ledger, Count.Corrupt);
      if (attempt <= ledger.attempts[sink][id]) count(ledger, Count.Repeated);
      ledger.attempts[sink][id] = attempt;
      if (name === "keyed") {
        if (id < ledger.lastOfKey[key]) count(ledger, Count.OutOfOrder);
        ledger.lastOfKey[key] = id;
      }
      if (id % 50 === 0) await new Promise((resolve) => setImmediate(resolve));
      if (id % 401 === 0 || (id % 97 === 0 && attempt === 1)) throw new Error(`failed ${id}`);
      ledger.finished[sink][id] = 1;
      return message;
    },
  };
});
