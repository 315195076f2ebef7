import type { Consumer, ConsumerMessages, JetStreamClient, JsMsg } from "@nats-io/jetstream";
import { callable, fields, invalidOption, ReadAhead, show } from "@ringstage/base";
import { type Batch, PermanentError, type Source } from "@ringstage/runtime";
import { itemOf } from "./decode.js";

/** The part of a NatsConnection that acknowledgements use. */
export interface NatsPublisher {
  publish(subject: string, payload: Uint8Array): void;
  request(subject: string, payload: Uint8Array, options: { timeout: number }): Promise<unknown>;
}

/** Options of `jetStreamSource`. */
export interface JetStreamSourceOptions<M> {
  /** By default the data is parsed as JSON. */
  decode?(message: JsMsg): M;
}

/** Options of `jetStreamSink`. */
export interface JetStreamSinkOptions<M> {
  /** By default a message is written as JSON. */
  encode?(message: M): Uint8Array | string;
}

/** A read that a lost connection has left hanging fails within this long. */
const FETCH_MS = 5000;
const CONFIRM_MS = 5000;
const NANOS_PER_MS = 1e6;
const ACK = Buffer.from("+ACK");
const IN_PROGRESS = Buffer.from("+WPI");

const sourceRule = fields({ decode: callable });
const sinkRule = fields({ encode: callable });

/**
 * A JetStream pull consumer, on your own connection, which it leaves open. Processes that use the same durable
 * consumer share its messages.
 *
 * @example
 * system.stream(jetStreamSource<Order>(connection, await jetstream(connection).consumers.get("orders", "billing")));
 */
export function jetStreamSource<M = unknown>(
  connection: NatsPublisher,
  consumer: Consumer,
  options: JetStreamSourceOptions<M> = {},
): Source<M> {
  sourceRule(options, "options");
  const { decode = (message: JsMsg): M => message.json() } = options;
  const ahead = new ReadAhead<JsMsg>();
  let limits = { batch: Infinity, expires: FETCH_MS };
  let fetching: ConsumerMessages | undefined;
  let closed = false;

  async function fetch(count: number): Promise<boolean> {
    fetching = await consumer.fetch({ max_messages: Math.min(count, limits.batch), expires: limits.expires });
    if (closed) fetching.stop();
    for await (const message of fetching) {
      if (closed) message.nak();
      else ahead.put(message);
    }
    return fetching.getReceived() > 0;
  }

  /** Asking for info makes the server drop our dead pull request. Otherwise it would be sent the messages that we hand back. */
  async function stopFetching(): Promise<void> {
    closed = true;
    fetching?.stop();
    await consumer.info().catch(() => {});
  }

  /** JsMsg's own methods send once and never again. The server answers the last of these after it has read the rest. */
  async function answer(messages: JsMsg[], payload: (message: JsMsg) => Uint8Array): Promise<void> {
    const subject = (message: JsMsg): string => (message as JsMsg & { reply: string }).reply;
    const last = messages[messages.length - 1];
    for (const message of messages)
      if (message !== last) connection.publish(subject(message), payload(message));
    if (last !== undefined) await connection.request(subject(last), payload(last), { timeout: CONFIRM_MS });
  }

  const source: Source<M, JsMsg> = {
    async open() {
      closed = false;
      const { config } = await consumer.info();
      if (config.ack_policy !== "explicit" || config.deliver_subject !== undefined)
        throw invalidOption('A stream needs a pull consumer whose ack_policy is "explicit"');
      limits = {
        batch: config.max_batch || Infinity,
        expires: Math.min(FETCH_MS, (config.max_expires || Infinity) / NANOS_PER_MS),
      };
      const pending = config.max_ack_pending ?? -1;
      return {
        leaseMs: Math.min(config.ack_wait ?? 30e9, ...(config.backoff ?? [])) / NANOS_PER_MS,
        maxUnacked: pending > 0 ? pending : undefined,
      };
    },
    async pull(max, signal) {
      const messages = await ahead.take(max, signal, fetch);
      if (signal.aborted && !closed) await stopFetching();
      return messages.map((message) => itemOf(message, message, decode, ({ data }) => Buffer.from(data)));
    },
    ack: (messages) => answer(messages, () => ACK),
    release: (messages, delayMs) =>
      answer(messages, ({ info }) => {
        const delay = Math.ceil(delayMs(info.deliveryCount)) * NANOS_PER_MS;
        return Buffer.from(delay === 0 ? "-NAK" : `-NAK ${JSON.stringify({ delay })}`);
      }),
    extend: (messages) => answer([...messages, ...ahead.items], () => IN_PROGRESS),
  };
  return source;
}

/**
 * What an actor's setup returns in order to publish its mail. A message is done once JetStream has stored it. Each
 * carries its id, so the server drops those that a retry within its duplicate window sends again.
 *
 * @example
 * export default defineActor(import.meta.url, async (servers: string) => jetStreamSink<Order>(jetstream(await connect({ servers })), "orders"));
 */
export function jetStreamSink<M = unknown>(
  client: JetStreamClient,
  subject: string | ((message: M) => string),
  options: JetStreamSinkOptions<M> = {},
): { receiveBatch(batch: Batch<M>): Promise<void> } {
  sinkRule(options, "options");
  const { encode = JSON.stringify } = options;
  return {
    async receiveBatch(batch) {
      const publish = async (message: M, i: number): Promise<unknown> => {
        const to = typeof subject === "string" ? subject : subject(message);
        // The client writes the subject into its protocol as it is.
        if (!/^[^\s]+$/.test(to))
          throw new PermanentError(`${show(to)} is no subject: it must not be empty, or hold white space`);
        return client.publish(to, encode(message), { msgID: batch.idAt(i) });
      };
      const failure = (await Promise.allSettled([...batch].map(publish))).find(
        (result) => result.status === "rejected",
      );
      if (failure !== undefined) throw failure.reason;
    },
  };
}
