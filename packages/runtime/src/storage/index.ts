export * from "./dead-letters/archive.js";
export * from "./dead-letters/letter.js";
export * from "./dead-letters/queue.js";
export * from "./dead-letters/store.js";
export * from "./delays.js";
export * from "./disk/data-dir.js";
export * from "./forwarder.js";
export * from "./spill.js";
