/** The most requests that a connector has in flight for one call. */
const MAX_REQUESTS = 16;

/** Calls `request` with each group of `size` items, a few at a time, and joins what the calls return. */
export async function inGroups<T, R>(
  items: readonly T[],
  size: number,
  request: (group: T[]) => Promise<R[]>,
): Promise<R[]> {
  const results: R[][] = [];
  let next = 0;
  async function work(): Promise<void> {
    while (next * size < items.length) {
      const index = next++;
      results[index] = await request(items.slice(index * size, (index + 1) * size));
    }
  }
  await Promise.all(Array.from({ length: MAX_REQUESTS }, work));
  return results.flat();
}

/** For a service that gives `size` messages at most: it asks for more at once for as long as every reply comes full. */
export function widening<T>(
  size: number,
  receive: (count: number, signal: AbortSignal, alone: boolean) => Promise<T[]>,
): (max: number, signal: AbortSignal) => Promise<T[]> {
  let width = 1;
  return async (max, signal) => {
    if (signal.aborted) return [];
    const wanted = Math.min(max, width * size);
    const counts = Array.from({ length: Math.ceil(wanted / size) }, (_, i) =>
      Math.min(size, wanted - i * size),
    );
    const replies = await Promise.allSettled(
      counts.map((count) => receive(count, signal, counts.length === 1)),
    );
    const messages = replies.flatMap((reply) => (reply.status === "fulfilled" ? reply.value : []));
    if (messages.length === wanted) width = Math.min(width * 2, MAX_REQUESTS);
    else width = Math.max(1, Math.floor(messages.length / size));
    // Messages that did come are hidden from everyone else, so one failure must not lose them.
    const failure = replies.find((reply) => reply.status === "rejected");
    if (messages.length === 0 && failure !== undefined) throw failure.reason;
    return messages;
  };
}
