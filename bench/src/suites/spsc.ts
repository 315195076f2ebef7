import { once } from "node:events";
import { Worker } from "node:worker_threads";
import { RingBuffer } from "ringbuf.js";
import { createQueue, f64 } from "ringstage/queue";
import { check, type Figures, RATE, rate, type Suite, workerFile } from "../measure.js";

const CAPACITY = 16_384;

/** `push` sends one batch whose numbers are all `value`. */
function race(workerData: object, batch: number, push: (value: number) => void): Promise<Figures> {
  const worker = new Worker(workerFile("drain-floats"), { workerData: { ...workerData, batch } });
  return rate(async (count) => {
    for (let i = 0; i < count; i += batch) push(3);
    push(-1);
    check((await once(worker, "message"))[0], (3 * count) / batch, "sum");
  }, 4096);
}

function batches(batch: number, pushMany: (values: Float64Array) => number): (value: number) => void {
  const data = new Float64Array(batch).fill(3);
  const end = new Float64Array(batch).fill(-1);
  // The capacity is a multiple of the batch, so a batch goes in whole or not at all.
  return (value) => {
    while (pushMany(value < 0 ? end : data) === 0);
  };
}

export function spsc(batch: number): Suite {
  return {
    about: `numbers from one thread to another, ${batch} at a time`,
    figures: RATE,
    contenders: {
      ringstage() {
        const queue = createQueue({ kind: "spsc", codec: f64, messages: CAPACITY });
        const push =
          batch === 1
            ? (value: number) => queue.pushSync(value)
            : batches(batch, (values) => queue.tryPushMany(values));
        return race({ handle: queue.handle }, batch, push);
      },
      "ringbuf.js"() {
        const storage = RingBuffer.getStorageForCapacity(CAPACITY, Float64Array);
        const ring = new RingBuffer(storage, Float64Array);
        return race(
          { storage },
          batch,
          batches(batch, (values) => ring.push(values)),
        );
      },
    },
  };
}
