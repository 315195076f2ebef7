export * from "./deadlocks.js";
export * from "./stall-reporter.js";
