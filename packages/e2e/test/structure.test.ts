import { expect, test } from "vitest";
import { faultsIn, readTree } from "../../../scripts/check-structure.js";

const tree = readTree();

test.each([
  ["runtime/src/send/ref.ts", "const header = rings.arena.words[0];", "only mailbox/ touches a record"],
  [
    "runtime/src/send/ref.ts",
    'import { mark } from "@ringstage/queue/ring";',
    "only mailbox/ touches a record",
  ],
  ["runtime/src/mailbox/index.ts", 'export * from "./envelope.js";', "exports no way to touch a record"],
  ["runtime/src/supervise/drain.ts", "function f(all: MainParts) {}", "given the parts that it uses"],
  ["runtime/src/supervise/drain.ts", "status.setLife(id, life);", "only ActorCell.apply"],
  ["runtime/src/send/ref.ts", 'import type { Worker } from "#receive";', "is not in an earlier layer"],
  ["runtime/src/send/ref.ts", 'import { Records } from "../mailbox/records.js";', "as #mailbox"],
  ["runtime/src/send/sink.ts", 'import { ActorRef } from "./ref.js";', "at run time"],
  ["runtime/src/extra/new.ts", "", "is in no layer"],
  ["runtime/src/send/ref.ts", 'import { List } from "../../../base/src/list.js";', "by its package's name"],
  ["queue/src/index.ts", 'import { pino } from "pino";', "does not list pino"],
  ["queue/src/index.ts", "// For a mailbox.", "knows nothing of actors"],
  ["connectors/src/sqs.ts", 'import { View } from "@ringstage/runtime/mailbox";', "public API"],
  ["base/src/list.ts", "const seat = 0;", "the glossary's words"],
])("the structure check refuses, in %s: %s", (path, added, rule) => {
  const changed = new Map(tree).set(path, `${tree.get(path) ?? ""}\n${added}`);
  expect([...faultsIn(changed)].join("\n")).toContain(rule);
});
