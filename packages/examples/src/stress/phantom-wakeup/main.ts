import { setTimeout } from "node:timers/promises";
import { Worker } from "node:worker_threads";
import { createSystem } from "ringstage";
import { createQueue } from "ringstage/queue";
import { table } from "../../figures.js";
import { type Findings, type Plan, progress, randomFrom } from "../scenario.js";
import consumer from "./consumer.js";
import { NaiveQueue } from "./naive.js";
import producer from "./producer.js";
import { CONSUMERS, createStage, PRODUCERS, SMALL, type Stage, Word } from "./stage.js";

type Subject = "queue" | "actors" | "naive";

/** With no traffic to rescue it, a thread that has not moved for this long was never woken. */
const QUIET_MS = 2500;

/** The small capacity of the full side makes it slow, so it gets fewer of the messages. */
const CONFIGURATIONS: [Subject, Stage["side"], Stage["waiters"], share: number][] = [
  ["queue", "empty", "blocking", 0.25],
  ["queue", "empty", "async", 0.2],
  ["queue", "empty", "mixed", 0.25],
  ["actors", "empty", "async", 0.24],
  ["queue", "full", "blocking", 0.01],
  ["queue", "full", "async", 0.01],
  ["queue", "full", "mixed", 0.01],
  ["actors", "full", "blocking", 0.01],
  ["actors", "full", "async", 0.01],
  ["actors", "full", "mixed", 0.01],
];

/** Starts the threads, and returns what ends them. */
async function start(subject: Subject, stage: Stage): Promise<() => Promise<unknown>> {
  const messages = stage.side === "full" ? SMALL : undefined;
  if (subject === "actors") {
    const system = createSystem();
    const to = await system.spawn(consumer, { args: stage, workers: CONSUMERS, mailbox: { messages } });
    const producers = Array.from({ length: PRODUCERS }, () =>
      system.spawn(producer, { args: { stage, to } }),
    );
    for (const [index, ref] of (await Promise.all(producers)).entries()) await ref.tell(index);
    return () => system.drain({ timeoutMs: QUIET_MS });
  }
  const handle = subject === "naive" ? NaiveQueue.create(stage.messages) : createQueue({ messages }).handle;
  const threads = Array.from({ length: PRODUCERS + CONSUMERS }, (_, index) => {
    return new Worker(new URL("./queue-thread.js", import.meta.url), {
      workerData: { stage, index, handle },
    });
  });
  return () => Promise.all(threads.map((thread) => thread.terminate()));
}

/** False if the sleeping side stands still short of the target. */
async function reaches({ words }: Stage, target: number): Promise<boolean> {
  for (
    let seen = Atomics.load(words, Word.Progress);
    seen < target;
    seen = Atomics.load(words, Word.Progress)
  ) {
    const result = await Atomics.waitAsync(words, Word.Progress, seen, QUIET_MS).value;
    if (result === "timed-out" && Atomics.load(words, Word.Progress) === seen) return false;
  }
  return true;
}

/** Lets the driving side go one burst at a time, with a quiet period after each. It stops at the first loss. */
async function run(
  subject: Subject,
  stage: Stage,
  name: string,
): Promise<{ rounds: number; lost: number; arrived: number }> {
  const { words, side, messages } = stage;
  const random = randomFrom(stage.seed);
  const stop = await start(subject, stage);
  const allow = (moves: number, target: number): void => {
    Atomics.store(words, Word.Target, target);
    Atomics.store(words, Word.Allowed, moves);
    Atomics.notify(words, Word.Allowed);
  };
  const arrived = (): number =>
    words.subarray(Word.Shares, Word.Shares + CONSUMERS).reduce((sum, share) => sum + share);
  while (Atomics.load(words, Word.Ready) < PRODUCERS + CONSUMERS) await setTimeout(5);

  // On the full side the producers run ahead by the capacity, and by what the workers have taken.
  const lead = side === "empty" ? 0 : SMALL + (subject === "actors" ? CONSUMERS : 0);
  const plannedRounds = Math.min(20_000, 300 + messages / 500);
  let rounds = 0;
  let lost = 0;
  for (let moves = 0; moves < messages && lost === 0; rounds++) {
    moves = Math.min(
      messages,
      moves + 1 + random.below(random.oneIn(20) ? (40 * messages) / plannedRounds : 4),
    );
    const target = Math.min(messages, moves + lead);
    words[Word.Rough] = random.below(2);
    allow(moves, target);
    if (!(await reaches(stage, target))) lost++;
    // Long enough, now and then, for every thread to stop spinning and fall asleep.
    if (random.oneIn(4)) await setTimeout(1);
    progress(`${name}: ${moves} of ${messages}`);
  }
  if (lost === 0) allow(2 ** 31 - 1, 2 ** 31 - 1);
  for (
    const end = performance.now() + QUIET_MS;
    lost === 0 && arrived() < messages && performance.now() < end;
  )
    await setTimeout(1);
  await stop();
  return { rounds, lost, arrived: arrived() };
}

export default async function phantomWakeup({ seed, size }: Plan): Promise<Findings> {
  const violations: string[] = [];
  const rows = [];
  let [wakeUps, empty] = [0, 0];
  // A pending waitAsync keeps no process alive.
  const alive = setInterval(() => {}, QUIET_MS);
  for (const [subject, side, waiters, share] of [
    ...CONFIGURATIONS,
    ["naive", "empty", "blocking", 0] as const,
  ]) {
    const name = `${subject}, ${side} side, ${waiters}`;
    const stage = createStage({
      side,
      waiters,
      seed,
      messages: subject === "naive" ? 1_000_000 : Math.ceil(size * share),
    });
    const { rounds, lost, arrived } = await run(subject, stage, name);
    const { words, messages } = stage;
    const shares = [...words.subarray(Word.Shares, Word.Shares + CONSUMERS)].map((count) =>
      Math.round((100 * count) / arrived),
    );
    rows.push([
      name,
      arrived,
      rounds,
      words[Word.WakeUps],
      words[Word.EmptyWakeUps],
      words[Word.Injected],
      words[Word.Timed],
      lost,
      words[Word.Duplicates],
      shares.join(" "),
    ]);
    if (subject === "naive") {
      if (lost === 0) violations.push("the detector did not catch the naive queue");
      continue;
    }
    wakeUps += words[Word.WakeUps];
    empty += words[Word.EmptyWakeUps];
    if (lost > 0 || words[Word.Duplicates] > 0 || arrived !== messages) {
      violations.push(
        `${name}: ${lost} lost wake-ups, ${words[Word.Duplicates]} duplicates, ${arrived} of ${messages} arrived`,
      );
    }
  }
  clearInterval(alive);
  const head = [
    "",
    "messages",
    "bursts",
    "wake-ups",
    "empty",
    "injected",
    "timed",
    "lost",
    "duplicates",
    "shares, %",
  ];
  const notes = [
    `${((100 * empty) / wakeUps).toFixed(1)}% of the ${wakeUps.toLocaleString("en")} wake-ups that the library asked for were empty.`,
    "Injected wake-ups are this scenario's spurious notifies. Timed ones are the blocking waits that ran out.",
    "The naive queue is meant to lose a wake-up, and its run ends at the first.",
  ];
  return {
    report: [table([head, ...rows]), ...notes].join("\n"),
    violations,
  };
}
