import { deepStrictEqual } from "node:assert";
import { execFileSync } from "node:child_process";
import { createSecretKey } from "node:crypto";
import { createQueue, f64, i32, RingstageError, struct } from "@ringstage/queue";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";

const queue = createQueue({ bytes: 64 << 20 });
const coded = (code) => expect.objectContaining({ code });

function copy(value) {
  queue.pushSync(value);
  return queue.popSync();
}

/** Often enough to go through inline keys, the shape table and a compiled literal. */
function expectClone(value, times = 210) {
  for (let i = 0; i < times; i++) deepStrictEqual(copy(value), structuredClone(value));
}

describe("a copy equals what structuredClone gives", () => {
  const text = fc.oneof(
    fc.string({ unit: "binary", size: "medium" }),
    fc.string({ unit: fc.nat(0xffff).map((code) => String.fromCharCode(code)) }),
    fc.string({ size: "large" }),
  );
  const anything = fc.anything({
    key: fc.oneof(text, fc.constantFrom("__proto__", "constructor", "0", "a", "b")),
    values: [
      text,
      fc.double(),
      fc.integer(),
      fc.boolean(),
      fc.constant(null),
      fc.constant(undefined),
      fc.date({ noInvalidDate: true }),
    ],
    withBigInt: true,
    withBoxedValues: true,
    withMap: true,
    withSet: true,
    withNullPrototype: true,
    withSparseArray: true,
    withTypedArray: true,
  });

  test("for any value", () => {
    fc.assert(
      fc.property(anything, (value) => expectClone(value, 4)),
      { seed: 2, numRuns: 1500 },
    );
  });

  const hiding = (array, index) => Object.defineProperty(array, index, { enumerable: false });
  const numbers = (length) => Array.from({ length }, (_, i) => i);
  const builtIns = () => [
    new Map([[1, 2]]),
    new Set([1]),
    new Date(5),
    /a/g,
    Object(1),
    new ArrayBuffer(2, { maxByteLength: 4 }),
    new DataView(new ArrayBuffer(4), 1),
  ];

  test("for built-ins whose prototype has been changed", () => {
    for (const prototype of [null, Object.prototype, {}])
      for (const value of builtIns()) expectClone([Object.setPrototypeOf(value, prototype), {}], 2);
    expectClone(Object.setPrototypeOf(new Int16Array([1, 2]), null), 2);
  });

  test("for built-ins whose getters lie", () => {
    const lies = {
      source: "z",
      flags: "i",
      length: 1,
      byteLength: 1,
      byteOffset: 0,
      size: 1e9,
      resizable: false,
    };
    const descriptors = Object.fromEntries(Object.entries(lies).map(([key, value]) => [key, { value }]));
    for (const value of [...builtIns(), new Uint8Array(new ArrayBuffer(8), 2)])
      expectClone(Object.defineProperties(value, descriptors), 2);
  });

  test("for arrays with hidden elements, holes or names, at each length that has its own path", () => {
    for (const length of [3, 100]) expectClone(Object.assign(hiding(numbers(length), 1), { x: -1 }), 2);
    for (const length of [3, 100, 70_000]) {
      expectClone(Object.assign(numbers(length).fill(undefined, 1, 2), { x: 9 }), 1);
      expectClone(Object.assign(new Array(length).fill(1, 1), { x: 9 }), 1);
      expectClone(new Array(length).fill(1, length - 1), 1);
    }
    expect(() => copy(hiding(numbers(70_000), 1))).toThrow(coded("ERR_UNCLONEABLE"));
  });

  test("for a view that its buffer has left, which is refused", () => {
    const store = new ArrayBuffer(64, { maxByteLength: 64 });
    const views = [new Int16Array(store, 32, 4), new DataView(store, 32, 4), Buffer.from(store, 32, 4)];
    store.resize(16);
    for (const view of views) expect(() => copy(view)).toThrow(coded("ERR_UNCLONEABLE"));
  });

  test("for text of every short length and both widths, at either alignment", () => {
    for (const letters of ["aé\0z", "a東\ud800z"]) {
      const texts = Array.from({ length: 42 }, (_, length) => "".padEnd(length, letters));
      for (const text of texts) expectClone([text, text, 0.5, text, -0.25], 1);
    }
  });

  test("for any graph, with the same sharing", () => {
    const makers = [() => ({}), () => [], () => new Map(), () => new Set(), () => new Error("e")];
    const edges = fc.array(fc.tuple(fc.nat(59), fc.nat(59)), { maxLength: 150, size: "max" });
    const children = (node) =>
      node instanceof Map || node instanceof Set ? [...node.values()] : Object.values(node);
    const walk = (root) => {
      const order = new Set([root]);
      for (const node of order) for (const child of children(node)) order.add(child);
      return [...order].map((node) => children(node).map((child) => [...order].indexOf(child)));
    };
    const keepsShape = (links) => {
      const nodes = Array.from({ length: 60 }, (_, i) => makers[i % 5]());
      for (const [i, [from, to]] of links.entries()) {
        const node = nodes[from];
        if (node instanceof Map) node.set(i, nodes[to]);
        else if (node instanceof Set) node.add(nodes[to]);
        else node[Array.isArray(node) ? node.length : `k${i}`] = nodes[to];
      }
      expect(walk(copy(nodes))).toEqual(walk(nodes));
    };
    fc.assert(fc.property(edges, keepsShape), { seed: 3, numRuns: 60 });
  });

  const buffer = new ArrayBuffer(64);
  class Point {
    x = 1;
    get y() {
      return 2;
    }
  }
  test.each(
    Object.entries({
      numbers: [-0, Number.NaN, 2 ** 23, 2 ** 23 - 1, -(2 ** 23), -(2 ** 23) - 1, 2 ** 53, -(2n ** 200n), 0n],
      "lone surrogates and a BOM": ["\ud800", "a\udc00".repeat(400), "\ufeffx", "ÿ".repeat(33), "\0"],
      "strings of each short length": Array.from({ length: 70 }, (_, n) => ["é".repeat(n), "界".repeat(n)]),
      "a __proto__ key": JSON.parse('{"__proto__":{"polluted":true},"toString":1}'),
      "keys that look like code": { '": process.exit(), "': 1, "\u2028\\": 2, "": 3 },
      "an array with named properties": Object.assign([1, 2], { note: "x" }),
      "a hole and a named property": Object.assign(new Array(12).fill(1, 1), { note: "x" }),
      "a class instance": new Point(),
      "a getter": {
        get a() {
          return [1];
        },
      },
      "a RegExp": /a.b/giu,
      views: [new DataView(buffer, 3, 5), new Uint16Array(buffer, 8, 4), buffer],
      "a dictionary": Object.fromEntries(Array.from({ length: 400 }, (_, i) => [`key ${i}`, { i }])),
    }),
  )("for %s", (_, value) => expectClone(value));

  test("for views that share a buffer, an invalid date and a resizable buffer", () => {
    const [a, b, date, resizable] = copy([
      new Uint8Array(buffer),
      new Int32Array(buffer, 8),
      new Date(Number.NaN),
      new ArrayBuffer(4, { maxByteLength: 9 }),
    ]);
    expect([a.buffer === b.buffer, b.byteOffset, date.getTime(), resizable.maxByteLength]).toEqual([
      true,
      8,
      Number.NaN,
      9,
    ]);
  });

  test("for long text and bytes among other values", () => {
    expectClone(
      {
        a: 1,
        text: "é".repeat(2 ** 24 + 1),
        b: [new Uint8Array(100_001).fill(7), "界".repeat(70_001)],
        c: { d: 2 },
      },
      1,
    );
  });

  test("once the shape table is full", () => {
    const own = createQueue();
    for (let i = 0; i < 36_000; i++) {
      const value = { [`k${i >> 2}`]: i };
      own.pushSync(value);
      deepStrictEqual(own.popSync(), value);
    }
  });

  test("in a process that forbids generated code", () => {
    const script = `import { createQueue } from "@ringstage/queue";
      const queue = createQueue();
      let sum = 0;
      for (let n = 0; n < 1000; n++) { queue.pushSync({ n }); sum += queue.popSync().n; }
      process.stdout.write(String(sum));`;
    const flags = ["--disallow-code-generation-from-strings", "--input-type=module", "-e", script];
    expect(execFileSync(process.execPath, flags, { encoding: "utf8", cwd: import.meta.dirname })).toBe(
      "499500",
    );
  });
});

