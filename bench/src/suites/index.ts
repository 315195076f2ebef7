import type { Suite } from "../measure.js";
import { ask, cpu, idle, roundTrip, start } from "./calls.js";
import { crowd } from "./crowd.js";
import { features } from "./features.js";
import { jetStream } from "./jetstream.js";
import { lend } from "./lend.js";
import { mpmc } from "./mpmc.js";
import { paces } from "./paced.js";
import { services } from "./service.js";
import { sort } from "./sort.js";
import { spsc } from "./spsc.js";
import { stats } from "./stats.js";
import { pipeline, tell, topic } from "./tell.js";

export const suites: Record<string, Suite> = {
  ...services,
  ...paces,
  ask: ask("order", "echo an order of 10 fields, 256 in flight"),
  "ask-mixed": ask("mixed", "echo six shapes with non-ASCII text, 256 in flight"),
  "ask-parsed": ask("parsed", "echo 16,384 parsed events whose strings all differ, 256 in flight"),
  "ask-number": ask("number", "echo a number, 256 in flight"),
  "ask-text": ask("text", "echo 1 KiB of text, 256 in flight"),
  "ask-rich": ask("rich", "echo a Map, a Date and an Error, 256 in flight"),
  "ask-64k": ask("bytes64k", "echo 64 KiB of bytes, 16 in flight"),
  "ask-8m": ask("bytes8m", "echo 8 MiB of bytes, 4 in flight"),
  "ask-1m-text": ask("text1m", "echo 1 MiB of text, 4 in flight"),
  "ask-rows": ask("rows", "echo 10,000 orders, 4 in flight"),
  tell: tell("order", "orders, one way"),
  "tell-mixed": tell("mixed", "six shapes with non-ASCII text, one way"),
  "tell-parsed": tell("parsed", "16,384 parsed events whose strings all differ, one way"),
  topic,
  pipeline,
  "round-trip": roundTrip(0, "one order at a time, there and back"),
  "round-trip-busy": roundTrip(4, "the same, beside 4 busy processes"),
  lend,
  cpu,
  spsc: spsc(1),
  "spsc-batch": spsc(256),
  mpmc,
  sort,
  jetstream: jetStream,
  features,
  crowd,
  stats,
  start,
  idle,
};
