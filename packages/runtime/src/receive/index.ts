export * from "./attempt.js";
export * from "./handler-timer.js";
export * from "./outcomes.js";
export * from "./quarantine.js";
export * from "./worker.js";
