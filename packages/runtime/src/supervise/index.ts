export * from "./actor-cell.js";
export * from "./job-pool.js";
export * from "./platform.js";
export * from "./supervisor.js";
export * from "./thread.js";
export * from "./unref.js";
