export {
  Miss,
  type Orphan,
  type Quota,
  type RecordRef,
  type RingId,
  SentLog,
  Staged,
  State,
} from "@ringstage/queue/ring";
export * from "./address.js";
export * from "./batch.js";
export * from "./consumer.js";
export * from "./counters.js";
export { Asker, type EnvelopeFields, type Extras, Flag, threadSlotOfSender, WithToken } from "./envelope.js";
export { NOTHING, Notice } from "./inbox.js";
export * from "./lane-names.js";
export * from "./letter.js";
export * from "./mailbox.js";
export * from "./meter.js";
export * from "./outcome-writer.js";
export * from "./pool.js";
export * from "./producer.js";
export * from "./records.js";
export * from "./ring-counts.js";
export * from "./rings.js";
export * from "./shared-state.js";
export * from "./status.js";
export * from "./system-handle.js";
export * from "./timings.js";
