import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import type { Worker } from "node:worker_threads";
import { createSystem, type DeadLetter, type Stats } from "ringstage";
import { table } from "../../figures.js";
import { type Findings, type Plan, progress, randomFrom } from "../scenario.js";
import { auditFreight, spawnFreight } from "./freight.js";
import {
  Count,
  count,
  createLedger,
  isIntact,
  type Ledger,
  MAX_MESSAGES,
  type Message,
  messageFor,
  Sent,
  SINKS,
} from "./ledger.js";
import sink from "./sink.js";

import sourceActor, { ASKED } from "./source.js";

/** Each system takes this many kills, the last of them while it drains. */
const KILLS_PER_SYSTEM = 100;

interface Totals {
  injected: number;
  terminated: number;
  messages: number;
  letters: number;
}

export default async function kill({ seed, size }: Plan): Promise<Findings> {
  const violations: string[] = [];
  const totals: Totals = { injected: 0, terminated: 0, messages: 0, letters: 0 };
  const { places } = createLedger(seed);
  for (let round = 0; totals.injected + totals.terminated < size && violations.length === 0; round++) {
    const ledger = { ...createLedger(seed + round), places };
    ledger.counts[Count.Injected] = totals.injected;
    await batter(
      ledger,
      Math.min(KILLS_PER_SYSTEM, size + 10 - totals.injected - totals.terminated),
      totals,
      violations,
    );
    progress(`${totals.injected + totals.terminated} of ${size} kills`);
  }
  const report = table([
    ["deaths injected at an atomic operation", totals.injected],
    ["  distinct places, before or after one", places.filter((deaths) => deaths > 0).length],
    ["terminations at a random instant", totals.terminated],
    ["messages sent", totals.messages],
    ["dead letters", totals.letters],
  ]);
  return { report, violations };
}

async function batter(ledger: Ledger, kills: number, totals: Totals, violations: string[]): Promise<void> {
  const random = randomFrom(ledger.seed);
  const threads = new Set<Worker>();
  const track = (worker: Worker): void => {
    worker.once("exit", () => threads.delete(worker));
    // Most are given time to get to work first.
    setTimeout(random.oneIn(10) ? 0 : 300).then(() => worker.threadId > 0 && threads.add(worker));
  };
  process.on("worker", track);
  const dataDir = mkdtempSync(join(tmpdir(), "ringstage-kill-"));
  const system = createSystem({ log: false, dataDir, buffers: { maxBytes: 64 * 1024 } });
  const options = {
    restart: { max: Infinity, withinMs: 1 },
    retry: { attempts: 3, minMs: 0, maxMs: 1 },
    mailbox: { messages: 64 },
  };
  const [plain, ...others] = await Promise.all([
    system.spawn(sink, {
      ...options,
      name: "plain",
      args: ledger,
      workers: 2,
      thread: "shared",
      retry: { attempts: 1 },
    }),
    system.spawn(sink, {
      ...options,
      name: "keyed",
      args: ledger,
      workers: 2,
      thread: "shared",
      key: "key",
      concurrency: 4,
    }),
    system.spawn(sink, {
      ...options,
      name: "lossy",
      args: ledger,
      mailbox: { messages: 4, overflow: "drop-oldest" },
    }),
    system.spawn(sink, {
      ...options,
      name: "batched",
      args: ledger,
      thread: "shared",
      key: "key",
      lanes: { by: "key", weights: {}, max: 4 },
      batch: { max: 5 },
      mailbox: { messages: 8, overflow: "spill" },
    }),
  ]);
  const topic = system.topic([plain, ...others]);
  const sender = await system.spawn(sourceActor, {
    ...options,
    args: { ledger, topic, plain },
    mailbox: { messages: 2 },
  });

  const porter = await spawnFreight(system, ledger, options);

  const end = totals.injected + totals.terminated + kills;
  const left = (): number => end - ledger.counts[Count.Injected] - totals.terminated;
  const asks: Promise<unknown>[] = [];
  let drained: ReturnType<typeof system.drain> | undefined;
  let over = false;
  ledger.counts[Count.Wanted] = 2 ** 30;
  while (!over) {
    await setTimeout(random.below(20));
    if (left() <= 0) ledger.counts[Count.Wanted] = 0;
    else if (threads.size > 0 && random.oneIn(25)) {
      const victim = random.pick([...threads]);
      // A thread that died by itself in the meantime exits with another code.
      victim.terminate().then((code) => code === 1 && totals.terminated++);
      threads.delete(victim);
    }
    if (drained !== undefined) continue;
    sender.tryTell(200);
    porter.tryTell(null);
    if (ledger.counts[Count.Messages] < MAX_MESSAGES - 100)
      asks.push(ask(ledger, plain.ask.bind(plain), violations));
    if (left() <= 6) drained = system.drain({ timeoutMs: 60_000 }).finally(() => (over = true));
  }
  const { actors } = await (drained as NonNullable<typeof drained>);
  await Promise.all(asks);
  process.off("worker", track);

  const letters: DeadLetter[] = [];
  for await (const letter of system.deadLetters) letters.push(letter);
  rmSync(dataDir, { recursive: true });
  violations.push(...audit(ledger, actors, letters), ...auditFreight(system, ledger, actors.depot, letters));
  totals.injected = ledger.counts[Count.Injected];
  totals.messages += ledger.counts[Count.Messages];
  totals.letters += letters.length;
}

