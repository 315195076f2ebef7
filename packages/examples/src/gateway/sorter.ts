import { type Batch, defineActor, type Ref, type RentedBuffer } from "ringstage";
import { countAllocation } from "./allocation.js";
import { coalesce, POINT_BYTES, type Point } from "./point.js";
import { marksOf } from "./store.js";

export interface Sorted {
  readonly records: RentedBuffer;
  readonly marks: number[];
}

/** Sorts each batch into a rented buffer, and hands that to the writer. No point becomes an object. */
export default defineActor(
  import.meta.url,
  ({ writer, allocation }: { writer: Ref<Sorted>; allocation: Float64Array }, ctx) => ({
    async receiveBatch(batch: Batch<Point>): Promise<void> {
      using records = await ctx.buffers.rent(batch.length * POINT_BYTES, { wipe: false });
      batch.sortedBy("time").sortedBy("device").bytes(records.bytes);
      if (writer.underPressure) records.length = coalesce(records.bytes);
      await writer.tell({ records, marks: marksOf(records.bytes) });
    },
    stop: countAllocation(allocation),
  }),
);
