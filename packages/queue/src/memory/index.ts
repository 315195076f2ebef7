export { Arena, type ArenaHandle, createArena } from "./arena.js";
export { Copy, compact } from "./copy.js";
export { Pin, Size } from "./layout.js";
export { Pages } from "./pages.js";
export {
  aligned,
  Pair,
  type Payload,
  reserve,
  reserving,
  type Transferable,
  View,
  WordSlice,
  wordsIn,
} from "./view.js";
