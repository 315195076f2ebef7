export * from "./logger.js";
export * from "./throttled-log.js";
