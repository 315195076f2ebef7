import type { DequeuedMessageItem, QueueClient } from "@azure/storage-queue";
import { callable, fields, integer } from "@ringstage/base";
import type { Source, SourceContext } from "@ringstage/runtime";
import { itemOf } from "./decode.js";
import { inGroups, widening } from "./requests.js";

/** Options of `azureQueueSource`. */
export interface AzureQueueSourceOptions<M> {
  /** By default the text is parsed as JSON. Some senders encode it as base64 first. */
  decode?(message: DequeuedMessageItem): M;
  /** Seconds for which a message is hidden at a time. Default 60. */
  visibilityTimeout?: number;
}

/** The most messages in one read. Everything else takes a request for each message. */
const BATCH = 32;
const MAX_VISIBILITY_SECONDS = 7 * 24 * 60 * 60;
const MAX_UNACKED = 640;

const optionsRule = fields({ decode: callable, visibilityTimeout: integer(1, MAX_VISIBILITY_SECONDS) });

interface Receipt {
  readonly id: string;
  /** Each update gives a new one, and voids the last. */
  popReceipt: string;
  readonly deliveries: number;
}

/**
 * An Azure Storage queue, through your own client. The service has no long poll, so an empty queue is read about once a second.
 *
 * @example
 * system.stream(azureQueueSource<Order>(new QueueClient(connectionString, "orders")));
 */
export function azureQueueSource<M = unknown>(
  queue: QueueClient,
  options: AzureQueueSourceOptions<M> = {},
): Source<M> {
  optionsRule(options, "options");
  const { visibilityTimeout = 60 } = options;
  const { decode = ({ messageText }: DequeuedMessageItem): M => JSON.parse(messageText) } = options;
  let context: SourceContext;

  // A read is brief, and aborting one could hide messages that nobody then has.
  const receive = widening(
    BATCH,
    async (numberOfMessages) =>
      (await queue.receiveMessages({ numberOfMessages, visibilityTimeout })).receivedMessageItems,
  );

  /** Returns the receipts that are worth another try. */
  function each(receipts: Receipt[], request: (receipt: Receipt) => Promise<unknown>): Promise<Receipt[]> {
    return inGroups(receipts, 1, ([receipt]) =>
      request(receipt).then(
        () => [],
        (error) => {
          context.report(error);
          // The message has expired, or is another reader's by now.
          return error.code === "MessageNotFound" || error.code === "PopReceiptMismatch" ? [] : [receipt];
        },
      ),
    );
  }

  function hide(receipts: Receipt[], seconds: (deliveries: number) => number): Promise<Receipt[]> {
    return each(receipts, async (receipt) => {
      const hiddenFor = Math.min(seconds(receipt.deliveries), MAX_VISIBILITY_SECONDS);
      const updated = await queue.updateMessage(receipt.id, receipt.popReceipt, undefined, hiddenFor);
      receipt.popReceipt = updated.popReceipt as string;
    });
  }

  const source: Source<M, Receipt> = {
    open(given) {
      context = given;
      return { leaseMs: visibilityTimeout * 1000, maxUnacked: MAX_UNACKED };
    },
    async pull(max, signal) {
      return (await receive(max, signal)).map((message) => {
        const receipt = {
          id: message.messageId,
          popReceipt: message.popReceipt,
          deliveries: message.dequeueCount,
        };
        return itemOf(message, receipt, decode, ({ messageText }) => messageText);
      });
    },
    ack: (receipts) => each(receipts, ({ id, popReceipt }) => queue.deleteMessage(id, popReceipt)),
    release: (receipts, delayMs) => hide(receipts, (deliveries) => Math.ceil(delayMs(deliveries) / 1000)),
    async extend(receipts) {
      const failed = await hide(receipts, () => visibilityTimeout);
      if (failed.length > 0)
        throw new Error(`Azure did not extend the visibility of ${failed.length} messages`);
    },
  };
  return source;
}
