import { type Delivery, defineActor, methods } from "ringstage";
import { mark } from "../payloads.js";

export type Style = "receive" | "batches" | "flaky" | "methods";

/** Adds up its messages' marks in shared memory. A flaky one fails its first attempt at one message in a hundred. */
export default defineActor(import.meta.url, ({ sum, style }: { sum: Float64Array; style: Style }) => {
  const receive = (value: unknown): void => {
    sum[0] += mark(value);
  };
  const failure = new Error("flaky");
  const flaky = (value: unknown, { attempt }: Delivery): void => {
    if (attempt === 1 && mark(value) % 100 === 0) throw failure;
    receive(value);
  };
  const receiveBatch = (batch: Iterable<unknown>): void => {
    for (const value of batch) receive(value);
  };
  return {
    receive: { receive },
    batches: { receiveBatch },
    flaky: { receive: flaky },
    methods: methods({ receive }) as { receive(value: unknown): unknown },
  }[style];
});
