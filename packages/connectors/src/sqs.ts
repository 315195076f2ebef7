import type { BatchResultErrorEntry, Message, SQSClient } from "@aws-sdk/client-sqs";
import {
  ChangeMessageVisibilityBatchCommand,
  DeleteMessageBatchCommand,
  GetQueueAttributesCommand,
  ReceiveMessageCommand,
} from "@aws-sdk/client-sqs";
import { asError, callable, fields, integer } from "@ringstage/base";
import type { Source, SourceContext } from "@ringstage/runtime";
import { itemOf } from "./decode.js";
import { inGroups, widening } from "./requests.js";

/** Options of `sqsSource`. */
export interface SqsSourceOptions<M> {
  /** By default the body is parsed as JSON. */
  decode?(message: Message): M;
  /** Seconds for which a message is hidden at a time. Default: the queue's own, or 30 if that is 0. */
  visibilityTimeout?: number;
  /** Seconds that a read waits for an empty queue. Default 20, the most that SQS allows. */
  waitTimeSeconds?: number;
}

/** The most messages in any one request. */
const BATCH = 10;
const MAX_VISIBILITY_SECONDS = 12 * 60 * 60;
/** Renewing leases costs one request for every ten unacknowledged messages. */
const MAX_UNACKED = 2000;

const optionsRule = fields({
  decode: callable,
  visibilityTimeout: integer(1, MAX_VISIBILITY_SECONDS),
  waitTimeSeconds: integer(0, 20),
});

interface Receipt {
  readonly ReceiptHandle: string | undefined;
  readonly deliveries: number;
}

/**
 * An Amazon SQS queue, through your own client, which it leaves open.
 *
 * @example
 * system.stream(sqsSource<Order>(new SQSClient(), queueUrl));
 */
export function sqsSource<M = unknown>(
  client: SQSClient,
  queueUrl: string,
  options: SqsSourceOptions<M> = {},
): Source<M> {
  optionsRule(options, "options");
  const { decode = ({ Body }: Message): M => JSON.parse(Body as string), waitTimeSeconds = 20 } = options;
  const QueueUrl = queueUrl;
  let visibility = options.visibilityTimeout;
  let context: SourceContext;

  const receive = widening(BATCH, async (MaxNumberOfMessages, abortSignal, alone) => {
    const { Messages = [] } = await client.send(
      new ReceiveMessageCommand({
        QueueUrl,
        MaxNumberOfMessages,
        VisibilityTimeout: visibility,
        // One long poll among several would keep the others' messages waiting, with nobody to renew their leases.
        WaitTimeSeconds: alone ? waitTimeSeconds : 0,
        MessageSystemAttributeNames: ["All"],
        MessageAttributeNames: ["All"],
      }),
      { abortSignal },
    );
    return Messages;
  });

  /** A batch answers 200 even if some of it failed. Returns the receipts that are worth another try. */
  function inBatches(
    receipts: Receipt[],
    send: (
      entries: (Receipt & { Id: string })[],
    ) => Promise<{ Failed?: BatchResultErrorEntry[] | undefined }>,
  ): Promise<Receipt[]> {
    return inGroups(receipts, BATCH, async (batch) => {
      try {
        const { Failed = [] } = await send(batch.map((receipt, i) => ({ ...receipt, Id: String(i) })));
        for (const { Code, Message } of Failed)
          context.report(new Error(`SQS refused a receipt: ${Code}: ${Message}`));
        return Failed.filter(({ SenderFault }) => !SenderFault).map(({ Id }) => batch[Number(Id)]);
      } catch (error) {
        context.report(asError(error));
        return batch;
      }
    });
  }

  function hide(receipts: Receipt[], seconds: (deliveries: number) => number): Promise<Receipt[]> {
    return inBatches(receipts, (entries) => {
      const Entries = entries.map(({ Id, ReceiptHandle, deliveries }) => ({
        Id,
        ReceiptHandle,
        VisibilityTimeout: Math.min(seconds(deliveries), MAX_VISIBILITY_SECONDS),
      }));
      return client.send(new ChangeMessageVisibilityBatchCommand({ QueueUrl, Entries }));
    });
  }

  const source: Source<M, Receipt> = {
    async open(given) {
      context = given;
      if (visibility === undefined) {
        const { Attributes } = await client.send(
          new GetQueueAttributesCommand({ QueueUrl, AttributeNames: ["VisibilityTimeout"] }),
        );
        visibility = Number(Attributes?.VisibilityTimeout) || 30;
      }
      return { leaseMs: visibility * 1000, maxUnacked: MAX_UNACKED };
    },
    async pull(max, signal) {
      return (await receive(max, signal)).map((message) => {
        const deliveries = Number(message.Attributes?.ApproximateReceiveCount ?? 1);
        const receipt = { ReceiptHandle: message.ReceiptHandle, deliveries };
        return itemOf(message, receipt, decode, ({ Body }) => Body);
      });
    },
    ack: (receipts) =>
      inBatches(receipts, (entries) =>
        client.send(
          new DeleteMessageBatchCommand({
            QueueUrl,
            Entries: entries.map(({ Id, ReceiptHandle }) => ({ Id, ReceiptHandle })),
          }),
        ),
      ),
    release: (receipts, delayMs) => hide(receipts, (deliveries) => Math.ceil(delayMs(deliveries) / 1000)),
    async extend(receipts) {
      const failed = await hide(receipts, () => visibility as number);
      if (failed.length > 0)
        throw new Error(`SQS did not extend the visibility of ${failed.length} messages`);
    },
  };
  return source;
}
