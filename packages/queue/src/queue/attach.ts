import { fields, invalidOption, show } from "@ringstage/base";
import type { Codec } from "../codec/fixed.js";
import type { Handle, QueueHandle, QueueOptions } from "./handle.js";
import { codecRule, createHandle, LAYOUT } from "./handle.js";
import { type Queue, RingQueue } from "./queue.js";

/** A thread has one Queue per queue: its pushes have one order, and its ends one position. */
const attached = new Map<string, WeakRef<Queue<unknown>>>();
const collected = new FinalizationRegistry<string>((id) => {
  if (attached.get(id)?.deref() === undefined) attached.delete(id);
});
const optionsRule = fields({ codec: codecRule });

/**
 * Makes a bounded queue in shared memory.
 *
 * @example
 * const jobs = createQueue<string>({ messages: 1024 });
 * const worker = new Worker("./worker.js", { workerData: jobs.handle });
 * jobs.watch(worker);
 * await jobs.push("resize cat.png");
 */
export function createQueue<T>(options: QueueOptions<T> = {}): Queue<T> {
  return attachQueue(createHandle(options) as QueueHandle<T>, { codec: options.codec });
}

/** This thread's end of a queue that another thread made. `codec` is needed only if you wrote it yourself. */
export function attachQueue<T>(handle: QueueHandle<T>, options: { codec?: Codec<T> } = {}): Queue<T> {
  optionsRule(options, "options");
  const { id, control, layout } = (handle ?? {}) as Partial<Handle>;
  if (typeof id !== "string" || !(control instanceof SharedArrayBuffer))
    throw invalidOption(`attachQueue takes a queue's handle, not ${show(handle)}`);
  if (layout !== LAYOUT)
    throw invalidOption("Another release of Ringstage made this queue; use the same release at both ends");
  let queue = attached.get(id)?.deref();
  if (queue === undefined) {
    queue = new RingQueue(handle as Handle, options.codec);
    attached.set(id, new WeakRef(queue));
    collected.register(queue, id);
  }
  return queue as Queue<T>;
}
