import { Readable } from "node:stream";
import { finished, pipeline } from "node:stream/promises";
import * as fc from "fast-check";
import { f64, struct } from "ringstage";
import { expect, test } from "vitest";
import { coded, range, stage } from "./stage.js";

const odd = struct({ id: "u32", lane: "u8", value: "f64", wide: "i64" });
const oddOf = (id) => ({ id, lane: id % 3, value: id / 3, wide: BigInt(-id) });

function bytesOf(codec, records) {
  const bytes = Buffer.alloc(records.length * codec.byteLength);
  for (const [i, value] of records.entries()) codec.encode(value, bytes, i * codec.byteLength);
  return bytes;
}

/** An actor whose handler answers through a second one, since a batch has no reply. */
async function reporting(options) {
  const staged = stage();
  const log = await staged.spawn({
    thread: "main",
    receive: (entry, { state }) => (entry === "take" ? state.seen.splice(0) : state.seen.push(entry)),
  });
  const ref = await staged.spawn({ data: log, ...options });
  const reports = async () => {
    await ref.flush();
    return log.ask("take");
  };
  return { ...staged, ref, reports };
}
const forward = (message, { data }) => data.tell(message);

test("a raw stream takes records that are split at any byte, through a mailbox that keeps filling", async () => {
  const { ref, reports } = await reporting({ codec: odd, receive: forward, mailbox: { messages: 4 } });
  const records = range(40).map(oddOf);
  const bytes = bytesOf(odd, records);
  const cuts = fc.array(fc.nat(bytes.length), { maxLength: 60 });
  const property = fc.asyncProperty(cuts, async (at) => {
    const edges = [0, ...at.sort((a, b) => a - b), bytes.length];
    const stream = ref.writable({ raw: true });
    await pipeline(Readable.from(edges.slice(1).map((end, i) => bytes.subarray(edges[i], end))), stream);
    expect([await reports(), stream.accepted]).toEqual([records, 40]);
  });
  await fc.assert(property, { seed: 5, numRuns: 25, examples: [[range(bytes.length)]] });
});

test("raw streams on several threads share a mailbox, each in order and within its quota", async () => {
  const { spawn, gate } = stage();
  const ref = await spawn({
    codec: f64,
    mailbox: { messages: 1000 },
    setup: ({ state }) => Object.assign(state, { next: [0, 0] }),
    receiveBatch: async (batch, { state, gates }) => {
      await gates[0].pass();
      for (const n of batch)
        if (n !== state.next[n % 2]++ * 2 + (n % 2)) throw new Error(`${n} is out of order`);
    },
    batch: { max: 300 },
  });
  const receive = async (parity, { data }) => {
    const numbers = Float64Array.from({ length: 50_000 }, (_, i) => i * 2 + parity);
    await new Promise((resolve) => data.writable({ raw: true }).end(Buffer.from(numbers.buffer), resolve));
    await data.flush();
    return data.stats().done;
  };
  const asks = [0, 1].map(async (parity) => (await spawn({ data: ref, receive })).ask(parity));
  await gate.arrived();
  await expect.poll(() => ref.stats().queued).toBeGreaterThan(500);
  expect(ref.stats().queued).toBeLessThanOrEqual(1000);
  gate.open();
  expect(Math.min(...(await Promise.all(asks)))).toBeGreaterThanOrEqual(50_000);
  expect(ref.stats()).toMatchObject({ accepted: 100_000, done: 100_000 });
});

test("raw records keep their keys and lanes", async () => {
  const options = {
    codec: odd,
    receive: forward,
    workers: 2,
    key: "lane",
    lanes: { by: "lane" },
    mailbox: { messages: 8 },
  };
  const { ref, reports } = await reporting(options);
  await pipeline(Readable.from([bytesOf(odd, range(300).map(oddOf))]), ref.writable({ raw: true }));
  const seen = await reports();
  for (const lane of range(3)) {
    expect(seen.filter((each) => each.lane === lane).map(({ id }) => id)).toEqual(
      range(100).map((i) => i * 3 + lane),
    );
    expect(ref.stats().lanes[lane].done).toBe(100);
  }
});

test("a raw stream that ends inside a record says so, and keeps the whole ones", async () => {
  const { ref, reports } = await reporting({ codec: f64, receive: forward });
  const stream = ref.writable({ raw: true }).end(bytesOf(f64, [1, 2, 3]).subarray(0, 21));
  await expect(finished(stream)).rejects.toEqual(
    coded("ERR_INVALID_MESSAGE", { message: expect.stringContaining("5 bytes into") }),
  );
  expect([await reports(), stream.accepted]).toEqual([[1, 2], 2]);
});

test("a raw stream finishes as soon as its last record is accepted", async () => {
  const { spawn } = stage();
  const ref = await spawn({
    codec: f64,
    thread: "main",
    mailbox: { messages: 10 },
    receive: (_, { gates }) => gates[0].pass(),
  });
  const stream = ref.writable({ raw: true }).end(bytesOf(f64, range(11)));
  await finished(stream);
  expect(stream.accepted).toBe(11);
});

