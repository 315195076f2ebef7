export type { Wait } from "@ringstage/base";
export { type ErrorCode, RingstageError } from "@ringstage/base";
export { type Codec, type Field, f64, i32, struct } from "./codec/fixed.js";
export { attachQueue, createQueue } from "./queue/attach.js";
export { EMPTY } from "./queue/ends.js";
export type { QueueHandle, QueueOptions } from "./queue/handle.js";
export type { PushResult, Queue } from "./queue/queue.js";
