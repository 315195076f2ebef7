/** How near the process is to its memory limit. */
export type MemoryLevel = "ok" | "yellow" | "orange" | "red";

/** In shared memory a level is its index here. */
export const MEMORY_LEVELS: readonly MemoryLevel[] = ["ok", "yellow", "orange", "red"];
export const ORANGE: number = MEMORY_LEVELS.indexOf("orange");

/** Options of the memory guard. */
export interface MemoryOptions {
  /** Default: the container's limit, or else the machine's memory. */
  limitBytes?: number;
  /** Shares of the limit. Default 0.6, 0.75 and 0.85. */
  levels?: { yellow: number; orange: number; red: number };
  /** Halves the default quotas, and scales the levels down so that red is at 0.7 at most. */
  strict?: boolean;
}
