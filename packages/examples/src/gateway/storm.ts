import { once } from "node:events";
import { connect } from "node:net";
import { createInterface } from "node:readline";
import { setTimeout } from "node:timers/promises";
import { Child } from "./child.js";
import { SOURCES } from "./point.js";
import type { Config } from "./serve.js";
import { dial, Source } from "./source.js";
import { verify } from "./verify.js";

const TICK_MS = 20;

/** Takes a gateway through each memory level, a restart, a SIGKILL and failing writes, and checks what it stored. */
export async function storm(config: Config, rate: number): Promise<void> {
  const began = performance.now();
  const log = (text: string): void =>
    console.log(`${((performance.now() - began) / 1000).toFixed(1).padStart(6)} s  ${text}`);
  const sources = Array.from({ length: SOURCES - 1 }, (_, id) => new Source(id, Infinity));
  const sum = (count: (source: Source) => number): string =>
    sources.reduce((total, source) => total + count(source), 0).toLocaleString("en");
  const caughtUp = (child: Child): Promise<unknown> =>
    child.until(Promise.all(sources.map((source) => source.acknowledged())));
  async function start(): Promise<Child> {
    const child = await Child.start(config);
    child.on("event", (event, residentMB) => log(`  gateway: ${event}, at ${residentMB.toFixed()} MB`));
    for (const source of sources) source.connect(child.port);
    return child;
  }

  let child = await start();
  let load = 1;
  const ticker = setInterval(() => {
    for (const source of sources) source.measure(Math.ceil((rate * load * TICK_MS) / 1000 / sources.length));
  }, TICK_MS).unref();
  log(`${rate.toLocaleString("en")} points a second`);
  log(`A stream of rubbish is told: ${await child.until(sendRubbish(child.port))}`);
  // Half a hello, and then silence, must hold up nobody.
  connect(child.port, "127.0.0.1")
    .on("error", () => {})
    .unref()
    .write("T");
  await caughtUp(child);

  log("The disk stalls, and traffic triples");
  child.command("stall");
  load = 3;
  await child.until(once(child, "orange"));
  await setTimeout(1500);
  log("Something else in the process starts to leak; the disk recovers at red");
  child.command("leak");
  const { code, summary } = await child.exited;
  log(
    `It drained, wrote its checkpoint and exited with ${code}: ${summary?.spilled.toLocaleString("en")} points had spilled`,
  );
  log(
    `${sum(({ stored }) => stored)} of ${sum(({ made }) => made)} points are acknowledged. It starts again`,
  );

  load = 1;
  child = await start();
  await caughtUp(child);
  await child.kill();
  log("After a SIGKILL it starts again, and two writes fail");
  child = await start();
  for (const fault of ["EIO", "ENOSPC"] as const) child.command(fault);
  await setTimeout(TICK_MS * 10);
  clearInterval(ticker);
  await caughtUp(child);
  const { retried, diverted } = await child.stop();
  log(`${retried} was retried and ${diverted} diverted`);

  const { batches, points, coalesced } = verify(config.folder, [...sources.map(({ made }) => made), 0]);
  console.log(
    `\nVerified: ${points.toLocaleString("en")} points in ${batches} batches, none lost or doubled.`,
  );
  console.log(
    `${coalesced.toLocaleString("en")} were coalesced, and sampling spared ${sum(({ skipped }) => skipped)} more.`,
  );
}

async function sendRubbish(port: number): Promise<string | undefined> {
  const socket = dial(port, SOURCES - 1);
  socket.write("GET / HTTP/1.1\r\n".repeat(8));
  let error: string | undefined;
  for await (const line of createInterface(socket)) error ??= JSON.parse(line).error;
  return error;
}
