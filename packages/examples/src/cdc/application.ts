// The application whose database is being replicated. It ends by writing a marker into the log.
import { workerData } from "node:worker_threads";
import type { Change } from "./change.js";
import { apply, connect } from "./database.js";
import { Storm } from "./storm.js";

const database = await connect(workerData.url);
const changes: Change[] = [];
await new Storm(workerData.load).read(async (change) => {
  if (changes.push(change) === 500) await apply(database, changes.splice(0));
});
await apply(database, changes);
await database.query("SELECT pg_logical_emit_message(true, 'ringstage_cdc', 'end')");
await database.close();
