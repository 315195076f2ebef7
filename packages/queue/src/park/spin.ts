/*
 * What a thread does between finding no work and going to sleep. It goes by results alone: a spin can pay only while
 * the thread at the other end has a core of its own, and a nap only while that thread is not waiting for this one.
 */
import { now } from "@ringstage/base";

/** A spin has paid if it finds work within about what sleeping and being woken would cost. */
const PAYS_MS = 0.015;
/** It goes on for longer, as the other thread may be waking up. Otherwise each would always find the other asleep. */
const SPIN_MS = 0.25;
const POLLS_PER_CLOCK_READ = 16;
/** A thread spins while it has credit. A spin that pays earns 1, and any other costs this much. */
const MISS = 16;
const MAX_CREDIT = 8 * MISS;
/** At each multiple of this time a thread gets the credit for two misses. Threads share the clock, so they try together. */
const TRIAL_MS = 32;

const NAP_MS = 0.1;
/** A nap is first tried after this many items with no sleep, and each failure doubles that. */
const NAP_AFTER = { least: 256, most: 65_536 };
/** A nap has paid if this many items follow it, at nearly the rate that there was without naps. */
const NAP_PAYS = { items: 32, share: 0.8 };
/** After this many naps, the rate without them is measured again. */
const MAX_NAPS = 128;
/** Two threads at one end of a ring are slower than one. So a thread naps if it loses this many races in this many calls. */
const CROWDED = { races: 8, calls: 64 };
const NEVER = new Int32Array(new SharedArrayBuffer(4));

/**
 * A sender that finds a long ring full naps for this long, on a timer. If it filled each place as it came free, it would
 * be as busy as the consumer, which would pay for waking it each time.
 */
export const ROOM_NAP_MS = 1;

/** Whether no consumer could empty a ring during that nap. */
export function outlastsNap(messages: number, bytes: number): boolean {
  return messages >= (bytes >= 2 << 20 ? 1024 : 8192);
}

export class Spin {
  /** Of the present wait. */
  #polls = 0;
  #beganAt = 0;
  #spunMs = 0;
  #credit = 0;
  #trial = 0;
  #isInterrupted = false;
  /** The items since the last sleep or nap, and when that was. */
  #items = 0;
  #itemsFrom = 0;
  #napAfter = NAP_AFTER.least;
  #naps = 0;
  #rateWithoutNaps = 0;
  #calls = 0;
  #lostBefore = 0;

  /** Call it after each poll that found nothing. False when it is time to sleep. Only a thread that may block naps. */
  again(mayBlock: boolean): boolean {
    if (this.#polls++ === 0) {
      if (this.#begin(mayBlock)) return true;
    } else if (this.#polls % POLLS_PER_CLOCK_READ !== 0) return true;
    else {
      this.#spunMs = now() - this.#beganAt;
      if (this.#spunMs < SPIN_MS) return true;
      this.#credit -= MISS;
    }
    this.#polls = this.#items = this.#naps = 0;
    return false;
  }

  /** Call it after a poll that found something. */
  hit(): void {
    if (this.#polls === 0) return;
    this.#polls = 0;
    this.#credit = this.#spunMs < PAYS_MS ? Math.min(this.#credit + 1, MAX_CREDIT) : this.#credit - MISS;
  }

  /** Call it for each message that this thread takes, or each place that it fills. */
  count(): void {
    if (this.#items++ === 0 && this.#naps === 0) this.#itemsFrom = now();
  }

  /** Call it before each blocking call, with the count of races that this thread has lost at that end. */
  napIfCrowded(lostRaces: number): void {
    const isCrowded = lostRaces - this.#lostBefore >= CROWDED.races;
    if (isCrowded) Atomics.wait(NEVER, 0, 0, NAP_MS);
    else if (++this.#calls < CROWDED.calls) return;
    this.#calls = 0;
    this.#lostBefore = lostRaces;
  }

  /** A timer or some I/O has given this thread work. It has better things to do than spin. */
  interrupt(): void {
    this.#credit = 0;
    this.#isInterrupted = true;
  }

  /** Whether to poll again at the start of a wait. */
  #begin(mayBlock: boolean): boolean {
    const time = now();
    const sinceLastMs = time - this.#beganAt;
    this.#beganAt = time;
    this.#spunMs = 0;
    if (mayBlock && this.#shouldNap(time)) {
      // The other end pays for no wake-up meanwhile, keeps its cache lines, and can have this core.
      Atomics.wait(NEVER, 0, 0, NAP_MS);
      this.#polls = 0;
      return true;
    }
    const trial = Math.floor(time / TRIAL_MS);
    if (trial !== this.#trial && sinceLastMs < SPIN_MS) {
      if (!this.#isInterrupted) this.#credit = Math.max(this.#credit, 2 * MISS);
      this.#trial = trial;
      this.#isInterrupted = false;
    }
    return this.#credit > 0;
  }

  #shouldNap(time: number): boolean {
    const items = this.#items;
    if (this.#naps === 0 && items < this.#napAfter) return false;
    const rate = items / (time - this.#itemsFrom);
    this.#items = 0;
    this.#itemsFrom = time;
    if (this.#naps === 0) this.#rateWithoutNaps = rate;
    else if (items >= NAP_PAYS.items && rate >= this.#rateWithoutNaps * NAP_PAYS.share)
      this.#napAfter = NAP_AFTER.least;
    else {
      this.#napAfter = Math.min(this.#napAfter * 2, NAP_AFTER.most);
      this.#naps = MAX_NAPS;
    }
    this.#naps = this.#naps === MAX_NAPS ? 0 : this.#naps + 1;
    return this.#naps > 0;
  }
}
