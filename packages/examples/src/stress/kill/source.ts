import { defineActor, type Ref, type Topic } from "ringstage";
import { doom } from "./doom.js";
import {
  Count,
  count,
  isIntact,
  type Ledger,
  MAX_MESSAGES,
  type Message,
  messageFor,
  Sent,
} from "./ledger.js";

export interface SourceArgs {
  readonly ledger: Ledger;
  readonly topic: Topic<Message>;
  readonly plain: Ref<Message, Message>;
}

/** Marks a message that is asked of one sink and not published. */
export const ASKED = 4;

/** Each message it gets makes it send that many. */
export default defineActor(import.meta.url, ({ ledger, topic, plain }: SourceArgs, ctx) => ({
  async receive(burst: number) {
    doom(ledger);
    for (
      let i = 0;
      i < burst && ledger.counts[Count.Messages] < MAX_MESSAGES - 100 && !ctx.signal.aborted;
      i++
    ) {
      const id = count(ledger, Count.Messages);
      if (id % 20 === 0) {
        ledger.sent[id] = Sent.Begun | ASKED;
        plain.ask(messageFor(id)).then(
          (reply) => (reply.id === id && isIntact(reply)) || count(ledger, Count.Corrupt),
          () => {},
        );
      } else {
        ledger.sent[id] = Sent.Begun;
        await topic.tell(messageFor(id));
        ledger.sent[id] = Sent.Accepted;
      }
    }
  },
}));
