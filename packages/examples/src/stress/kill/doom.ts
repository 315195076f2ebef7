import { threadId } from "node:worker_threads";
import { randomFrom } from "../scenario.js";
import { atomics, tap } from "../tap.js";
import { Count, count, type Ledger } from "./ledger.js";

let doomed = false;

/** A hash of the two frames that called Atomics. */
function place(): number {
  const frames = (new Error().stack as string).split("\n").slice(3, 5).join();
  let hash = 0;
  for (let i = 0; i < frames.length; i++) hash = (Math.imul(hash, 31) + frames.charCodeAt(i)) | 0;
  return hash;
}

/**
 * Makes this thread die just before or just after an atomic operation. Random deaths would all fall on the
 * busiest steps, so it prefers a place that has had few, and settles for any only after a while.
 */
export function doom(ledger: Ledger): void {
  if (doomed) return;
  doomed = true;
  Error.stackTraceLimit = 4;
  const { counts, places } = ledger;
  const random = randomFrom(ledger.seed, threadId);
  const quota = 1 + (counts[Count.Injected] >> 9);
  let grace = random.oneIn(3) ? 0 : random.below(30_000);
  let patience = 1000 + random.below(4000);
  tap((real) => (words, index, a, b) => {
    if (grace-- > 0 || counts[Count.Injected] >= counts[Count.Wanted]) return real(words, index, a, b);
    const after = random.below(2);
    const slot = ((place() << 1) | after) & (places.length - 1);
    if (patience-- > 0 && places[slot] >= quota) return real(words, index, a, b);
    atomics.add(places, slot, 1);
    count(ledger, Count.Injected);
    if (after && real !== atomics.wait) real(words, index, a, b);
    return process.exit(9);
  });
}
