import { randomUUID } from "node:crypto";
import { SQS } from "@aws-sdk/client-sqs";
import { sqsSource } from "ringstage/sqs";
import { afterAll, expect, test } from "vitest";
import { conforms, consume, eventually, range } from "./conformance.js";
import { startMoto } from "./servers.js";

process.env.AWS_EC2_METADATA_DISABLED = "true";
const moto = await startMoto();
afterAll(moto.stop);

async function open(leaseSeconds = 60) {
  const credentials = { accessKeyId: "dummy", secretAccessKey: "dummy" };
  const client = new SQS({
    endpoint: `http://127.0.0.1:${moto.port}`,
    region: "us-east-1",
    credentials,
    useQueueUrlAsEndpoint: false,
  });
  const { QueueUrl } = await client.createQueue({
    QueueName: randomUUID(),
    Attributes: { VisibilityTimeout: `${leaseSeconds}` },
  });
  return {
    client,
    source: () => sqsSource(client, QueueUrl),
    sendRaw: (MessageBody) => client.sendMessage({ QueueUrl, MessageBody }),
    async send(values) {
      for (let at = 0; at < values.length; at += 10) {
        const Entries = values
          .slice(at, at + 10)
          .map((value, i) => ({ Id: `${i}`, MessageBody: JSON.stringify(value) }));
        await client.sendMessageBatch({ QueueUrl, Entries });
      }
    },
    async size() {
      const { Attributes } = await client.getQueueAttributes({ QueueUrl, AttributeNames: ["All"] });
      return (
        Number(Attributes.ApproximateNumberOfMessages) +
        Number(Attributes.ApproximateNumberOfMessagesNotVisible)
      );
    },
  };
}

conforms(open, { ordered: false, largest: 1 << 20, leases: true, raw: true });

test("it keeps to ten in a request, and retries the part of a batch that failed", async () => {
  const queue = await open();
  await queue.send(range(60));
  const sizes = [];
  let failed = 0;
  queue.client.middlewareStack.add(
    (next, { commandName }) =>
      async ({ input }) => {
        sizes.push(input.Entries?.length ?? input.MaxNumberOfMessages ?? 0);
        if (commandName !== "DeleteMessageBatchCommand" || input.Entries.length < 2 || failed > 0)
          return next({ input });
        failed++;
        const result = await next({ input: { ...input, Entries: input.Entries.slice(1) } });
        result.output.Failed = [{ Id: input.Entries[0].Id, SenderFault: false, Code: "InternalError" }];
        return result;
      },
    { step: "initialize" },
  );
  const { stream, seen } = await consume(queue.source());
  await eventually(() => stream.stats()).toMatchObject({ acked: 60, failures: { acks: 1 } });
  expect([await queue.size(), seen.length, Math.max(...sizes)]).toEqual([0, 60, 10]);
});
