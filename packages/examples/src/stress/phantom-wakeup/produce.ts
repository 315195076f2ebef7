import type { Wait } from "ringstage";
import { atomics } from "../tap.js";
import { meddle } from "./meddle.js";
import { advance, awaitTurn, blocks, type Stage, Word } from "./stage.js";

export async function produce(
  stage: Stage,
  index: number,
  send: (message: number, blocking: boolean, wait?: Wait) => unknown,
): Promise<void> {
  const { words, side, messages } = stage;
  const meddler = meddle(stage, index, true);
  const blocking = side === "empty" || blocks(stage, index);
  atomics.add(words, Word.Ready, 1);
  for (;;) {
    if (side === "empty") awaitTurn(stage);
    const message = atomics.add(words, Word.NextMessage, 1);
    if (message >= messages) return;
    const sent = meddler.insist((wait) => send(message, blocking, wait), blocking);
    if (!blocking) await sent;
    meddler.moved();
    if (side === "full") advance(stage);
  }
}
