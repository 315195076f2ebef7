import { finished } from "node:stream/promises";
import { type Batch, type Behavior, defineActor, type Ref, type RentedBuffer } from "ringstage";
import { atomics } from "../tap.js";
import { doom } from "./doom.js";
import { Count, count, type Ledger, MAX_MESSAGES } from "./ledger.js";

export interface Crate {
  readonly fill: number;
  readonly buffer: RentedBuffer;
}

export interface PorterArgs {
  readonly ledger: Ledger;
  readonly depot?: Ref<number>;
  readonly locker?: Ref<Crate, Crate>;
}

const RECORDS = 100;

/** Three parts: the "porter" streams raw records to the "depot", and lends buffers to the "locker", which returns them. */
export default defineActor(
  import.meta.url,
  ({ ledger, depot, locker }: PorterArgs, ctx): Behavior<never, unknown> => {
    function inspect(crate: Crate): Crate {
      if (crate.buffer.bytes.some((byte) => byte !== crate.fill)) count(ledger, Count.Corrupt);
      return crate;
    }

    function receiveBatch(batch: Batch<number>): void {
      doom(ledger);
      for (const id of batch) ledger.handledRecords[id] = 1;
    }

    async function carry(): Promise<void> {
      const first = atomics.add(ledger.counts, Count.Records, RECORDS);
      if (first + RECORDS > MAX_MESSAGES) return;
      const ids = Float64Array.from({ length: RECORDS }, (_, i) => first + i);
      await finished((depot as Ref<number>).writable({ raw: true }).end(Buffer.from(ids.buffer)));
      ledger.acceptedRecords.fill(1, first, first + RECORDS);
      for (let fill = 1; fill < 6; fill++) {
        using buffer = await ctx.buffers.rent(fill * 3000);
        buffer.bytes.fill(fill);
        const back = await locker?.ask({ fill, buffer }).catch(() => undefined);
        if (back !== undefined) inspect(back).buffer.release();
      }
    }

    if (ctx.name === "depot") return { receiveBatch };
    return {
      receive(crate: Crate) {
        doom(ledger);
        return ctx.name === "locker" ? inspect(crate) : carry();
      },
    };
  },
);
