// What the runtime builds on. None of it is public but what index.ts exports.
export { keepErrorClass } from "./codec/error-fields.js";
export {
  codecFor,
  FixedCodec,
  Kind as FieldKind,
  read as readField,
  type Schema,
  Struct,
  type StructField,
  structOf,
} from "./codec/fixed.js";
export { CodecFormat, type Format, ValueFormat } from "./codec/format.js";
export { RawRecord } from "./codec/raw.js";
export { createShapeTable, ShapeTable } from "./codec/shape-table.js";
export { type Extension, type Hold, NEEDS_EXTENSION } from "./codec/tags.js";
export { uncloneable } from "./codec/uncloneable.js";
export { shareClass } from "./copies.js";
export * from "./index.js";
export { Arena, type ArenaHandle, createArena } from "./memory/arena.js";
export { Bulletin, createBulletin } from "./memory/bulletin.js";
export { cgroupValues } from "./memory/cgroup.js";
export { Copy, compact } from "./memory/copy.js";
export { randomId } from "./memory/id.js";
export { Pin, Size } from "./memory/layout.js";
export { memoryLimit } from "./memory/limit.js";
export { Pages } from "./memory/pages.js";
export {
  aligned,
  type Cargo,
  Pair,
  type Payload,
  reserve,
  reserving,
  Stretch,
  View,
  wordsIn,
} from "./memory/view.js";
export * from "./options.js";
export { BACKLOG_SHARE, backlogCost, checkBacklog, joinBacklog, leaveBacklog } from "./park/backlog.js";
export { type Clock, realClock, sleep, type Timer } from "./park/clock.js";
export { type Deferred, deferred } from "./park/deferred.js";
export { Doorbell } from "./park/doorbell.js";
export { type Link, List } from "./park/list.js";
export * from "./park/patience.js";
export { DONE, now, pace, slice } from "./park/slice.js";
export { allowsNaps, NAP_MS, Spin, standBack } from "./park/spin.js";
export { createSwitchboard, Switchboard, type SwitchboardHandle } from "./park/switchboard.js";
export type { RingId } from "./ring/cursor.js";
export { Gauge } from "./ring/gauge.js";
export { Head, Miss } from "./ring/head.js";
export { destroyRing, openRing, type Quota } from "./ring/lifecycle.js";
export { costOf, payloadStart, payloadView, RecordWord, State, seatOf, stateOf } from "./ring/record.js";
export { type Orphan, repair } from "./ring/repair.js";
export { mark, publish, publishAll, settle, settleMany } from "./ring/settle.js";
export { SoleHead } from "./ring/sole-head.js";
export { isPending, ringOf, type Spot, serialOf, Trail } from "./ring/spot.js";
export { Staged } from "./ring/staged.js";
export { Tail } from "./ring/tail.js";
export * from "./timers.js";
