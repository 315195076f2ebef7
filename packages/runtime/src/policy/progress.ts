/** The messages of one actor or stream. `finished` only grows. */
export interface Workload {
  readonly finished: number;
  readonly unfinished: number;
}

/** In a longer chain of actors, only a shrinking backlog counts. */
const MAX_DEPTH = 16;

/**
 * Tells whether a stop is getting somewhere. Finishing messages is not enough, since an actor may feed itself for ever.
 *
 * Mail that was there at the start has depth 0, and mail that came while depth d was being finished has depth d + 1.
 * With no cycle, depths stay below the number of actors at work, so finishing any such mail is progress. So is a
 * backlog that is smaller than it has been since the last such progress. Neither can go on for ever.
 */
export class Progress {
  /** For each depth, what `finished` will be once all the mail of that depth has ended. */
  readonly #known = new WeakMap<object, { finished: number; upTo: number[]; atWork: boolean }>();
  #atWork = 0;
  #least = Infinity;
  /** The actors and streams that were in the first sample and have yet to stop. */
  #original: Set<object> | undefined;

  /** Takes a sample, and says whether there has been progress since the last. */
  advanced(sample: ReadonlyMap<object, Workload>): boolean {
    let depth = this.#original === undefined ? -1 : Infinity;
    this.#original ??= new Set(sample.keys());
    for (const subject of this.#original) {
      if (sample.has(subject)) continue;
      // Its stop hook has ended, which is work of depth 0.
      this.#original.delete(subject);
      this.#atWork++;
      depth = 0;
    }
    let backlog = sample.size;
    for (const [subject, { finished, unfinished }] of sample) {
      backlog += unfinished;
      const known = this.#known.get(subject) ?? { finished, upTo: [], atWork: false };
      this.#known.set(subject, known);
      if (finished <= known.finished) continue;
      const reached = known.upTo.findIndex((count) => known.finished < count);
      if (reached >= 0) depth = Math.min(depth, reached);
      if (!known.atWork) this.#atWork++;
      Object.assign(known, { finished, atWork: true });
    }
    const counts = depth < this.#atWork;
    if (!counts && backlog >= this.#least) return false;
    this.#least = backlog;
    for (const [subject, { finished, unfinished }] of counts ? sample : []) {
      const { upTo } = this.#known.get(subject) as { upTo: number[] };
      for (let deeper = depth + 1; deeper < MAX_DEPTH; deeper++) upTo[deeper] = finished + unfinished;
    }
    return true;
  }
}
