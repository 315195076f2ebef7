import { PassThrough } from "node:stream";
import { memorySource } from "ringstage/memory";
import { describe } from "vitest";
import { conforms } from "./conformance.js";

describe("the memory source", () => {
  function open() {
    const source = memorySource();
    return { source: () => source, send: (values) => Promise.all(values.map((value) => source.push(value))) };
  }
  conforms(open, { ordered: true, largest: 1 << 20 });
});

describe.each([
  ["a Readable", (readable) => readable],
  [
    "an async generator",
    async function* (readable) {
      yield* readable;
    },
  ],
])("%s", (_, wrap) => {
  function open() {
    const readable = new PassThrough({ objectMode: true });
    return { source: () => wrap(readable), send: (values) => values.map((value) => readable.write(value)) };
  }
  conforms(open, { ordered: true, largest: 1 << 20, takesBack: false });
});
