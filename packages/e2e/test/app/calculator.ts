import { defineActor, methods } from "ringstage";

export default defineActor(import.meta.url, (start: number) => {
  let total = start;
  return methods({ add: (n: number) => (total += n), describe: async () => `total ${total}` });
});
