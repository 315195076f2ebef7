import { randomUUID } from "node:crypto";
import { QueueClient, StorageSharedKeyCredential } from "@azure/storage-queue";
import { azureQueueSource } from "ringstage/azure-queue";
import { afterAll } from "vitest";
import { conforms } from "./conformance.js";
import { AZURE_ACCOUNT, startAzurite } from "./servers.js";

const azurite = await startAzurite();
afterAll(azurite.stop);

async function open(leaseSeconds = 60) {
  const { name, key } = AZURE_ACCOUNT;
  const queue = new QueueClient(
    `http://127.0.0.1:${azurite.port}/${name}/${randomUUID()}`,
    new StorageSharedKeyCredential(name, key),
  );
  await queue.create();
  return {
    source: () => azureQueueSource(queue, { visibilityTimeout: leaseSeconds }),
    sendRaw: (text) => queue.sendMessage(text),
    async send(values) {
      for (const value of values) await queue.sendMessage(JSON.stringify(value));
    },
    size: async () => (await queue.getProperties()).approximateMessagesCount,
  };
}

// The limit is 64 KiB once the text is in XML, where its two quotes take six bytes each.
conforms(open, { ordered: false, largest: 64 * 1024 - 10, leases: true, raw: true });
