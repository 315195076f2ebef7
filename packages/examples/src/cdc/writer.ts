import { defineActor, PermanentError } from "ringstage";
import { type Change, now } from "./change.js";
import { apply, connect } from "./database.js";
import { type Delays, record } from "./delays.js";

/** Writes each batch of changes in one transaction. */
export default defineActor(
  import.meta.url,
  async ({ target, delays }: { target: string; delays: Delays }, { index }) => {
    let database = await connect(target);
    const written = { orders: -1, logs: -1 };
    let logsWrittenAt = 0;
    return {
      async receiveBatch(batch: Iterable<Change>, { attempt }) {
        const changes = [...batch];
        const seen = { ...written };
        for (const { table, position } of changes) {
          if (position <= seen[table])
            throw new PermanentError(`Change ${position} came after ${seen[table]}`);
          seen[table] = position;
        }
        // The connection may be what failed.
        if (attempt > 1) database = await database.close().then(() => connect(target));
        await apply(database, changes);
        Object.assign(written, seen);

        const time = now();
        for (const { table, at } of changes) record(delays, table, time - at);
        const oldestLog = changes.find(({ table }) => table === "logs");
        if (oldestLog === undefined) return;
        delays.longestStall[index] = Math.max(
          delays.longestStall[index],
          time - Math.max(logsWrittenAt, oldestLog.at),
        );
        logsWrittenAt = time;
      },
      stop: () => database.close(),
    };
  },
);
