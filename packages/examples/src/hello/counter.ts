import { defineActor } from "ringstage";

export default defineActor(import.meta.url, (start: number) => {
  let total = start;
  return {
    receive(amount: number) {
      total += amount;
      return total;
    },
  };
});
