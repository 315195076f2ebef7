import { finished } from "node:stream/promises";
import { type Batch, createSystem, defineActor, struct } from "ringstage";
import { check, each, type Figures, type Suite } from "../measure.js";

const COUNT = 1_000_000;
const point = struct({
  device: "u32",
  metric: "u32",
  time: "f64",
  a: "f64",
  b: "f64",
  c: "f64",
  d: "f64",
  e: "f64",
  f: "f64",
});
type Point = ReturnType<typeof point.decode>;
/** Returns the bytes of the batch's records in sorted order, which is what a writer of files needs. */
type Sort = (batch: Batch<Point>) => Uint8Array;

/** The fastest way without `sortedBy`: sort an index by keys in typed arrays, and then gather the records. */
function sortIndex(batch: Batch<Point>): Uint8Array {
  const { buffer, byteOffset, length } = batch.bytes();
  const words = new Uint32Array(buffer, byteOffset, length / 4);
  const floats = new Float64Array(buffer, byteOffset, length / 8);
  const stride = point.byteLength / 4;
  const [devices, times, order] = [new Uint32Array(COUNT), new Float64Array(COUNT), new Uint32Array(COUNT)];
  for (let i = 0; i < COUNT; i++) {
    devices[i] = words[i * stride];
    times[i] = floats[(i * stride) / 2 + 1];
    order[i] = i;
  }
  order.sort((a, b) => devices[a] - devices[b] || times[a] - times[b]);
  const sorted = new Uint32Array(words.length);
  for (let i = 0; i < COUNT; i++)
    for (let word = 0; word < stride; word++) sorted[i * stride + word] = words[order[i] * stride + word];
  return new Uint8Array(sorted.buffer);
}

const SORTS: Record<string, Sort> = {
  ringstage: (batch) => batch.sortedBy("time").sortedBy("device").bytes(),
  "an index in typed arrays": sortIndex,
};

async function time(sort: Sort): Promise<Figures> {
  const times: number[] = [];
  const receiveBatch = (batch: Batch<Point>): void => {
    const began = performance.now();
    const { buffer, byteOffset, length } = sort(batch);
    times.push(performance.now() - began);
    const sorted = Buffer.from(buffer, byteOffset, length);
    check(length, COUNT * point.byteLength, "length");
    for (let i = 1; i < COUNT; i += 97) {
      const [a, b] = [i - 1, i].map((index) => point.decode(sorted, index * point.byteLength));
      check((a.device - b.device || a.time - b.time) <= 0, true, "order");
    }
  };
  const ref = await createSystem().spawn(
    defineActor(import.meta.url, () => ({ receiveBatch })),
    {
      thread: "main",
      codec: point,
      batch: { max: COUNT, maxWaitMs: 60_000 },
      mailbox: { messages: COUNT * 2, bytes: 256 << 20 },
    },
  );
  const bytes = Buffer.alloc(COUNT * point.byteLength);
  for (let i = 0; i < COUNT; i++) {
    const [device, time] = [
      Math.floor(Math.random() * 10_000),
      1.79e12 + Math.floor(Math.random() * 86_400_000),
    ];
    point.encode(
      { device, metric: i % 8, time, a: i / 3, b: 0.5, c: 1.5, d: 2.5, e: 3.5, f: 4.5 },
      bytes,
      i * point.byteLength,
    );
  }
  for (let round = 0; round < 2; round++) {
    await finished(ref.writable({ raw: true }).end(bytes));
    await ref.flush();
  }
  return { time: times[1] };
}

export const sort: Suite = {
  about: "sort a batch of 1,000,000 records of 64 bytes by device and time, both random, into one buffer",
  figures: { time: { unit: "ms", more: false } },
  contenders: each(SORTS, time),
};
