import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { request } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { createSystem, defineActor } from "ringstage";
import { serveDashboard } from "ringstage/dashboard";
import { expect, onTestFinished, test } from "vitest";

const failing = defineActor(import.meta.url, () => ({ receive: () => Promise.reject(new Error("no")) }));

async function fetchAs(url, options) {
  const [response] = await once(request(url, options).end(), "response");
  return { status: response.statusCode, body: await text(response) };
}

test("it answers reads on loopback, and refuses a foreign Host", async () => {
  await using system = createSystem();
  await using dashboard = await serveDashboard(system, { allowedHosts: ["Ops.example"] });
  const { url } = dashboard;
  const hosts = [
    "localhost:1",
    "ops.example",
    "evil.example",
    "localhost.evil.example",
    "127.0.0.1@evil.example",
  ];
  const statuses = await Promise.all(
    hosts.map(async (host) => (await fetchAs(`${url}stats.json`, { headers: { host } })).status),
  );
  expect([new URL(url).hostname, statuses]).toEqual(["127.0.0.1", [200, 200, 403, 403, 403]]);
  expect([
    (await fetchAs(url, { method: "POST" })).status,
    (await fetchAs(`${url}package.json`)).status,
  ]).toEqual([405, 404]);
});

test("it lists dead letters, an earlier process's too, without their messages", async () => {
  const dataDir = mkdtempSync(join(tmpdir(), "ringstage-dashboard-"));
  onTestFinished(() => rmSync(dataDir, { recursive: true }));
  const bodies = [];
  for (const name of ["earlier", "later"]) {
    await using system = createSystem({ dataDir, log: false });
    await using dashboard = await serveDashboard(system);
    await (await system.spawn(failing, { name, thread: "main" })).tell("a secret");
    await once(system, "deadLetter");
    bodies.push((await fetchAs(`${dashboard.url}stats.json`)).body);
  }
  expect(JSON.parse(bodies[1]).deadLetters.latest.map(({ actor, error }) => [actor, error])).toEqual([
    ["later", "no"],
    ["earlier", "no"],
  ]);
  expect(bodies.join()).not.toContain("secret");
});
