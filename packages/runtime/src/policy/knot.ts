/** A worker whose handlers have made no progress for a while, and what they are waiting for. */
export interface Stall {
  readonly name: string;
  /** The workers that take from the same rings have the same group, and any one of them could end a wait on it. */
  readonly group: string;
  readonly groupSize: number;
  /** Handlers in progress. */
  readonly busy: number;
  /** `handler` tells apart the handlers that wait, as far as is known. */
  readonly waits: readonly { readonly group: string; readonly handler: number }[];
}

type Groups = Map<string, Stall[]>;

/**
 * Finds a deadlock through one of the suspects: a cycle among workers all of whose handlers wait on workers
 * of which the same is true. Returns the cycle, from that suspect round to the worker that waits on it.
 */
export function findKnot(stalls: readonly Stall[], suspects: readonly Stall[]): Stall[] | undefined {
  let stuck = stalls;
  let groups = wholeGroups(stuck);
  for (let before = -1; before !== stuck.length; groups = wholeGroups(stuck)) {
    before = stuck.length;
    stuck = stuck.filter(({ waits, busy }) => {
      return (
        new Set(waits.filter(({ group }) => groups.has(group)).map(({ handler }) => handler)).size >= busy
      );
    });
  }
  // One that merely waits on a deadlock is suffering backpressure, and is not to be failed.
  for (const suspect of suspects) {
    const cycle = groups.has(suspect.group) ? cycleFrom(suspect, groups) : undefined;
    if (cycle !== undefined) return cycle;
  }
  return undefined;
}

function wholeGroups(stuck: readonly Stall[]): Groups {
  const groups: Groups = new Map();
  for (const stall of stuck) groups.set(stall.group, [...(groups.get(stall.group) ?? []), stall]);
  return new Map([...groups].filter(([, members]) => members.length >= members[0].groupSize));
}

function cycleFrom(start: Stall, groups: Groups): Stall[] | undefined {
  const visited = new Set([start]);
  const paths = [[start]];
  for (const path of paths) {
    for (const next of path[path.length - 1].waits.flatMap(({ group }) => groups.get(group) ?? [])) {
      if (next === start) return path;
      if (!visited.has(next)) paths.push([...path, next]);
      visited.add(next);
    }
  }
  return undefined;
}
