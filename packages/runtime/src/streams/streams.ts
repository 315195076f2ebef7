import { invalidOption, show } from "@ringstage/base";
import { type Source, type StreamOptions, streamSettings } from "#api";
import type { Shared } from "#mailbox";
import type { Workload } from "#policy";
import type { StopDeadline } from "#schedule";
import type { Letter } from "#storage";
import { CachedStream, type StreamDeps } from "./stream.js";

/** A system's running streams. */
export class Streams implements Iterable<CachedStream> {
  /** The streams that a drain stopped with work unfinished, and how many messages each had left. */
  readonly cutShort = new Map<string, number>();
  readonly #bySenderId = new Map<number, CachedStream>();
  #made = 0;

  constructor(
    readonly deps: StreamDeps & Shared<"settings">,
    readonly announce: (name: string, underPressure: boolean) => void,
  ) {}

  [Symbol.iterator](): Iterator<CachedStream> {
    return this.#bySenderId.values();
  }

  get running(): { readonly workload: Workload }[] {
    return [...this].map(CachedStream.workOf);
  }

  create(source: Source<unknown>, options: StreamOptions): CachedStream {
    const settings = streamSettings(options, this.deps.settings.memory.quotaScale);
    if (typeof source?.pull !== "function")
      throw invalidOption(`stream takes a Source or an async iterable, not ${show(source)}`);
    const senderId = -++this.#made;
    const { name = `stream${senderId}` } = options;
    if ([...this].some((other) => other.name === name))
      throw invalidOption(`A stream named ${show(name)} is running; stop it, or choose another name`);
    const stream = new CachedStream(this.deps, name, senderId, source, settings, {
      pressure: (underPressure) => this.announce(name, underPressure),
      stopped: (unfinished) => {
        const { status, log } = this.deps;
        this.#bySenderId.delete(senderId);
        if (unfinished === undefined) return;
        if (status.draining) this.cutShort.set(name, unfinished);
        else log().error({ stream: name, total: unfinished }, "the stop left work unfinished");
      },
    });
    this.#bySenderId.set(senderId, stream);
    return stream;
  }

  noteLetter({ head }: Letter, saved: Promise<boolean> | undefined): void {
    const stream = this.#bySenderId.get(head.origin);
    if (stream !== undefined && head.token !== undefined) CachedStream.noteLetter(stream, head.token, saved);
  }

  stopBy(deadline: StopDeadline): Promise<unknown> {
    return Promise.all([...this].map((stream) => CachedStream.stopBy(stream, deadline)));
  }
}
