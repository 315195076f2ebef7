import { expect, test } from "vitest";
import { example } from "./run.js";

test("an example takes --dashboard, and stays until it is interrupted", async () => {
  const running = example("hello", "--dashboard");
  const output = { text: "" };
  running.child.stderr.on("data", (chunk) => (output.text += chunk));
  await expect.poll(() => output.text, { timeout: 30_000 }).toContain("Ctrl-C");
  expect(await (await fetch(/http\S+/.exec(output.text)[0])).text()).toContain("<title>Ringstage");
  running.child.kill("SIGINT");
  expect((await running).stdout).toBe("1000000\n");
});
