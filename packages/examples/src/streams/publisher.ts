import { jetstream } from "@nats-io/jetstream";
import { connect, type NatsConnection } from "@nats-io/transport-node";
import { defineActor } from "ringstage";
import { jetStreamSink } from "ringstage/nats";
import type { Reading } from "./subscriber.js";

export function dial(servers: string): Promise<NatsConnection> {
  return connect({ servers, reconnectTimeWait: 250, maxReconnectAttempts: 240 });
}

export default defineActor(import.meta.url, async ({ url, subject }: { url: string; subject: string }) => {
  const connection = await dial(url);
  return { ...jetStreamSink<Reading>(jetstream(connection), subject), stop: () => connection.close() };
});
