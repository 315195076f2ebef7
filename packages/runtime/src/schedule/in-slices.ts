import { nextTurn } from "@ringstage/base";

const ITEMS_PER_TURN = 4096;

/** Calls `visit` for each item, and lets the event loop turn now and then. The items must bear changes meanwhile. */
export async function inSlices<T>(items: Iterable<T>, visit: (item: T) => void): Promise<void> {
  let count = 0;
  for (const item of items) {
    visit(item);
    if (++count % ITEMS_PER_TURN === 0) await nextTurn();
  }
}