describe("beyond structuredClone", () => {
  test("a Buffer stays a Buffer, without the rest of its pool", () => {
    const [small, large] = copy([Buffer.from("hello"), Buffer.alloc(100_000, 1)]);
    expect([Buffer.isBuffer(small), small.toString(), large.equals(Buffer.alloc(100_000, 1))]).toEqual([
      true,
      "hello",
      true,
    ]);
  });

  test("an Error keeps its name, code, stack, cause and those own fields that can be copied", () => {
    class HttpError extends Error {
      name = "HttpError";
      status = 503;
      socket = { nested: [{}, "x".repeat(600)], close() {} };
      after = { fine: true };
    }
    const original = Object.assign(new HttpError("busy", { cause: new TypeError("inner") }), {
      code: "E_BUSY",
    });
    const { error } = copy({ error: original });
    expect(error).toBeInstanceOf(Error);
    expect({ ...error }).toEqual({ name: "HttpError", status: 503, after: { fine: true }, code: "E_BUSY" });
    expect([error.message, error.stack]).toEqual(["busy", original.stack]);
    expect(error.cause).toBeInstanceOf(TypeError);
    expect(copy(new RingstageError("ERR_CLOSED", "x"))).toBeInstanceOf(RingstageError);
    expect(copy(new DOMException("stop", "AbortError"))).toMatchObject({
      name: "AbortError",
      message: "stop",
      code: 20,
    });
  });

  test("a getter may itself push", () => {
    queue.pushSync({
      a: "outer",
      get b() {
        return queue.tryPush({ inner: 1 });
      },
    });
    expect([queue.popSync(), queue.popSync()]).toEqual([{ inner: 1 }, { a: "outer", b: "ok" }]);
  });

  const deep = (depth) => JSON.parse(`${"[".repeat(depth)}${"]".repeat(depth)}`);
  test.each([
    (inner) => [inner],
    (inner) => ({ inner }),
    (inner, i) => ({ [`k${i}`]: inner }),
    (inner) => new Map([[0, inner]]),
    (cause) => new Error("", { cause }),
  ])("%s is copied to the stated depth", (wrap) => {
    let value = "core";
    for (let i = 0; i < 1000; i++) value = wrap(value, i);
    value = copy(value);
    for (let i = 0; i < 1000; i++) value = value.cause ?? value.get?.(0) ?? Object.values(value)[0];
    expect(value).toBe("core");
  });

  test("a very sparse array takes no room", () => {
    const sparse = copy(Object.assign([], { [2 ** 32 - 2]: 1 }));
    expect([sparse.length, Object.entries(sparse)]).toEqual([2 ** 32 - 1, [["4294967294", 1]]]);
  });

  test.each([4000, 0])("a buffer that a getter resizes to %i fails that push alone", (size) => {
    const buffer = new ArrayBuffer(1000, { maxByteLength: 4000 });
    expect(() =>
      queue.tryPush({
        buffer,
        get later() {
          return buffer.resize(size);
        },
      }),
    ).toThrow(coded("ERR_UNCLONEABLE"));
    expect(copy("next")).toBe("next");
  });

  const { port1 } = new MessageChannel();
  port1.close();
  test.each(
    Object.entries({
      function: () => {},
      symbol: Symbol("s"),
      promise: Promise.resolve(),
      "weak map": new WeakMap(),
      proxy: new Proxy({}, {}),
      "shared buffer": new SharedArrayBuffer(8),
      "view of a shared buffer": Buffer.from(new SharedArrayBuffer(8)),
      port: port1,
      blob: new Blob(["x"]),
      key: createSecretKey("k", "utf8"),
      "throwing getter": {
        get a() {
          throw new Error("no");
        },
      },
      "cause that is a function": new Error("x", { cause() {} }),
      "nest too deep": deep(3000),
    }).map(([name, value]) => [name, { value }]),
  )("a %s is refused", (_, holder) => {
    expect(() => queue.tryPush(holder)).toThrow(coded("ERR_UNCLONEABLE"));
    expect([queue.size, copy({ ok: [1] })]).toEqual([0, { ok: [1] }]);
  });
});

