export { Doorbell } from "./doorbell.js";
export { allowsNaps, NAP_MS, Spin, standBack } from "./spin.js";
export { createSwitchboard, Switchboard, type SwitchboardHandle } from "./switchboard.js";
