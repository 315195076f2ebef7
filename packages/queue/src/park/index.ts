export { Doorbell } from "./doorbell.js";
export { createSelector, Selector, type SelectorHandle } from "./selector.js";
export { allowsNaps, NAP_MS, pause, Spin } from "./spin.js";
