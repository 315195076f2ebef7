import { workerData } from "node:worker_threads";
import { attachQueue, type Queue, type QueueHandle } from "ringstage/queue";
import { atomics } from "../tap.js";
import { meddle } from "./meddle.js";
import { NaiveQueue } from "./naive.js";
import { produce } from "./produce.js";
import { arrive, awaitTurn, blocks, PRODUCERS, type Stage, Word } from "./stage.js";

const { stage, index, handle } = workerData as {
  stage: Stage;
  index: number;
  handle: QueueHandle<number> | Int32Array;
};
const queue =
  handle instanceof Int32Array ? (new NaiveQueue(handle) as unknown as Queue<number>) : attachQueue(handle);

if (index < PRODUCERS) {
  await produce(stage, index, (message, blocking, wait) =>
    blocking ? queue.pushSync(message, wait) : queue.push(message, wait),
  );
} else {
  const meddler = meddle(stage, index, false);
  const blocking = stage.side === "full" || blocks(stage, index);
  atomics.add(stage.words, Word.Ready, 1);
  for (;;) {
    if (stage.side === "full") awaitTurn(stage);
    const popped = meddler.insist((wait) => (blocking ? queue.popSync(wait) : queue.pop(wait)), blocking);
    arrive(stage, index - PRODUCERS, blocking ? (popped as number) : await popped);
    meddler.moved();
  }
}
