/*
 * Segment files, in `segments/` or, when that refuses a write, in `diverted/`. Each is named for its first batch.
 *
 *   batch   | number: u32 | bytes: u32 | CRC-32 of the records: u32 | unused: u32 | records |
 */
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { crc32 } from "node:zlib";

export const PLACES = ["segments", "diverted"] as const;
export type Place = (typeof PLACES)[number];

const HEADER_BYTES = 16;

export function headerFor(number: number, records: Buffer): Buffer {
  return Buffer.from(new Uint32Array([number, records.length, crc32(records), 0]).buffer);
}

export function segmentName(firstBatch: number): string {
  return `${String(firstBatch).padStart(10, "0")}.seg`;
}

/** The whole batches in the files that begin at or after batch `from`, in order. A torn one ends its file. */
export function* readBatches(folder: string, from = 0): Iterable<{ number: number; records: Buffer }> {
  const files = PLACES.flatMap((place) => readdirSync(join(folder, place)).map((name) => ({ place, name })));
  for (const { place, name } of files.sort((a, b) => a.name.localeCompare(b.name))) {
    if (name < segmentName(from)) continue;
    const file = readFileSync(join(folder, place, name));
    for (let at = 0; at + HEADER_BYTES <= file.length;) {
      const records = file.subarray(at + HEADER_BYTES, at + HEADER_BYTES + file.readUInt32LE(at + 4));
      if (records.length === 0 || crc32(records) !== file.readUInt32LE(at + 8)) break;
      yield { number: file.readUInt32LE(at), records };
      at += HEADER_BYTES + records.length;
    }
  }
}
