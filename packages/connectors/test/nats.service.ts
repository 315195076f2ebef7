import { randomUUID } from "node:crypto";
import { jetstream, jetstreamManager } from "@nats-io/jetstream";
import { connect } from "@nats-io/transport-node";
import { createSystem, defineActor } from "ringstage";
import { jetStreamSink, jetStreamSource } from "ringstage/nats";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { conforms, consume, eventually, range } from "./conformance.js";
import { startNats } from "./servers.js";

const nats = await startNats();
const connection = await connect({ servers: `127.0.0.1:${nats.port}` });
const [client, manager] = [jetstream(connection), await jetstreamManager(connection)];
afterAll(() => connection.close().then(nats.stop));

async function open(leaseSeconds = 60, config = {}) {
  const name = randomUUID();
  await manager.streams.add({ name, subjects: [name] });
  await manager.consumers.add(name, {
    durable_name: "test",
    ack_policy: "explicit",
    ack_wait: leaseSeconds * 1e9,
    ...config,
  });
  const consumer = await client.consumers.get(name, "test");
  return {
    name,
    source: () => jetStreamSource(connection, consumer),
    sendRaw: (text) => client.publish(name, text),
    send: (values) => Promise.all(values.map((value) => client.publish(name, JSON.stringify(value)))),
    size: () => consumer.info().then((info) => info.num_pending + info.num_ack_pending),
  };
}

conforms(open, { ordered: true, largest: 1 << 20, leases: true, raw: true });

test("it keeps to the consumer's limits, and refuses one that acknowledges otherwise", async () => {
  const queue = await open(60, { max_batch: 3, max_expires: 2e9, max_ack_pending: 20 });
  await queue.send(range(100));
  const { stream } = await consume(queue.source());
  await eventually(() => stream.stats()).toMatchObject({ acked: 100, failures: { reads: 0 } });
  await expect(consume((await open(60, { ack_policy: "all" })).source())).rejects.toMatchObject({
    code: "ERR_INVALID_OPTION",
  });
});

test("the sink stores each message once, though its batch is retried, and keeps a subject to one word", async () => {
  const queue = await open();
  const system = createSystem({ log: false });
  onTestFinished(() => system.drain());
  const faults = [new Error("once")];
  const encode = (n) => {
    if (n === 4 && faults.length > 0) throw faults.pop();
    return `${n}`;
  };
  const sink = jetStreamSink(client, (n) => (n < 0 ? `${queue.name} 0\r\n` : queue.name), { encode });
  const options = { thread: "main", batch: { max: 5, maxWaitMs: 200 }, retry: { attempts: 2, minMs: 1 } };
  const ref = await system.spawn(
    defineActor(import.meta.url, () => sink),
    options,
  );
  for (const n of range(5)) await ref.tell(n);
  await ref.flush();
  await expect(ref.ask(-1)).rejects.toThrow("is no subject");
  expect([faults, await queue.size()]).toEqual([[], 5]);
});
