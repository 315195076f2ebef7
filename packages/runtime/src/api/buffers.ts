import type { Wait } from "@ringstage/base";

/**
 * Shared memory with one owner. Send it in a message or a reply, at any depth, and the receiver owns it:
 * no byte is copied, and this handle throws ERR_CLOSED from then on.
 *
 * @example
 * using frame = await system.buffers.rent(1 << 20);
 * frame.length = readSync(fd, frame.space);
 * await encoder.tell({ frame }); // had this rejected, `using` would have given it back
 */
export interface RentedBuffer extends Disposable {
  /** A power of two, from 4 KiB. */
  readonly capacity: number;
  /** How many bytes are valid. At first it is the size that was asked for; set it up to `capacity`. */
  length: number;
  /** A view of the valid bytes. No view can be revoked, so drop it once the buffer is sent or given back. */
  readonly bytes: Buffer;
  /** A view of the whole capacity, to write into: `buffer.length = buffer.space.write(text)`. */
  readonly space: Buffer;
  /** Gives it back. It throws if the buffer was given back or sent before. `using` passes over one that was sent. */
  release(): void;
}

/** Options of `rent`. */
export interface RentOptions extends Wait {
  /** Zero the buffer first, so that nothing of an earlier use can be read. True unless `buffers.wipe` is false. */
  wipe?: boolean;
}

/** The system's one pool of shared buffers, as the application or an actor sees it. */
export interface BufferPool {
  /** Waits while the budget is spent. One thread's waiting calls are served in order. */
  rent(minBytes: number, options?: RentOptions): Promise<RentedBuffer>;
  /** Undefined if it would have to wait. */
  tryRent(minBytes: number, options?: Pick<RentOptions, "wipe">): RentedBuffer | undefined;
  stats(): BufferStats;
}

/** Who holds the pool's buffers. Bytes are counted by capacity. */
export interface BufferStats {
  maxBytes: number;
  bytes: number;
  buffers: number;
  /** Largest first. */
  holders: {
    /** Undefined for the application. */
    actor: string | undefined;
    /** "mail" is a message to that actor, or a reply, which has yet to be read. */
    as: "owner" | "mail";
    buffers: number;
    bytes: number;
  }[];
}
