import { readFlags } from "../flags.js";

const flags = readFlags(
  `Usage: pnpm example streams [--messages N] [--nats URL [--processes 3] [--kill]]

A fast and a slow subscriber read the memory source. Pressure rises, the intake pauses and recovers, and nothing is lost.

  --messages N    by default 1,638,400, which is 100 times the cache; with --nats, 100,000
  --nats URL      several processes share one durable consumer of this server (nats-server -js) instead.
                  It makes a stream named ringstage-example-PID there, and deletes it at the end
  --processes N   how many
  --kill          SIGKILL one of them a quarter of the way through`,
  { messages: 0, nats: "", processes: 3, kill: false },
);
if (flags.processes < (flags.kill ? 2 : 1)) {
  console.error("--processes must leave at least one to read the stream");
  process.exit(2);
}

const whole =
  flags.nats === ""
    ? await (await import("./local.js")).runLocal(flags.messages || 1_638_400)
    : await (await import("./cluster.js")).runCluster(
        flags.nats,
        flags.messages || 100_000,
        flags.processes,
        flags.kill,
      );
process.exitCode = whole ? 0 : 1;
