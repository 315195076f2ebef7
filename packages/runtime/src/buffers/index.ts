export * from "./detach.js";
export * from "./owned-buffers.js";
export * from "./rent-queue.js";
export * from "./rented.js";
export * from "./stats.js";
