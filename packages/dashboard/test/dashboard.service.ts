import { createSystem, defineActor } from "ringstage";
import { serveDashboard } from "ringstage/dashboard";
import { expect, test } from "vitest";
import { launch } from "./browser.js";

const MARKUP = '<img src=x onerror="document.title=1">';

test("in Chromium the charts are drawn and move, and names and errors stay text", async () => {
  await using system = createSystem({ log: false });
  await using dashboard = await serveDashboard(system);
  await using browser = await launch();
  const receive = ({ fail }) => fail && Promise.reject(new Error(`<b>${MARKUP}`));
  const ref = await system.spawn(
    defineActor(import.meta.url, () => ({ receive })),
    { name: MARKUP, thread: "main", lanes: { by: "lane" } },
  );
  const page = await browser.newPage();
  const problems = [];
  page.on("pageerror", (error) => problems.push(error.message));
  page.on(
    "console",
    (message) =>
      message.type() === "error" &&
      !message.location().url.endsWith("favicon.ico") &&
      problems.push(message.text()),
  );
  page.on("request", (request) => request.url().startsWith(dashboard.url) || problems.push(request.url()));
  await page.goto(dashboard.url);
  await page.getByText("Dead letters: 0").waitFor();
  const drawn = () => page.locator("#throughput canvas").evaluate((canvas) => canvas.toDataURL());
  const before = await drawn();

  await ref.ask({ lane: "<i>" });
  await ref.tell({ fail: true });
  await page.getByText("Dead letters: 1").waitFor();
  expect(await page.locator("#letters td").allTextContents()).toEqual([
    expect.any(String),
    MARKUP,
    "threw",
    "1",
    `<b>${MARKUP}`,
  ]);
  expect(await page.locator("#depth .u-label").allTextContents()).toContain(`${MARKUP} / <i>`);
  expect([
    await page.locator("canvas").count(),
    await page.locator("img, b, i").count(),
    await page.title(),
    problems,
  ]).toEqual([6, 0, "Ringstage", []]);
  expect(await drawn()).not.toBe(before);
});
