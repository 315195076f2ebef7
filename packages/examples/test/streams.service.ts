import { on } from "node:events";
import { startNats } from "@ringstage/connectors/test/servers";
import { expect, onTestFinished, test } from "vitest";
import { example } from "./run.js";

test("processes that share a consumer handle every message, through a SIGKILL and a restart of the server", async () => {
  const server = await startNats();
  onTestFinished(server.stop);
  const running = example("streams", "--nats", `127.0.0.1:${server.port}`, "--messages", "30000", "--kill");
  for await (const [text] of on(running.child.stdout, "data", { close: ["end"] }))
    if (text.includes("Killed")) break;
  await server.restart();
  const { stdout } = await running;
  expect(stdout).toMatch(
    /lost its connection.*All 30,000 were handled at least once; [\d,]+ were duplicates/s,
  );
});