describe("fixed codecs", () => {
  test("are little-endian and packed", () => {
    const codec = struct({ a: "u8", b: "u16", c: "i64" });
    const bytes = new Uint8Array(13);
    codec.encode({ a: 1, b: 0x0302, c: -2n }, bytes, 2);
    expect([codec.byteLength, ...bytes]).toEqual([11, 0, 0, 1, 2, 3, 254, 255, 255, 255, 255, 255, 255, 255]);
    expect(codec.decode(bytes, 2)).toEqual({ a: 1, b: 0x0302, c: -2n });
    expect(() => codec.decode(bytes.subarray(0, 12), 2)).toThrow(coded("ERR_INVALID_OPTION"));
  });

  test.each([
    ["u8", [0, 255], [-1, 256, 0.5, "1", undefined]],
    ["i8", [-128, 127], [-129, 128]],
    ["u16", [0, 65_535], [-1, 65_536]],
    ["i16", [-32_768, 32_767], [-32_769, 32_768]],
    ["u32", [0, 2 ** 32 - 1], [-1, 2 ** 32]],
    ["i32", [-(2 ** 31), 2 ** 31 - 1], [2 ** 31, Number.NaN]],
    ["f32", [0.5, Number.NaN, -Infinity], [1e39, 1n]],
    ["f64", [-0, Number.NaN, Number.MAX_VALUE], [1n, null]],
    ["u64", [0n, 2n ** 64n - 1n], [-1n, 2n ** 64n, 1]],
    ["i64", [-(2n ** 63n), 2n ** 63n - 1n], [2n ** 63n]],
  ] as const)("%s takes its range and no more", (field, good, bad) => {
    const records = createQueue({ codec: struct({ value: field }) });
    for (const value of bad) expect(() => records.tryPush({ value })).toThrow(coded("ERR_INVALID_MESSAGE"));
    for (const value of good) expect(records.tryPush({ value }) && records.tryPop()).toEqual({ value });
  });

  test("no message shows through in another, nor hides how many were popped", () => {
    const decode = (from) => (from[0] === 33 ? undefined.text : from.toString().replaceAll("\0", ""));
    const words = createQueue({ codec: { byteLength: 8, encode: (text, into) => into.write(text), decode } });
    words.tryPushMany(["password", "hi", "!", "end"]);
    const into = new Array(4);
    expect([words.tryPopMany(into), into[0], into[1]]).toEqual([2, "password", "hi"]);
    expect(() => words.tryPop()).toThrow(TypeError);
    expect(words.tryPop()).toBe("end");

    const pairs = createQueue({ codec: struct({ a: "u8", b: "u8" }) });
    pairs.tryPush({
      a: 1,
      get b() {
        return pairs.tryPush({ a: 3, b: 4 }) && 2;
      },
    });
    expect([pairs.tryPop(), pairs.tryPop()]).toEqual([
      { a: 3, b: 4 },
      { a: 1, b: 2 },
    ]);
  });

  test("f64 and i32 check their one value", () => {
    expect(() => createQueue({ codec: f64 }).tryPush("1")).toThrow(coded("ERR_INVALID_MESSAGE"));
    expect(() => createQueue({ codec: i32 }).tryPush(1.5)).toThrow(coded("ERR_INVALID_MESSAGE"));
  });
});

