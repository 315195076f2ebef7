export * from "./iterable.js";
export * from "./stream.js";
export * from "./streams.js";