/** The main thread never dies, so each of its asks must be answered, and truthfully. */
async function ask(
  ledger: Ledger,
  call: (message: Message) => Promise<Message>,
  violations: string[],
): Promise<void> {
  const id = count(ledger, Count.Messages);
  ledger.sent[id] = Sent.Begun | ASKED;
  try {
    const reply = await call(messageFor(id));
    if (reply.id !== id || !isIntact(reply) || !ledger.finished[0][id])
      violations.push(`ask ${id} got a wrong reply`);
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    if (code !== "ERR_CRASHED" && message !== `failed ${id}`) violations.push(`ask ${id}: ${message}`);
  }
}

function* audit(ledger: Ledger, actors: Record<string, Stats>, letters: DeadLetter[]): Iterable<string> {
  const { counts, sent, attempts, finished } = ledger;
  for (const what of [Count.Corrupt, Count.OutOfOrder, Count.Repeated])
    if (counts[what] > 0) yield `${counts[what]} messages: ${Count[what]}`;

  const dead = SINKS.map(() => new Set<number>());
  for (const { actor, message, reason, mayHaveRun } of letters) {
    const index = SINKS.indexOf(actor as (typeof SINKS)[number]);
    if (reason === "shutdown" || reason === "undecodable")
      yield `${actor} has a letter for the reason ${reason}`;
    if (index < 0) continue;
    const { id } = message as Message;
    if (!isIntact(message as Message) || dead[index].has(id))
      yield `${actor}: the letter for ${id} is corrupt, or a second one`;
    if (attempts[index][id] > 0 && !mayHaveRun) yield `${actor}: ${id} ran, and its letter denies it`;
    dead[index].add(id);
  }

  const ended = (index: number, id: number): boolean => finished[index][id] === 1 || dead[index].has(id);
  let published = 0;
  for (let id = 0; id < counts[Count.Messages]; id++) {
    if (sent[id] & ASKED) continue;
    if (ended(0, id) !== ended(1, id) || ended(0, id) !== ended(3, id) || (ended(2, id) && !ended(0, id)))
      yield `publish ${id} reached only some subscribers`;
    else if (sent[id] === Sent.Accepted && !ended(0, id)) yield `message ${id} was accepted and vanished`;
    if (ended(1, id)) published++;
  }

  for (const [name, { accepted, done, failed, dead: buried, dropped }] of Object.entries(actors)) {
    const stored = letters.filter(({ actor }) => actor === name).length;
    if (accepted !== done + failed + buried + dropped || buried !== stored)
      yield `${name}: its stats do not add up`;
  }
  for (const index of [1, 2, 3]) {
    const { accepted, done } = actors[SINKS[index]];
    const handled = finished[index]
      .subarray(0, counts[Count.Messages])
      .filter((flag, id) => flag === 1 && !dead[index].has(id)).length;
    if (accepted !== published || done !== handled) {
      yield `${SINKS[index]} counts ${accepted} accepted and ${done} done; the ledger has ${published} and ${handled}`;
    }
  }
}
