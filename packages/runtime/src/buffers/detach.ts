import { type Extension, ValueFormat } from "@ringstage/queue/codec";
import type { Payload } from "@ringstage/queue/memory";
import { Flag, type Shared } from "#mailbox";
import { isBufferToken } from "./rented.js";

/** What an Extension had packed, passed through unread. */
class Packed {
  constructor(readonly data: unknown) {}
}

export type DetachDeps = Shared<"records" | "values" | "shapes" | "pool">;

const UNLIMITED = { bytes: Infinity, remedy: "" };

/**
 * A taken record's message, in a form that can outlive the record: the bytes of its rented buffers are written into it.
 * So no dead letter or spilled message can starve the pool, and each is whole on disk.
 */
export function detach({ records, values, shapes, pool }: DetachDeps, record: number): Payload {
  if (!records.has(record, Flag.HasBuffers)) return records.messageOf(record);
  const inline: Extension = {
    pack: (value) => (value instanceof Packed ? value.data : undefined),
    unpack(data) {
      if (!isBufferToken(data) || data.page === undefined) return new Packed(data);
      const { capacity, length, page } = data;
      return new Packed({ capacity, length, bytes: Buffer.copyBytesFrom(pool.bytes(page, length)) });
    },
  };
  const message = values.decode(records.viewOf(record), records.startOf(record), inline);
  return new ValueFormat(UNLIMITED, shapes).encode(message, inline);
}
