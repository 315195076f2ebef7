export { Arena, type ArenaHandle, createArena } from "./arena.js";
export { Copy, compact } from "./copy.js";
export { Pin, Size } from "./layout.js";
export { Pages } from "./pages.js";
export {
  aligned,
  type Cargo,
  Pair,
  type Payload,
  reserve,
  reserving,
  Stretch,
  View,
  wordsIn,
} from "./view.js";
