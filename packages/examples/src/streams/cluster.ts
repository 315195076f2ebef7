import { fork } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { AckPolicy, jetstreamManager } from "@nats-io/jetstream";
import { createSystem } from "ringstage";
import { table } from "../figures.js";
import publisherActor, { dial } from "./publisher.js";
import { readingOf } from "./subscriber.js";

const ACK_WAIT_NANOS = 3e9;
const GIVE_UP_MS = 120_000;

/** Several processes share one durable consumer. True if every message was handled. */
export async function runCluster(
  url: string,
  messages: number,
  processes: number,
  kill: boolean,
): Promise<boolean> {
  const name = `ringstage-example-${process.pid}`;
  const connection = await dial(url);
  (async () => {
    for await (const { type } of connection.status())
      if (type === "disconnect") console.log("The example lost its connection to the server");
  })();
  const manager = await jetstreamManager(connection, { timeout: 1000 });
  await manager.streams.add({ name, subjects: [name] });
  await manager.consumers.add(name, {
    durable_name: "readers",
    ack_policy: AckPolicy.Explicit,
    ack_wait: ACK_WAIT_NANOS,
  });

  const folder = mkdtempSync(join(tmpdir(), "ringstage-streams-"));
  const readers = Array.from({ length: processes }, (_, i) => {
    const file = join(folder, `${i}`);
    writeFileSync(file, "");
    const child = fork(new URL("./reader.js", import.meta.url), [url, name, file]);
    return { child, file, ready: once(child, "message"), exited: once(child, "exit") };
  });
  await Promise.all(readers.map(({ ready }) => ready));
  const publishing = { done: false };
  const published = publish(url, name, messages).finally(() => (publishing.done = true));

  const [victim] = readers;
  const handled = (): number => readers.reduce((sum, { file }) => sum + statSync(file).size / 4, 0);
  const left = (): Promise<number> =>
    manager.consumers.info(name, "readers").then(
      (info) => info.num_pending + info.num_ack_pending,
      () => 1,
    );
  // The time that is allowed starts again with each message that is handled.
  for (
    let last = { count: 0, at: Date.now() };
    (!publishing.done || (await left()) > 0) && Date.now() - last.at < GIVE_UP_MS;
    await setTimeout(50)
  ) {
    if (handled() > last.count) last = { count: handled(), at: Date.now() };
    if (kill && !victim.child.killed && last.count > messages / 4 && victim.child.kill("SIGKILL"))
      console.log(`Killed process ${victim.child.pid}`);
  }
  await published;
  for (const { child } of readers) if (child.connected) child.disconnect();
  await Promise.all(readers.map(({ exited }) => exited));
  await manager.streams.delete(name);
  await connection.close();

  const shares = readers.map(({ file }) => new Uint32Array(Uint8Array.from(readFileSync(file)).buffer));
  const total = handled();
  const distinct = new Set(shares.flatMap((ids) => [...ids])).size;
  rmSync(folder, { recursive: true });
  console.log(
    `\n${table([["process", "handled"], ...readers.map(({ child }, i) => [`${child.pid}${child.killed ? ", killed" : ""}`, shares[i].length])])}\n`,
  );
  console.log(
    distinct === messages
      ? `All ${messages.toLocaleString("en")} were handled at least once; ${(total - distinct).toLocaleString("en")} were duplicates.`
      : `${messages - distinct} MESSAGES WERE NEVER HANDLED.`,
  );
  return distinct === messages;
}

async function publish(url: string, subject: string, messages: number): Promise<void> {
  await using system = createSystem();
  const publisher = await system.spawn(publisherActor, {
    args: { url, subject },
    retry: { attempts: 20, maxMs: 2000 },
  });
  for (let id = 0; id < messages; id++) await publisher.tell(readingOf(id));
  await publisher.flush();
}