test("a raw stream needs one actor with a codec, and fails once that stops", async () => {
  const { spawn, system } = stage();
  const [plain, fixed] = [await spawn(), await spawn({ codec: f64 })];
  for (const sink of [plain, system.topic([fixed])])
    expect(() => sink.writable({ raw: true })).toThrow(coded("ERR_INVALID_OPTION"));
  expect(() => fixed.writable({ row: true })).toThrow(coded("ERR_INVALID_OPTION"));
  const stream = fixed.writable({ raw: true });
  await fixed.stop();
  await expect(finished(stream.end(bytesOf(f64, [1])))).rejects.toEqual(coded("ERR_CLOSED"));
  expect(stream.accepted).toBe(0);
});

const FIELDS = {
  u8: fc.nat(255),
  i8: fc.integer({ min: -128, max: 127 }),
  u16: fc.nat(65_535),
  i16: fc.integer({ min: -32_768, max: 32_767 }),
  u32: fc.integer({ min: 0, max: 2 ** 32 - 1 }),
  i32: fc.integer(),
  f32: fc.oneof(fc.float(), fc.constantFrom(0, -0, Number.NaN)),
  f64: fc.oneof(fc.double(), fc.constantFrom(0, -0, Number.NaN, Infinity, -Infinity)),
  u64: fc.bigInt({ min: 0n, max: 2n ** 64n - 1n }),
  i64: fc.bigInt({ min: -(2n ** 63n), max: 2n ** 63n - 1n }),
};
const every = struct(Object.fromEntries(Object.keys(FIELDS).map((type) => [type, type])));
const by = (field) => (a, b) =>
  Number.isNaN(a[field]) - Number.isNaN(b[field]) || (a[field] > b[field]) - (a[field] < b[field]);

test.each([
  ["a struct", every, 40],
  ["a struct, in a long batch", every, 5000],
  ["plain objects", undefined, 40],
])("sortedBy agrees with a stable sort of %s, and composes", async (_, codec, count) => {
  const receiveBatch = (batch, { data }) => {
    const sorts = Object.keys(batch.at(0)).map((field) => [...batch.sortedBy(field)]);
    return data.tell([...sorts, [...batch.sortedBy("f64").sortedBy("i8")], [...batch]]);
  };
  const { ref, reports } = await reporting({ codec, receiveBatch, batch: { max: count, maxWaitMs: 60_000 } });
  for (const seed of range(count > 100 ? 1 : 20)) {
    const records = (await fc.sample(fc.record(FIELDS), { seed, numRuns: count })).map((each) => ({
      ...each,
    }));
    for (const each of records) await ref.tell(each);
    const sorts = Object.keys(FIELDS).map((field) => records.toSorted(by(field)));
    expect(await reports()).toEqual([[...sorts, records.toSorted(by("f64")).sort(by("i8")), records]]);
  }
});

test("sortedBy orders strings and dates, puts missing values last, and refuses a mixture", async () => {
  const receiveBatch = (batch, { data }) => data.tell([...batch.sortedBy("key")].map((each) => each?.key));
  const { ref, reports, letters } = await reporting({ receiveBatch, batch: { max: 4, maxWaitMs: 60_000 } });
  const dates = [3, 1, 2].map((ms) => new Date(ms));
  for (const key of ["b", undefined, "", "a", dates[0], null, dates[1], dates[2]]) await ref.tell({ key });
  expect(await reports()).toEqual([
    ["", "a", "b", undefined],
    [dates[1], dates[2], dates[0], null],
  ]);
  for (const key of ["a", 1, "b", 2]) await ref.tell({ key });
  await ref.flush().catch(() => {});
  expect((await letters())[0].error).toEqual(coded("ERR_INVALID_MESSAGE"));
});

test("bytes and idAt follow the sorted order", async () => {
  const receiveBatch = (batch, { data }) => {
    const sorted = batch.sortedBy("wide");
    const into = new Uint8Array(200);
    const codes = [() => sorted.bytes(new Uint8Array(3)), () => batch.sortedBy("nope")].map((wrong) => {
      try {
        return wrong();
      } catch (error) {
        return error.code;
      }
    });
    const same = sorted.idAt(0) === batch.idAt(-1) && sorted.bytes(into.subarray(1)).buffer === into.buffer;
    return data.tell([
      Buffer.from(sorted.bytes()),
      Buffer.from(into.subarray(1, 106)),
      Buffer.from(batch.bytes()),
      same,
      codes,
    ]);
  };
  const { ref, reports } = await reporting({
    codec: odd,
    receiveBatch,
    batch: { max: 5, maxWaitMs: 60_000 },
  });
  const records = range(5).map(oddOf);
  for (const each of records) await ref.tell(each);
  const reversed = bytesOf(odd, records.toReversed());
  expect(await reports()).toEqual([
    [reversed, reversed, bytesOf(odd, records), true, ["ERR_INVALID_OPTION", "ERR_INVALID_OPTION"]],
  ]);
});
