import { type Extension, ValueFormat } from "@ringstage/queue/codec";
import type { Payload } from "@ringstage/queue/memory";
import { payloadStart, payloadView } from "@ringstage/queue/ring";
import { Flag, hasFlag, messageOf } from "../mailbox/envelope.js";
import type { Site } from "../mailbox/site.js";
import { isBufferToken } from "./rented.js";

/** What an Extension had packed, passed through unread. */
class Packed {
  constructor(readonly data: unknown) {}
}

const UNLIMITED = { bytes: Infinity, remedy: "" };

/**
 * A held record's message, fit to outlive the record: the bytes of its rented buffers are written into it.
 * So no dead letter or spilled message can starve the pool, and each is whole on disk.
 */
export function detach({ arena, values, shapes, pool }: Site, record: number): Payload {
  if (!hasFlag(arena, record, Flag.Laden)) return messageOf(arena, record);
  const inline: Extension = {
    pack: (value) => (value instanceof Packed ? value.data : undefined),
    unpack(data) {
      if (!isBufferToken(data) || data.page === undefined) return new Packed(data);
      const { capacity, length, page } = data;
      return new Packed({ capacity, length, bytes: Buffer.copyBytesFrom(pool.bytes(page, length)) });
    },
  };
  const message = values.decode(payloadView(arena, record), payloadStart(arena, record), inline);
  return new ValueFormat(UNLIMITED, shapes).encode(message, inline);
}
