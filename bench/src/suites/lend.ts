import { createSystem, lazyActor, type RentedBuffer } from "ringstage";
import { tunedPiscina } from "../callers.js";
import { check, latency, type Suite, workerFile } from "../measure.js";

const MIB = 1 << 20;

async function rented(wipe: boolean): ReturnType<typeof latency> {
  const system = createSystem({ buffers: { wipe } });
  const ref = await system.spawn(lazyActor(workerFile("echo-actor")));
  return latency(async (i) => {
    const buffer = await system.buffers.rent(MIB);
    buffer.bytes[MIB - 1] = i;
    using back = (await ref.ask(buffer)) as RentedBuffer;
    check(back.bytes[MIB - 1], i & 0xff, "reply");
  });
}

export const lend: Suite = {
  about: "1 MiB there and back, one at a time",
  figures: { p50: { unit: "µs", more: false } },
  contenders: {
    "ringstage, rented": () => rented(true),
    "ringstage, rented, not wiped": () => rented(false),
    async "piscina, copied"() {
      const pool = await tunedPiscina("echo");
      const bytes = new Uint8Array(MIB);
      return latency(async (i) =>
        check((await pool.run(bytes.fill(i, MIB - 1)))[MIB - 1], i & 0xff, "reply"),
      );
    },
    async "piscina, transferred"() {
      const pool = await tunedPiscina("echo-move");
      let bytes = new Uint8Array(MIB);
      return latency(async (i) => {
        bytes = await pool.run(bytes.fill(i, MIB - 1), { transferList: [bytes.buffer] as never });
        check(bytes[MIB - 1], i & 0xff, "reply");
      });
    },
  },
};
