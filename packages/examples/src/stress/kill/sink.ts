import { setImmediate } from "node:timers/promises";
import { type Batch, type Behavior, defineActor } from "ringstage";
import { doom } from "./doom.js";
import { Count, count, isIntact, type Ledger, type Message, SINKS } from "./ledger.js";

export default defineActor(import.meta.url, (ledger: Ledger, { name }): Behavior<Message, Message> => {
  const sink = SINKS.indexOf(name as (typeof SINKS)[number]);

  async function handle(messages: Message[], attempt: number): Promise<void> {
    // From its first message on, so that the spawn itself succeeds.
    doom(ledger);
    const lastOfKey = ledger.lastOfKey[sink];
    for (const message of messages) {
      const { id, key } = message;
      if (!isIntact(message)) count(ledger, Count.Corrupt);
      if (attempt <= ledger.attempts[sink][id]) count(ledger, Count.Repeated);
      const isFirstRun = ledger.attempts[sink][id] === 0;
      ledger.attempts[sink][id] = attempt;
      // A retried batch starts again from its first member.
      if (name !== "keyed" && !(name === "batched" && isFirstRun)) continue;
      if (id < lastOfKey[key]) count(ledger, Count.OutOfOrder);
      lastOfKey[key] = id;
    }
    const [{ id }] = messages;
    if (id % 50 === 0) await setImmediate();
    if (id % 401 === 0 || (id % 97 === 0 && attempt === 1)) throw new Error(`failed ${id}`);
    for (const message of messages) ledger.finished[sink][message.id] = 1;
  }

  if (name === "batched")
    return { receiveBatch: (batch: Batch<Message>, { attempt }) => handle([...batch], attempt) };
  return { receive: (message, { attempt }) => handle([message], attempt).then(() => message) };
});
