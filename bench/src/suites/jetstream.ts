import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout } from "node:timers/promises";
import { AckPolicy, type Consumer, jetstreamManager } from "@nats-io/jetstream";
import { connect, type NatsConnection } from "@nats-io/transport-node";
import { createSystem } from "ringstage";
import { jetStreamSource } from "ringstage/nats";
import { check, each, type Figures, RATE, type Suite } from "../measure.js";
import { mark, order } from "../payloads.js";
import actor from "../workers/feature-actor.js";

const [WARM_UP, COUNT] = [40_000, 140_000];

/** Begins to consume, adding each message's mark to `sum`. */
type Consume = (connection: NatsConnection, consumer: Consumer, sum: Float64Array) => Promise<unknown>;

const CONSUMERS: Record<string, Consume> = {
  async ringstage(connection, consumer, sum) {
    const system = createSystem();
    const stream = system.stream(jetStreamSource(connection, consumer));
    await stream.subscribe(await system.spawn(actor, { args: { sum, style: "receive" } }));
    await stream.start();
  },
  "the bare client": (_, consumer, sum) =>
    consumer.consume({
      max_messages: 1000,
      callback(message) {
        sum[0] += mark(message.json());
        message.ack();
      },
    }),
};

async function startServer(): Promise<string> {
  const folder = mkdtempSync(join(tmpdir(), "ringstage-bench-"));
  const server = spawn("nats-server", ["-js", "-a", "127.0.0.1", "-p", "-1", "-sd", folder], {
    stdio: ["ignore", "ignore", "pipe"],
  });
  await once(server, "spawn");
  process.on(
    "exit",
    () => server.kill("SIGKILL") && rmSync(folder, { recursive: true, force: true, maxRetries: 3 }),
  );
  for await (const line of createInterface(server.stderr)) {
    const address = /client connections on (\S+)/.exec(line)?.[1];
    if (address !== undefined) return address;
  }
  throw new Error("nats-server did not start");
}

async function time(consume: Consume): Promise<Figures> {
  const connection = await connect({ servers: await startServer() });
  const manager = await jetstreamManager(connection);
  const client = manager.jetstream();
  await manager.streams.add({ name: "orders", subjects: ["orders"] });
  await manager.consumers.add("orders", { durable_name: "bench", ack_policy: AckPolicy.Explicit });
  for (let id = 1; id <= COUNT; id++) {
    if (id % 2000 === 0) await client.publish("orders", JSON.stringify(order(id)));
    else connection.publish("orders", JSON.stringify(order(id)));
  }
  const consumer = await client.consumers.get("orders", "bench");
  const sum = new Float64Array(new SharedArrayBuffer(8));
  await consume(connection, consumer, sum);
  const acknowledged = async (count: number): Promise<{ count: number; at: number }> => {
    for (; ; await setTimeout(25)) {
      const floor = (await consumer.info()).ack_floor.stream_seq;
      if (floor >= count) return { count: floor, at: performance.now() };
    }
  };
  const [first, last] = [await acknowledged(WARM_UP), await acknowledged(COUNT)];
  check(sum[0], (COUNT * (COUNT + 1)) / 2, "sum");
  return { rate: ((last.count - first.count) * 1000) / (last.at - first.at) };
}

export const jetStream: Suite = {
  about: "consume and acknowledge orders from nats-server, which must be on the PATH",
  figures: RATE,
  contenders: each(CONSUMERS, time),
};
