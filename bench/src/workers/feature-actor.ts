import { defineActor } from "ringstage";
import { mark } from "../payloads.js";

/** Adds up its messages' marks in shared memory, singly or by the batch. */
export default defineActor(import.meta.url, ({ sum, batched }: { sum: Float64Array; batched: boolean }) => {
  const receive = (value: unknown): void => {
    sum[0] += mark(value);
  };
  const receiveBatch = (batch: Iterable<unknown>): void => {
    for (const value of batch) receive(value);
  };
  return batched ? { receiveBatch } : { receive };
});
