import { sharedInts } from "../scenario.js";
import { atomics } from "../tap.js";

export const PRODUCERS = 3;
export const CONSUMERS = 4;
export const SMALL = 8;

export enum Word {
  /** The driving side may make this many moves in all. */
  Allowed = 0,
  Moves = 16,
  /** What the sleeping side has done, and what it must have done before the next round. */
  Progress = 32,
  Target,
  /** Set in the rounds that have timeouts, aborts and spurious notifies. */
  Rough = 48,
  NextMessage = 64,
  /** Wake-ups that the library asked for, and those after which the thread slept again with nothing done. */
  WakeUps = 80,
  EmptyWakeUps,
  /** Wake-ups by a spurious notify of ours, and by a timeout. */
  Injected,
  Timed,
  Duplicates,
  Ready,
  Shares = 96,
  Length = 112,
}

/** One configuration's shared state. The side that is not under test drives, and is let go a burst at a time. */
export interface Stage {
  readonly side: "empty" | "full";
  readonly waiters: "blocking" | "async" | "mixed";
  readonly seed: number;
  readonly messages: number;
  readonly words: Int32Array;
  /** A bit for each message that has arrived. */
  readonly seen: Int32Array;
}

export function createStage(settings: Omit<Stage, "words" | "seen">): Stage {
  return { ...settings, words: sharedInts(Word.Length), seen: sharedInts(Math.ceil(settings.messages / 32)) };
}

export function awaitTurn({ words }: Stage): void {
  const move = atomics.add(words, Word.Moves, 1);
  for (
    let allowed = atomics.load(words, Word.Allowed);
    move >= allowed;
    allowed = atomics.load(words, Word.Allowed)
  ) {
    atomics.wait(words, Word.Allowed, allowed);
  }
}

export function advance({ words }: Stage): void {
  if (atomics.add(words, Word.Progress, 1) + 1 >= atomics.load(words, Word.Target))
    atomics.notify(words, Word.Progress);
}

export function arrive(stage: Stage, consumer: number, message: number): void {
  const { words, seen } = stage;
  if ((atomics.or(seen, message >> 5, 1 << message) & (1 << message)) !== 0)
    atomics.add(words, Word.Duplicates, 1);
  atomics.add(words, Word.Shares + consumer, 1);
  if (stage.side === "empty") advance(stage);
}

export function blocks({ waiters }: Stage, index: number): boolean {
  return waiters === "blocking" || (waiters === "mixed" && index % 2 === 0);
}
