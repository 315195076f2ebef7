// The body of a Spilled record.

import type { Format } from "@ringstage/queue/codec";
import { Pair, type Payload, type View, WordSlice } from "@ringstage/queue/memory";
import type { Entry } from "./segment.js";

/** The words before the message. */
const PREFIX = 4;

export function spilledBody(sentAt: number, senderId: number, message: Payload): Payload {
  return {
    length: PREFIX + message.length,
    copyTo(view: View, at: number) {
      view.floats[at / 2] = sentAt;
      view.words[at + 2] = senderId;
      view.words[at + 3] = Number(message.paired === true);
      message.copyTo(view, at + PREFIX);
    },
  };
}

export function readSpilled({ view, start, bytes }: Entry): {
  sentAt: number;
  senderId: number;
  payload: WordSlice;
} {
  const payload = new WordSlice(view.words, start + PREFIX, bytes / 4 - PREFIX, view.words[start + 3] === 1);
  return { sentAt: view.floats[start / 2], senderId: view.words[start + 2], payload };
}

/** The delivery id among the message's extras, if the record has one. */
export function idOfSpilled(entry: Entry, format: Format): string | undefined {
  const { start, length, paired } = readSpilled(entry).payload;
  if (!paired) return undefined;
  return (format.decode(entry.view, start + Pair.split(entry.view, start, length)) as { id?: string }).id;
}
