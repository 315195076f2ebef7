export const TABLES = ["orders", "logs"] as const;
export type Table = (typeof TABLES)[number];

/** One row's change. An insert or update carries the whole row, and a delete has a null body. */
export interface Change {
  readonly table: Table;
  /** The primary key. */
  readonly id: number;
  readonly body: string | null;
  /** Its place in the source's log, and when the source made it. */
  readonly position: number;
  readonly at: number;
}

/** Milliseconds, on a clock that all threads share. */
export function now(): number {
  return performance.timeOrigin + performance.now();
}

/**
 * What a run of changes comes to: the last for each row. Grouping them as deletes, updates and inserts
 * without this step would bring back a row that was inserted and then deleted.
 */
export function netEffect(changes: Iterable<Change>): Record<Table, Map<number, string | null>> {
  const net = { orders: new Map(), logs: new Map() };
  for (const { table, id, body } of changes) net[table].set(id, body);
  return net;
}
