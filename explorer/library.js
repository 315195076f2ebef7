/** The folder that has the built packages. */
export const BUILT = new URL("../packages/", import.meta.url);

const FILES = {
  queue: [
    "index",
    "memory/index",
    "memory/layout",
    "memory/arena",
    "park/index",
    "ring/index",
    "ring/record",
    "queue/queue",
    "queue/handle",
    "queue/sleeper",
  ],
  runtime: ["mailbox/consumer", "mailbox/counters", "schedule/loop", "receive/lane-reader"],
};

/** All that the scenarios use, from a folder of built packages. */
export async function loadLibrary(folder) {
  const urls = Object.entries(FILES).flatMap(([name, files]) =>
    files.map((file) => new URL(`${name}/dist/${file}.js`, folder)),
  );
  return Object.assign({}, ...(await Promise.all(urls.map((url) => import(url)))));
}

export function expect(condition, violation) {
  if (!condition) throw new Error(violation);
}

export const smallArena = (lib, rings) =>
  lib.createArena({
    threadSlots: 8,
    rings,
    envelope: 0,
    counters: 2,
    chunkBytes: 1 << 20,
    blobBytes: 1 << 16,
    blobReserve: 0,
  });

/** Makes every job count as quick, so that a searcher does not hand over before one. */
export function quickJobs(lib) {
  Object.defineProperty(lib.JobTimes.prototype, "shouldHandOver", { value: false });
}
