import { NO_SHAPE, type ShapeTable } from "./shape-table.js";

const MAX_NODES = 32_768;
const MAX_KEYS = 256;
const MAX_KEY_LENGTH = 128;

/** The keys of an object so far. */
export class KeyPath {
  shape = NO_SHAPE;
  sightings = 0;
  /** The last two branches taken, one of which is nearly always taken next. At first, neither is a branch. */
  recent: KeyPath = this;
  earlier: KeyPath = this;
  branches: Map<string, KeyPath> | undefined = undefined;
  readonly depth: number;

  constructor(
    readonly key: string,
    readonly parent: KeyPath | undefined,
    /** Set once the object looks like a dictionary: all its keys. The path is then that one object's, and off the trie. */
    readonly loose: string[] | undefined = undefined,
  ) {
    this.depth = parent === undefined ? 0 : parent.depth + 1;
  }

  keys(): string[] {
    if (this.loose !== undefined) return this.loose;
    const keys: string[] = [];
    for (let path: KeyPath = this; path.parent !== undefined; path = path.parent) keys.push(path.key);
    return keys.reverse();
  }
}

/** Finds an object's shape during the one pass that writes its values. */
export class KeyTrie {
  root = new KeyPath("", undefined);
  #nodes = 0;

  constructor(readonly table: ShapeTable | undefined) {}

  follow(path: KeyPath, key: string): KeyPath {
    const { recent } = path;
    return recent.key === key && recent !== path ? recent : this.#branch(path, key);
  }

  #branch(path: KeyPath, key: string): KeyPath {
    if (path.earlier.key === key && path.earlier !== path) return path.earlier;
    if (path.loose?.push(key)) return path;
    let next = path.branches?.get(key);
    if (next === undefined) {
      if (this.table === undefined || path.depth === MAX_KEYS || key.length > MAX_KEY_LENGTH)
        return new KeyPath(key, undefined, [...path.keys(), key]);
      if (++this.#nodes > MAX_NODES) {
        this.root = new KeyPath("", undefined);
        this.#nodes = 0;
      }
      next = new KeyPath(key, path);
      path.branches = (path.branches ?? new Map()).set(key, next);
    }
    path.earlier = path.recent;
    path.recent = next;
    return next;
  }

  /** Keys that come only once or twice, as ids do, never take up room in the shared table. */
  shapeOf(path: KeyPath): number {
    if (path.shape === NO_SHAPE && ++path.sightings === 3)
      path.shape = this.table?.intern(path.keys()) ?? NO_SHAPE;
    return path.shape;
  }
}
