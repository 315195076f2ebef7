export * from "./changes.js";
export * from "./isolate.js";
export * from "./loop.js";
export * from "./searches.js";
export * from "./stop-deadline.js";
