import { defineActor } from "ringstage";
import { atomics } from "../tap.js";
import { meddle } from "./meddle.js";
import { arrive, awaitTurn, PRODUCERS, type Stage, Word } from "./stage.js";

export default defineActor(import.meta.url, (stage: Stage, { index }) => {
  const meddler = meddle(stage, PRODUCERS + index, false);
  atomics.add(stage.words, Word.Ready, 1);
  return {
    receive(message: number) {
      if (stage.side === "full") awaitTurn(stage);
      arrive(stage, index, message);
      meddler.moved();
    },
  };
});
