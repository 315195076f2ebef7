// Starts the brokers on loopback. Each is on the PATH, or where .ci/run installs it.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { connect, createServer } from "node:net";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { vi } from "vitest";

const root = join(import.meta.dirname, "../../..");

const PATH = [
  process.env.PATH,
  "/usr/sbin",
  join(root, ".tools/moto/bin"),
  join(root, ".tools/azurite/node_modules/.bin"),
].join(delimiter);

/** `command` is given the port and a folder. `env` is added to this process's. */
async function serve(command, env = {}) {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address();
  await once(probe.close(), "close");
  const folder = mkdtempSync(join(tmpdir(), "ringstage-broker-"));
  const [program, ...args] = command(port, folder).split(" ");
  const running = { child: undefined };

  async function start() {
    running.child = spawn(program, args, {
      cwd: folder,
      stdio: "ignore",
      env: { ...process.env, ...env, PATH },
    });
    await once(running.child, "spawn");
    await vi.waitFor(() => once(connect(port, "127.0.0.1").end(), "connect"), {
      timeout: 50_000,
      interval: 100,
    });
  }
  async function end(signal) {
    running.child.kill(signal);
    await once(running.child, "exit");
  }
  await start();
  return {
    port,
    restart: () => end("SIGTERM").then(start),
    stop: () => end("SIGKILL").then(() => rmSync(folder, { recursive: true })),
  };
}

export const AZURE_ACCOUNT = { name: "ringstage", key: Buffer.from("dummy").toString("base64") };

export const startNats = () =>
  serve((port, folder) => `nats-server -js -a 127.0.0.1 -p ${port} -sd ${folder}`);
export function startMoto() {
  const command = (port, folder) => {
    // Moto takes no lock between finding a message and hiding it, so two of its threads can give out the same one.
    writeFileSync(join(folder, "sitecustomize.py"), "import sys\nsys.setswitchinterval(60)\n");
    return `moto_server -H 127.0.0.1 -p ${port}`;
  };
  return serve(command, { AWS_EC2_METADATA_DISABLED: "true", PYTHONPATH: "." });
}
export const startAzurite = () =>
  serve(
    (port) =>
      `azurite-queue --queueHost 127.0.0.1 --queuePort ${port} --silent --inMemoryPersistence --skipApiVersionCheck --disableTelemetry`,
    {
      AZURITE_ACCOUNTS: `${AZURE_ACCOUNT.name}:${AZURE_ACCOUNT.key}`,
    },
  );
