export * from "./custodian.js";
export * from "./dead-letters/archive.js";
export * from "./dead-letters/letter.js";
export * from "./dead-letters/office.js";
export * from "./dead-letters/store.js";
export * from "./delays.js";
export * from "./disk/data-dir.js";
export * from "./spill.js";
