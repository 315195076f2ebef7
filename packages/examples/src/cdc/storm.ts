import { setTimeout } from "node:timers/promises";
import { type Change, now, type Table } from "./change.js";
import type { Row } from "./database.js";

export interface Load {
  readonly logs: number;
  readonly orders: number;
  /** Changes a second. */
  readonly rate: number;
}

/** Where changes come from. */
export interface Source {
  /** Calls `deliver` with each change in order, and waits for it. */
  read(deliver: (change: Change) => Promise<void>): Promise<void>;
  /** Notes that all changes up to this one are safe in the target. */
  commit(position: number): Promise<void>;
  /** The rows as they stand at the end, by id. */
  pagesOf(table: Table): AsyncIterable<Row[]>;
  close(): Promise<void>;
}

const logBody = (id: number): string => `GET /items/${id % 9973} 200`;

/** A storm of log rows, with changes to orders spread evenly among them. Each order is changed several times. */
export class Storm implements Source {
  committed = -1;
  readonly #orders = new Map<number, string>();

  constructor(readonly load: Load) {}

  /** The source keeps its schedule whatever the reader does: a change that is read late is already old. */
  async read(deliver: (change: Change) => Promise<void>): Promise<void> {
    const { logs, orders, rate } = this.load;
    const start = now();
    let [ordered, time] = [0, start];
    for (let position = 0; position < logs + orders; position++) {
      const at = start + (position * 1000) / rate;
      for (; time < at; time = now()) if (now() < at) await setTimeout(1);
      const id = position - ordered;
      const isOrder = ordered < ((position + 1) * orders) / (logs + orders);
      await deliver(
        isOrder
          ? this.#order(ordered++, position, at)
          : { table: "logs", id, body: logBody(id), position, at },
      );
    }
  }

  async commit(position: number): Promise<void> {
    this.committed = position;
  }

  async *pagesOf(table: Table): AsyncIterable<Row[]> {
    if (table === "orders")
      yield [...this.#orders].sort(([a], [b]) => a - b).map(([id, body]) => ({ id, body }));
    for (let from = 0; table === "logs" && from < this.load.logs; from += 10_000) {
      yield Array.from({ length: Math.min(10_000, this.load.logs - from) }, (_, i) => ({
        id: from + i,
        body: logBody(from + i),
      }));
    }
  }

  async close(): Promise<void> {}

  /** A few recent orders are inserted, updated, deleted and inserted again, often within one batch. */
  #order(n: number, position: number, at: number): Change {
    const dice = Math.imul(n + 1, 0x9e3779b1) >>> 8;
    const id = (n >> 2) + (dice % 8);
    const body = this.#orders.has(id) && (dice >> 3) % 4 === 0 ? null : `revision ${n}`;
    if (body === null) this.#orders.delete(id);
    else this.#orders.set(id, body);
    return { table: "orders", id, body, position, at };
  }
}
