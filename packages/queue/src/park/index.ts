export { Doorbell } from "./doorbell.js";
export { JobTimes } from "./job-times.js";
export { Monitor } from "./monitor.js";
export { createSelector, Selector, type SelectorHandle } from "./selector.js";
export { lowestBit, Order } from "./signals.js";
export { outlastsNap, ROOM_NAP_MS, Spin } from "./spin.js";
