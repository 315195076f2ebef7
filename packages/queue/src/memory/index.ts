export { Arena, type ArenaHandle, createArena } from "./arena.js";
export { Copy, compact } from "./copy.js";
export { Pin, Size } from "./layout.js";
export { Pages } from "./pages.js";
export type { Payload, Transferable } from "./view.js";
export { aligned, Pair, reserve, reserving, View, WordSlice, wordsIn } from "./view.js";
