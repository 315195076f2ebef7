// What the simulated sources measure. A point follows from its source and number, so a check needs no copy of it.
import { At, MAGIC, MAY_COALESCE, POINT_BYTES, viewOf } from "./point.js";

export const isCritical = (source: number): boolean => source % 2 === 0;
export const mayCoalesce = (source: number): boolean => source % 5 < 2;

/** A device reports the same value eight times running, and some reports are late. */
export function readings(source: number, from: number, count: number): Buffer {
  const bytes = Buffer.allocUnsafe(count * POINT_BYTES);
  const data = viewOf(bytes);
  const flags = mayCoalesce(source) ? MAY_COALESCE : 0;
  for (let seq = from, at = 0; at < bytes.length; seq++, at += POINT_BYTES) {
    const noise = Math.imul((seq >> 3) + source * 7919, 0x9e3779b1) >>> 20;
    data.setUint16(at + At.Magic, MAGIC, true);
    data.setUint16(at + At.Source, source, true);
    data.setUint32(at + At.Seq, seq, true);
    data.setUint32(at + At.Count, 1, true);
    data.setUint32(at + At.Device, source * 64 + (noise & 63), true);
    data.setUint32(at + At.Metric, noise & 3, true);
    data.setUint32(at + At.Flags, flags, true);
    data.setFloat64(at + At.Time, 1.79e12 + seq - (noise % 7 === 0 ? 900 : 0), true);
    for (let field = 0; field < 4; field++)
      data.setFloat64(at + At.Value + field * 8, noise / 10 + field, true);
  }
  return bytes;
}
