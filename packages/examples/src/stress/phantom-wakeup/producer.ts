import { defineActor, type Ref } from "ringstage";
import { produce } from "./produce.js";
import type { Stage } from "./stage.js";

export default defineActor(import.meta.url, ({ stage, to }: { stage: Stage; to: Ref<number> }) => ({
  receive: (index: number) =>
    produce(stage, index, (message, blocking, wait) =>
      blocking ? to.tellSync(message, wait) : to.tell(message, wait),
    ),
}));
