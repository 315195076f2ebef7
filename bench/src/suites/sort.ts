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
type Sort = (batch: Batch<Point>) => { at(index: number): Point | undefined };

const SORTS: Record<string, Sort> = {
  ringstage: (batch) => batch.sortedBy("time").sortedBy("device"),
  "decode and sort objects": (batch) => [...batch].sort((a, b) => a.device - b.device || a.time - b.time),
};

async function time(sort: Sort): Promise<Figures> {
  const times: number[] = [];
  const receiveBatch = (batch: Batch<Point>): void => {
    const began = performance.now();
    const sorted = sort(batch);
    times.push(performance.now() - began);
    check(batch.length, COUNT, "length");
    for (let i = 1; i < COUNT; i += 97) {
      const [a, b] = [sorted.at(i - 1), sorted.at(i)] as Point[];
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
  about: "sort a batch of 1,000,000 records of 64 bytes by device and time, both random",
  figures: { time: { unit: "ms", more: false } },
  contenders: each(SORTS, time),
};
