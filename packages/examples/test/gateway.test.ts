import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { Checker } from "../dist/gateway/checker.js";
import { readings } from "../dist/gateway/readings.js";
import { headerFor, PLACES, segmentName } from "../dist/gateway/segments.js";
import { verify } from "../dist/gateway/verify.js";
import { example } from "./run.js";

test("the gateway stores each point once, through every memory level, a SIGKILL and failing writes", async () => {
  const { stdout } = await example("gateway", "--points", "200000", "--limit-mb", "220");
  expect(stdout).toMatch(
    /Both stored every point once.*rubbish is told: Expected point 0.*yellow.*orange.*red.*exited with 75: [1-9]/s,
  );
  expect(stdout).toMatch(
    /1 was retried and 1 diverted.*none lost or doubled.\n[1-9][\d,]* were coalesced, and sampling spared [1-9]/s,
  );
});

test.each([
  ["not stored", [0, 1]],
  ["stored twice", [0, 1, 1, 2]],
])("its check notices a point that is %s", (fault, seqs) => {
  const folder = mkdtempSync(join(tmpdir(), "ringstage-verify-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const place of PLACES) mkdirSync(join(folder, place));
  const batches = seqs
    .map((seq) => readings(0, seq, 1))
    .flatMap((records, number) => [headerFor(number, records), records]);
  writeFileSync(join(folder, "segments", segmentName(0)), Buffer.concat(batches));
  expect(() => verify(folder, [3])).toThrow(fault);
});

test("wherever a stream is split, the bad record in it is never completed", () => {
  const stream = Buffer.concat([readings(1, 0, 2), readings(1, 5, 2)]);
  for (let cut = 0; cut < 192; cut++) {
    const checker = new Checker(1, 0);
    const passed = checker.pass(stream.subarray(0, cut)).length + checker.pass(stream.subarray(cut)).length;
    expect([Math.floor(passed / 64), checker.problem]).toEqual([2, expect.stringContaining("point 2")]);
  }
});
