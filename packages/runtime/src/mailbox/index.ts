export {
  Miss,
  type Orphan,
  type Quota,
  type RingId,
  type Spot,
  Staged,
  State,
  Trail,
} from "@ringstage/queue/ring";
export * from "./address.js";
export * from "./batch.js";
export * from "./consumer.js";
export * from "./endings.js";
export { Asker, type Extras, Flag, type Postmark, seatOfOrigin, WithToken } from "./envelope.js";
export { NOTHING, Notice } from "./inbox.js";
export * from "./lane-names.js";
export * from "./letter.js";
export * from "./mailbox.js";
export * from "./meter.js";
export * from "./pool.js";
export * from "./producer.js";
export * from "./records.js";
export * from "./ring-counts.js";
export * from "./rings.js";
export * from "./site.js";
export * from "./status.js";
export * from "./system-handle.js";
export * from "./tally.js";
export * from "./timings.js";
