// Needs PostgreSQL: `pnpm test:services` starts one.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { connect, createTables } from "../dist/cdc/database.js";
import { createDelays } from "../dist/cdc/delays.js";
import { replicate } from "../dist/cdc/pipeline.js";
import { Storm } from "../dist/cdc/storm.js";
import { example } from "./run.js";

const { SOURCE_URL, TARGET_URL } = process.env;

test.each([
  ["the built-in storm", []],
  ["logical replication", ["--source", SOURCE_URL]],
])("from %s into PostgreSQL, the target equals the source", async (_, more) => {
  const { stdout } = await example("cdc", "--logs", "60000", "--target", TARGET_URL, ...more);
  expect(stdout).toMatch(/equalled the source: (60\d{3}), \1, \1 rows/);
});

test("a row that the target refuses halts the pipeline, and the position never passes it", async () => {
  const dataDir = mkdtempSync(join(tmpdir(), "ringstage-cdc-"));
  const database = await connect(TARGET_URL);
  onTestFinished(() => database.close().then(() => rmSync(dataDir, { recursive: true })));
  await createTables(database);
  await database.query("ALTER TABLE ringstage_cdc.logs ADD CHECK (id <> 9000)");
  const source = new Storm({ logs: 12_000, orders: 0, rate: 4000 });
  await expect(
    replicate(source, {
      schedule: "fair lanes",
      target: TARGET_URL,
      workers: 1,
      dataDir,
      delays: createDelays(),
    }),
  ).rejects.toThrow("halted");
  const [{ highest }] = (await database.query("SELECT max(id) AS highest FROM ringstage_cdc.logs")).rows;
  expect([source.committed > 0, source.committed <= highest, highest < 9000]).toEqual([true, true, true]);
});
