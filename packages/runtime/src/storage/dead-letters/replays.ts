import { setTimeout } from "@ringstage/base";
import type { RecordRef, Records } from "#mailbox";
import type { Archive } from "./archive.js";

const LOOK_EVERY_MS = 25;

export interface Replay {
  readonly id: string;
  /** The thread that first told the message. Its flush must wait for the replay, which is not in its sent log. */
  readonly senderId: number;
  readonly generation: number;
  /** Takes its letter off the disk. */
  readonly erase: () => void;
}

/** Follows each replayed message until it has ended, and only then erases its letter. */
export class Replays {
  readonly #inLanes = new Map<Replay, RecordRef>();
  /** By id, those that wait for their due time. A crash can leave two letters with one id. */
  readonly #delayed = new Map<string, Replay[]>();
  #ended: Replay[] = [];
  #timer: NodeJS.Timeout | undefined;

  /** `catchUp` reads the letters that have been sent, and is false if it could not take them all. */
  constructor(
    readonly records: Records,
    readonly archive: Archive | undefined,
    readonly catchUp: () => boolean,
  ) {}

  /** A replay has no record while its message is delayed. */
  add(replay: Replay, recordRef: RecordRef | undefined): void {
    if (recordRef === undefined) this.#delayed.getOrInsert(replay.id, []).push(replay);
    else this.#inLanes.set(replay, recordRef);
    if (recordRef !== undefined) this.#lookSoon();
  }

  /** A delayed message has joined its lane or, with no RecordRef, become a letter again. */
  noteMove(id: string, recordRef: RecordRef | undefined): void {
    const replay = this.#delayed.get(id)?.shift();
    if (replay === undefined) return;
    if (this.#delayed.get(id)?.length === 0) this.#delayed.delete(id);
    if (recordRef === undefined) this.#ended.push(replay);
    else this.#inLanes.set(replay, recordRef);
    this.#lookSoon();
  }

  /** Whether one of that thread's tells to that actor is in a lane again. */
  hasPending(senderId: number, generation: number): boolean {
    this.look();
    return this.#inLanes.keys().some((each) => each.senderId === senderId && each.generation === generation);
  }

  look(): void {
    for (const [replay, recordRef] of this.#inLanes) {
      if (this.records.isPending(recordRef)) continue;
      this.#inLanes.delete(replay);
      this.#ended.push(replay);
    }
    // A message that failed again has sent its new letter by now. The old one stays until that is on disk.
    if (this.#ended.length > 0 && this.catchUp()) {
      const unsaved = new Set([...(this.archive?.unsaved ?? [])].map(({ head }) => head.id));
      const ended = this.#ended;
      this.#ended = ended.filter(({ id }) => unsaved.has(id));
      for (const { id, erase } of ended) if (!unsaved.has(id)) erase();
    }
    if (this.#inLanes.size + this.#ended.length > 0) this.#lookSoon();
  }

  #lookSoon(): void {
    this.#timer ??= setTimeout(() => {
      this.#timer = undefined;
      this.look();
    }, LOOK_EVERY_MS).unref();
  }
}
