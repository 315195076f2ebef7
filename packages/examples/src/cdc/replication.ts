import { Worker } from "node:worker_threads";
import { LogicalReplicationService, type Pgoutput, PgoutputPlugin } from "pg-logical-replication";
import type { Change, Table } from "./change.js";
import { connect, createTables, type Database, pagesOf, type Row } from "./database.js";
import type { Load, Source } from "./storm.js";

const NAME = "ringstage_cdc";

/** Reads PostgreSQL's logical replication stream, while another thread plays the storm into that database. */
export class Replication implements Source {
  readonly #service: LogicalReplicationService;
  /** The transactions that have been read and not acknowledged, each with the position of its last change. */
  readonly #unacknowledged: { position: number; lsn: string }[] = [];
  #acknowledged = "0/0";

  private constructor(
    readonly url: string,
    readonly load: Load,
    readonly database: Database,
  ) {
    // With a timeout, the client would acknowledge all that it had read, written or not.
    const acknowledge = { auto: false, timeoutSeconds: 0 } as const;
    this.#service = new LogicalReplicationService(
      { connectionString: url },
      { acknowledge, flowControl: { enabled: true } },
    );
    this.#service.on("heartbeat", (_lsn, _time, wanted) => {
      if (wanted) this.#service.acknowledge(this.#acknowledged);
    });
  }

  static async open(url: string, load: Load): Promise<Replication> {
    const database = await connect(url);
    await dropSlot(database);
    await createTables(database);
    await database.query(`CREATE PUBLICATION ${NAME} FOR TABLE ${NAME}.orders, ${NAME}.logs`);
    await database.query(`SELECT pg_create_logical_replication_slot('${NAME}', 'pgoutput')`);
    return new Replication(url, load, database);
  }

  read(deliver: (change: Change) => Promise<void>): Promise<void> {
    let position = -1;
    let at = 0;
    let ended = false;
    return new Promise((resolve, reject) => {
      this.#service.on("error", reject).on("data", async (_lsn: string, message: Pgoutput.Message) => {
        if (message.tag === "begin") at = Number(message.commitTime) / 1000;
        if (message.tag === "message") ended ||= message.prefix === NAME;
        if (message.tag === "commit")
          this.#unacknowledged.push({ position, lsn: message.commitLsn as string });
        if (message.tag === "commit" && ended) resolve();
        if (message.tag !== "insert" && message.tag !== "update" && message.tag !== "delete") return;
        const { id, body = null } = (
          message.tag === "delete" ? { id: message.key?.id } : message.new
        ) as Partial<Row>;
        await deliver({
          table: message.relation.name as Table,
          id: id as number,
          body,
          position: ++position,
          at,
        });
      });
      this.#service
        .subscribe(new PgoutputPlugin({ protoVersion: 1, publicationNames: [NAME], messages: true }), NAME)
        .catch(reject);
      new Worker(new URL("./application.js", import.meta.url), {
        workerData: { url: this.url, load: this.load },
      }).on("error", reject);
    });
  }

  async commit(position: number): Promise<void> {
    const whole = this.#unacknowledged.findLastIndex((transaction) => transaction.position <= position);
    this.#acknowledged = this.#unacknowledged.splice(0, whole + 1).at(-1)?.lsn ?? this.#acknowledged;
    await this.#service.acknowledge(this.#acknowledged);
  }

  pagesOf(table: Table): AsyncIterable<Row[]> {
    return pagesOf(this.database, table);
  }

  async close(): Promise<void> {
    await this.#service.stop();
    await dropSlot(this.database);
    await this.database.close();
  }
}

/** A slot that is left behind makes the server keep its log for ever. */
async function dropSlot(database: Database): Promise<void> {
  const ours = `FROM pg_replication_slots WHERE slot_name = '${NAME}'`;
  await database.query(`SELECT pg_terminate_backend(active_pid, 5000) ${ours} AND active`);
  await database.query(`SELECT pg_drop_replication_slot(slot_name) ${ours}`);
  await database.query(`DROP PUBLICATION IF EXISTS ${NAME}`);
}
