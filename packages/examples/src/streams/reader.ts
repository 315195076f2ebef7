// One of the processes that share the durable consumer. It drains when its parent disconnects.
import { jetstream } from "@nats-io/jetstream";
import { createSystem } from "ringstage";
import { jetStreamSource } from "ringstage/nats";
import { dial } from "./publisher.js";
import recorder from "./recorder.js";
import type { Reading } from "./subscriber.js";

const [url, name, file] = process.argv.slice(2);
const dismissed = new Promise((resolve) => process.on("disconnect", resolve));
const connection = await dial(url);
const system = createSystem({ log: { level: "error" } });
const stream = system.stream(
  jetStreamSource<Reading>(connection, await jetstream(connection).consumers.get(name, "readers")),
);
await stream.subscribe(await system.spawn(recorder, { args: file }));
await stream.start();
process.send?.("ready");

await dismissed;
await system.drain();
await connection.close();
