import type { Arena } from "../memory/arena.js";
import { LONG_BYTES } from "../memory/copy.js";
import { Size } from "../memory/layout.js";
import type { Payload } from "../memory/view.js";
import { blobPages, sizeFor } from "./record.js";

/** A large payload that waits in a blob that this thread owns. Its record takes the blob over, so it is copied once, not twice. */
export class Staged implements Payload {
  readonly length: number;
  readonly transferables: Payload["transferables"];
  readonly paired: Payload["paired"];

  private constructor(
    readonly arena: Arena,
    /** 0 once a record has it. */
    public blob: number,
    payload: Payload,
  ) {
    this.length = payload.length;
    this.transferables = payload.transferables;
    this.paired = payload.paired;
  }

  /** Undefined if it is small, or if it would take room that accepted messages may need. */
  static of(arena: Arena, payload: Payload): Staged | undefined {
    if (payload.length * 4 < LONG_BYTES) return undefined;
    // Only in the first quarter of the blobs.
    const blob = arena.allocateBlob(blobPages(sizeFor(payload.length, arena.envelope)), arena.blobLimit >> 2);
    if (blob === 0) return undefined;
    try {
      payload.copyTo(arena.blobView, blob << Size.BlobPageShift);
    } catch (error) {
      arena.blobs.free(blob);
      throw error;
    }
    return new Staged(arena, blob, payload);
  }

  /** The payload is in its blob already. */
  copyTo(): void {}

  release(): void {
    if (this.blob !== 0) this.arena.blobs.free(this.blob);
    this.blob = 0;
  }
}
