export * from "./logger.js";
export * from "./throttle.js";
