export * from "./attempt.js";
export * from "./outcomes.js";
export * from "./quarantine.js";
export * from "./timekeeper.js";
export * from "./worker.js";
