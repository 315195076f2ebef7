export * from "./deadlocks.js";
export * from "./stalls.js";
