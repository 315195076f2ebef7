import { type Change, netEffect, TABLES, type Table } from "./change.js";

export type Row = { id: number; body: string };

export interface Database {
  query(sql: string, values?: unknown[]): Promise<{ rows: unknown[] }>;
  close(): Promise<void>;
}

const PAGE = 20_000;

/** A postgres:// URL, or else the folder of an embedded PGlite. */
export async function connect(where: string): Promise<Database> {
  if (!/^postgres(ql)?:/.test(where)) return (await import("@electric-sql/pglite")).PGlite.create(where);
  const client = new (await import("pg")).Client(where);
  // A lost connection fails the next query, and that is where it is dealt with.
  await client.on("error", () => {}).connect();
  return { query: (sql, values) => client.query(sql, values), close: () => client.end() };
}

/** The example touches nothing outside its own schema. */
export async function createTables(database: Database): Promise<void> {
  await database.query("DROP SCHEMA IF EXISTS ringstage_cdc CASCADE");
  await database.query("CREATE SCHEMA ringstage_cdc");
  for (const table of TABLES)
    await database.query(`CREATE TABLE ringstage_cdc.${table} (id integer PRIMARY KEY, body text NOT NULL)`);
}

/** One transaction. Running it twice does no harm, so it is safe to retry. */
export async function apply(database: Database, changes: Iterable<Change>): Promise<void> {
  const net = netEffect(changes);
  const [orders, logs] = TABLES.map((table) => JSON.stringify([...net[table]]));
  const steps = TABLES.map(
    (
      table,
      i,
    ) => `${table} AS (SELECT (row->>0)::integer AS id, row->>1 AS body FROM jsonb_array_elements($${i + 1}::text::jsonb) AS row),
      ${table}_gone AS (DELETE FROM ringstage_cdc.${table} WHERE id = ANY (ARRAY(SELECT id FROM ${table} WHERE body IS NULL))),
      ${table}_kept AS (INSERT INTO ringstage_cdc.${table} SELECT * FROM ${table} WHERE body IS NOT NULL
        ON CONFLICT (id) DO UPDATE SET body = excluded.body)`,
  );
  await database.query(`WITH ${steps.join(", ")} SELECT 1`, [orders, logs]);
}

export async function* pagesOf(database: Database, table: Table): AsyncIterable<Row[]> {
  for (let after = -1; ;) {
    const { rows } = await database.query(
      `SELECT id, body FROM ringstage_cdc.${table} WHERE id > $1 ORDER BY id LIMIT ${PAGE}`,
      [after],
    );
    if (rows.length === 0) return;
    yield rows as Row[];
    after = (rows[rows.length - 1] as Row).id;
  }
}

/** The count of rows, if the two have the same. It throws at the first difference. */
export async function compare(source: AsyncIterable<Row[]>, target: AsyncIterable<Row[]>): Promise<number> {
  const pages = source[Symbol.asyncIterator]();
  let expected: Row[] = [];
  let next = 0;
  const refill = async (): Promise<void> => {
    [expected, next] = [(await pages.next()).value ?? [], 0];
  };
  let count = 0;
  for await (const page of target) {
    for (const row of page) {
      if (next === expected.length) await refill();
      const wanted = expected[next++];
      if (wanted?.id !== row.id || wanted.body !== row.body)
        throw new Error(`The target has ${JSON.stringify(row)} for ${JSON.stringify(wanted)}`);
      count++;
    }
  }
  if (next === expected.length) await refill();
  if (next < expected.length) throw new Error(`The target lacks ${JSON.stringify(expected[next])}`);
  return count;
}
