import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createSystem, lazyActor } from "ringstage";
import { expect, onTestFinished } from "vitest";
import { Gate } from "./gate.js";

export const puppet = lazyActor(new URL("./actors/puppet.js", import.meta.url));
export const coded = (code, more = {}) => expect.objectContaining({ code, ...more });
export const range = (length) => Array.from({ length }, (_, i) => i);
export const record = (message, { state }) => void state.seen.push(message);

/** Stops at the first gate, then records the message. */
export async function gated(message, { state, gates }) {
  await gates[0].pass();
  state.seen.push(message);
}

/** A system that is drained when the test ends. Its `spawn` takes a puppet's functions beside the options. */
export function stage(options = {}, create = createSystem) {
  const system = create({ log: false, ...options });
  const gates = range(3).map(() => new Gate());
  onTestFinished(async () => {
    for (const gate of gates) gate.open();
    const { actors } = await system.drain({ timeoutMs: 2000 });
    for (const { accepted, done, failed, dead, dropped } of Object.values(actors)) {
      expect(done + failed + dead + dropped).toBe(accepted);
    }
  });
  return {
    system,
    gates,
    gate: gates[0],
    spawn({ setup, receive, receiveBatch, stop, data, ...rest } = {}) {
      const sources = Object.entries({ setup, receive, receiveBatch, stop }).map(([name, fn]) => [
        name,
        fn?.toString(),
      ]);
      return system.spawn(puppet, {
        args: { ...Object.fromEntries(sources), data, gates: gates.map(({ buffer }) => buffer) },
        ...rest,
      });
    },
    async letters() {
      const all = [];
      for await (const letter of system.deadLetters) all.push(letter);
      return all;
    },
  };
}

/** A folder that is removed when the test ends. */
export function scratch() {
  const folder = mkdtempSync(join(tmpdir(), "ringstage-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** The `log` option for a file, and what reads its lines. */
export function logFile() {
  const destination = join(scratch(), "log");
  const lines = () => (existsSync(destination) ? parseLog(readFileSync(destination, "utf8")) : []);
  return { log: { destination }, lines };
}

export function parseLog(text) {
  return text.match(/^\{"level.*/gm)?.map((line) => JSON.parse(line)) ?? [];
}

export async function seenBy(ref) {
  return (await ref.ask("state")).seen;
}
