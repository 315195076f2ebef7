import { At, POINT_BYTES, viewOf } from "./point.js";
import { mayCoalesce, readings } from "./readings.js";
import { readBatches } from "./segments.js";

/** Throws unless the folder holds just these many points of each source: each once, unchanged, in sorted, numbered batches. */
export function verify(
  folder: string,
  counts: readonly number[],
): { batches: number; points: number; coalesced: number } {
  const seen = counts.map((count) => new Uint8Array(count));
  const totals = { batches: 0, points: 0, coalesced: 0 };
  const expected = counts.map((count, source) => viewOf(readings(source, 0, count)));
  for (const { number, records } of readBatches(folder)) {
    if (number !== totals.batches++)
      throw new Error(`Batch ${number} stands where ${totals.batches - 1} should`);
    const data = viewOf(records);
    const order = (at: number): number =>
      data.getUint32(at + At.Device, true) - data.getUint32(at - POINT_BYTES + At.Device, true) ||
      data.getFloat64(at + At.Time, true) - data.getFloat64(at - POINT_BYTES + At.Time, true);
    for (let at = 0; at < records.length; at += POINT_BYTES) {
      const source = data.getUint16(at + At.Source, true);
      const seq = data.getUint32(at + At.Seq, true);
      const count = data.getUint32(at + At.Count, true);
      const fault = (what: string): Error =>
        new Error(`Point ${seq} of source ${source}, in batch ${number}, ${what}`);
      if (at > 0 && order(at) < 0) throw fault("is out of order");
      if (count > 1 && !mayCoalesce(source)) throw fault("was coalesced unasked");
      for (let i = seq; i < seq + count; i++)
        if (seen[source][i]++ !== 0) throw fault("is stored twice, or was never sent");
      for (let byte = 0; byte < POINT_BYTES; byte += 4) {
        if (
          byte !== At.Count &&
          data.getInt32(at + byte, true) !== expected[source].getInt32(seq * POINT_BYTES + byte, true)
        )
          throw fault("has changed");
      }
      totals.points += count;
      totals.coalesced += count - 1;
    }
  }
  const lost = counts.reduce((sum, count) => sum + count) - totals.points;
  if (lost !== 0) throw new Error(`${lost} acknowledged points are not stored`);
  return totals;
}
