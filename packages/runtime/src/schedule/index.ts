export * from "./changes.js";
export * from "./deadline.js";
export * from "./in-slices.js";
export * from "./isolate.js";
export * from "./loop.js";
