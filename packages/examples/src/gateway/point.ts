import { struct } from "ringstage";

/** 64 bytes, on the wire and on disk. A source numbers its points from 0, and a record stands for `count` of them. */
export const point = struct({
  magic: "u16",
  source: "u16",
  seq: "u32",
  count: "u32",
  device: "u32",
  metric: "u32",
  flags: "u32",
  time: "f64",
  value: "f64",
  latitude: "f64",
  longitude: "f64",
  battery: "f64",
});
export type Point = ReturnType<typeof point.decode>;

/** Offsets, for the code that reads records where they lie. */
export const enum At {
  Magic = 0,
  Source = 2,
  Seq = 4,
  Count = 8,
  Device = 12,
  Metric = 16,
  Flags = 20,
  Time = 24,
  Value = 32,
}

export const POINT_BYTES: number = point.byteLength;
export const MAGIC = 0x5054;
/** A flag: the source lets repeats of a reading be stored as one record. */
export const MAY_COALESCE = 1;
export const SOURCES = 50;

/** A source begins with | MAGIC: u16 | source: u16 | critical: u32 |, and the gateway answers in lines of JSON. */
export const HELLO_BYTES = 8;
export interface Answer {
  /** Send from this number on. */
  resume?: number;
  /** All before this number are stored. */
  stored?: number;
  /** Take one reading in this many. */
  sample?: number;
  error?: string;
}

export function viewOf(bytes: Uint8Array): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
}

/** Merges runs of equal readings in sorted records, in place. Returns the bytes that are left. */
export function coalesce(records: Buffer): number {
  const data = viewOf(records);
  const word = (at: number): number => data.getUint32(at, true);
  let last = 0;
  for (let at = POINT_BYTES; at < records.length; at += POINT_BYTES) {
    const repeats =
      (word(at + At.Flags) & MAY_COALESCE) !== 0 &&
      data.getUint16(at + At.Source) === data.getUint16(last + At.Source) &&
      word(at + At.Seq) === word(last + At.Seq) + word(last + At.Count) &&
      word(at + At.Device) === word(last + At.Device) &&
      word(at + At.Metric) === word(last + At.Metric) &&
      data.getFloat64(at + At.Value, true) === data.getFloat64(last + At.Value, true);
    if (repeats) data.setUint32(last + At.Count, word(last + At.Count) + 1, true);
    else {
      last += POINT_BYTES;
      records.copyWithin(last, at, at + POINT_BYTES);
    }
  }
  return last + POINT_BYTES;
}