describe("no part of a message is walked again and again", () => {
  test("in a chain of errors that each have a field which cannot be copied", () => {
    let reads = 0;
    let error = new Error("first", {
      cause: {
        get probe() {
          return ++reads && 1;
        },
      },
    });
    for (let i = 0; i < 16; i++)
      error = Object.defineProperty(
        Object.assign(new Error("next"), { context: { last: error, retry() {} } }),
        "cause",
        { value: error },
      );
    let copied = copy(error);
    for (let i = 0; i < 16; i++) copied = copied.cause;
    expect([copied.cause, reads <= 17]).toEqual([{ probe: 1 }, true]);
  });

  test("among instances of a class with a tag, which point at their parent", () => {
    let reads = 0;
    class Leaf {
      get [Symbol.toStringTag]() {
        return "Leaf";
      }
    }
    const parent = {
      get probe() {
        return ++reads && 1;
      },
    };
    parent.leaves = Array.from({ length: 100 }, () => Object.assign(new Leaf(), { parent }));
    expect([copy(parent).leaves.length, reads]).toEqual([100, 2]);
  });
});

test("a look-alike does not vouch for a built-in class", () => {
  expect(() => copy([Object.create(WeakMap.prototype), new WeakMap()])).toThrow(coded("ERR_UNCLONEABLE"));
});

test("an error's `errors` is left out if it cannot be copied, among many objects too", () => {
  const shared = { n: 1 };
  const errors = Array.from({ length: 50 }, () =>
    Object.assign(new Error("bad"), { errors: { shared, check() {} }, shared }),
  );
  const copies = copy(errors);
  expect(copies.map((error) => ["errors" in error, error.shared === copies[0].shared])).toEqual(
    errors.map(() => [false, true]),
  );
});
