import { setTimeout } from "node:timers/promises";
import { createSystem, type Sink } from "ringstage";
import { table } from "../../figures.js";
import { type Findings, type Plan, progress, type Random, randomFrom, sharedInts } from "../scenario.js";
import auditor from "./auditor.js";
import leaver from "./leaver.js";
import relay, { type Token } from "./relay.js";

const TOKENS = 3000;

interface Round {
  readonly accepted: number;
  readonly letters: number;
  readonly violations: string[];
}

export default async function drain({ seed, size }: Plan): Promise<Findings> {
  const random = randomFrom(seed);
  const rounds: Round[] = [];
  while (rounds.length < size) {
    rounds.push(await drainOnce(random));
    progress(`${rounds.length} of ${size} rounds`);
  }
  const report = table([
    ["drains", size],
    ["  cut short by their deadline", rounds.filter(({ letters }) => letters > 0).length],
    ["tokens accepted", rounds.reduce((sum, { accepted }) => sum + accepted, 0)],
    ["dead letters", rounds.reduce((sum, { letters }) => sum + letters, 0)],
  ]);
  return {
    report,
    violations: rounds.flatMap(({ violations }, i) => violations.map((text) => `round ${i + 1}: ${text}`)),
  };
}

async function drainOnce(random: Random): Promise<Round> {
  const system = createSystem({ log: false });
  // The last token is the stop hook's.
  const [hops, copies, hookAccepted] = [TOKENS + 1, TOKENS + 1, 1].map(sharedInts);
  const cyclic = random.oneIn(2);
  const relays = await Promise.all(
    Array.from({ length: 2 + random.below(3) }, () => {
      const thread = random.pick(["own", "shared", "main"] as const);
      return system.spawn(relay, {
        args: hops,
        thread,
        workers: thread === "shared" ? 1 + random.below(2) : 1,
        key: random.pick([undefined, "id"] as const),
        concurrency: random.pick([1, 8]),
        retry: { attempts: 2, minMs: 0, maxMs: 1 },
        // A cycle of full mailboxes is a deadlock, which is another test's subject.
        mailbox: { messages: cyclic ? TOKENS : random.pick([1, 16, 1000]) },
      });
    }),
  );

  const audit = await system.spawn(auditor, {
    name: "auditor",
    args: copies,
    thread: "shared",
    mailbox: { messages: random.pick([1, 1000]) },
  });
  const entry = system.topic<Token>([relays[0], audit]);
  const ways = relays.map((ref): Sink<Token> => (random.oneIn(2) ? system.topic([ref]) : ref));
  const args = { to: entry, token: { id: TOKENS, route: [], hop: 0 }, accepted: hookAccepted };
  await system.spawn(leaver, { args, thread: "main" });

  const lengths = new Map<number, number>();
  const sending = (async () => {
    const sends: Promise<unknown>[] = [];
    for (let id = 0; id < TOKENS; id++) {
      const route = cyclic ? Array.from({ length: random.below(8) }, () => random.pick(ways)) : ways.slice(1);
      sends.push(
        entry.tell({ id, route, hop: 0 }).then(
          () => lengths.set(id, 1 + route.length),
          () => {},
        ),
      );
      if (random.oneIn(100)) await setTimeout(1);
    }
    await Promise.all(sends);
  })();
  await setTimeout(random.below(60));
  const hurried = random.oneIn(3);
  const report = await system.drain(hurried ? { timeoutMs: random.below(20) } : {});
  await sending;
  if (hookAccepted[0] === 1) lengths.set(TOKENS, 1);

  const violations: string[] = [];
  const [lettered, auditLettered] = [new Set<number>(), new Set<number>()];
  for await (const { actor, message } of system.deadLetters)
    (actor === audit.name ? auditLettered : lettered).add((message as Token).id);
  for (let id = 0; id <= TOKENS; id++) {
    if ((copies[id] > 0 || auditLettered.has(id)) !== lengths.has(id) || copies[id] > 1)
      violations.push(`the publish of token ${id} did not reach all subscribers or none`);
    const length = lengths.get(id) ?? 0;
    if (hops[id] > length || (length === 0 && lettered.has(id)))
      violations.push(`token ${id} was refused and ran, or ran twice`);
    if (hops[id] < length && !lettered.has(id))
      violations.push(`token ${id} vanished after ${hops[id]} of ${length} hops`);
  }
  if (!hurried && !report.clean) violations.push("a drain with time to spare was not clean");
  if (report.clean && system.deadLetters.size > 0)
    violations.push("a drain that made dead letters says that it was clean");
  return { accepted: lengths.size, letters: system.deadLetters.size, violations };
}
