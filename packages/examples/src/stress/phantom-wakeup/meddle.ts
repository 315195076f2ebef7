import type { Wait } from "ringstage";
import { randomFrom, sharedInts } from "../scenario.js";
import { atomics, tap } from "../tap.js";
import { type Stage, Word } from "./stage.js";

export interface Meddler {
  /** Call it for each message that this thread moves. */
  moved(): void;
  /** Makes a call that waits. In a rough round it may first time out or be aborted, and is then made again. */
  insist<T>(call: (wait?: Wait) => T, blocking: boolean): T | Promise<Awaited<T>>;
}

/** Makes this thread stall between steps and notify for no reason, and counts its wake-ups. */
export function meddle({ words, seed, side }: Stage, stream: number, isProducer: boolean): Meddler {
  const random = randomFrom(seed, stream);
  const sleeps = isProducer === (side === "full");
  const nothing = sharedInts(1);
  let bell: [Int32Array, number] | undefined;
  let wokenForNothing = false;
  // Races are at the edges of a burst, so the odds of a stall fall as the burst goes on.
  let round = 0;
  let steps = 0;

  function stall(): void {
    if (words[Word.Allowed] !== round) [round, steps] = [words[Word.Allowed], 0];
    if (!random.oneIn(++steps < 40 ? 20 : 50_000)) return;
    if (bell !== undefined && words[Word.Rough] !== 0) atomics.notify(...bell);
    // Among other places, this lands between a producer's claim and its publish.
    atomics.wait(nothing, 0, 0, random.below(200) / 1000);
  }

  /** The library changes a doorbell before it notifies, and a spurious notify does not. */
  function woken(result: unknown, isUnchanged: boolean): void {
    if (!sleeps || result === "not-equal") return;

    wokenForNothing = result === "ok" && !isUnchanged;
    atomics.add(words, wokenForNothing ? Word.WakeUps : result === "ok" ? Word.Injected : Word.Timed, 1);
  }

  tap((real, name) => (array, index, a, b) => {
    stall();
    if (name === "notify") bell = [array, index];
    if (name !== "wait" && name !== "waitAsync") return real(array, index, a, b);
    if (wokenForNothing) atomics.add(words, Word.EmptyWakeUps, 1);
    wokenForNothing = false;
    // tellSync looks up four times a second, which would hide a lost wake-up.
    const result = real(array, index, a, b !== undefined && b > 100 ? Infinity : b);
    const ended = (how: unknown): void => woken(how, atomics.load(array, index) === a);
    if (name === "wait") ended(result);
    else Promise.resolve((result as { value: unknown }).value).then(ended);
    return result;
  });

  const gaveUp = (error: { code?: unknown; name?: string }): boolean =>
    error.code === "ERR_TIMEOUT" || error.name === "TimeoutError";
  return {
    moved() {
      wokenForNothing = false;
    },
    insist(call, blocking) {
      if (!sleeps || words[Word.Rough] === 0 || steps > 40 || random.oneIn(2)) return call();
      const again = (error: Error): ReturnType<typeof call> => {
        if (!gaveUp(error)) throw error;
        return call();
      };
      if (!blocking) {
        const wait = random.oneIn(2) ? { timeoutMs: 1 } : { signal: AbortSignal.timeout(1) };
        return Promise.resolve(call(wait)).catch(again) as Promise<never>;
      }
      try {
        return call({ timeoutMs: random.below(300) / 1000 });
      } catch (error) {
        return again(error as Error);
      }
    },
  };
}
