import { defineActor, PermanentError } from "ringstage";

export default defineActor(import.meta.url, (args: { factor: number }, ctx) => ({
  async receive(n: number) {
    if (n < 0) throw new PermanentError(`${ctx.name} takes no negative numbers`);
    return String(n * args.factor);
  },
}));
