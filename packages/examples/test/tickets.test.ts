import { once } from "node:events";
import { rmSync } from "node:fs";
import { dirname } from "node:path";
import { expect, test } from "vitest";
import { example } from "./run.js";

test("under its own load, the ledger balances", async () => {
  const { stdout } = await example("tickets", "--tickets", "200");
  expect(stdout).toMatch(/actors, steady .* 200 +0\n[\s\S]*The ledger balances/);
});

test("it serves requests, and drains on SIGTERM", async () => {
  const running = example("tickets", "--serve");
  const [, url, auditFile] = /(http:[^,]+).*log is (.*)\. Try/.exec(
    (await once(running.child.stdout, "data"))[0],
  );
  const post = async (body) => {
    const response = await fetch(`${url}/tickets`, { method: "POST", body });
    return response.json().then(() => response.status);
  };
  const ticket = JSON.stringify({ title: "Printer on fire", assignee: "ops" });
  expect([await post(ticket), await post("{"), await post("x".repeat(20_000))]).toEqual([202, 400, 413]);
  expect(await (await fetch(`${url}/tickets/1`)).json()).toEqual({ id: 1, ...JSON.parse(ticket) });
  expect(await (await fetch(`${url}/inbox/ops`)).json()).toEqual(["Printer on fire"]);

  const statuses = [];
  for (let i = 0; i < 300; i++) statuses.push(await post(ticket));
  running.child.kill("SIGTERM");
  const accepted = 1 + statuses.filter((status) => status === 202).length;
  expect((await running).stdout).toMatch(
    new RegExp(`${accepted} lines in the audit log.*\nThe ledger balances`),
  );
  rmSync(dirname(auditFile), { recursive: true });
});

test("--help lists the examples, and a wrong name or flag fails", async () => {
  expect((await example("--help")).stdout).toMatch(/hello[\s\S]*tickets/);
  await expect(example("nope")).rejects.toMatchObject({ code: 2 });
  await expect(example("tickets", "--tickets", "many")).rejects.toMatchObject({ code: 2 });
});
