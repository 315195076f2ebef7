/** What we hold ourselves to: a lead over the best of some peers, or a bound on our own figure. */
export interface Goal {
  readonly work: string;
  readonly suite: string;
  readonly figure?: string;
  readonly peers?: readonly string[];
  readonly goal: number;
}

const POOLS = ["piscina", "tinypool", "poolifier", "comlink"];
const ALL = [...POOLS, "MessagePort"];
const [PORT, BATCHED] = [["MessagePort"], ["MessagePort, batched"]];

export const GOALS: readonly Goal[] = [
  { work: "ask, an order", suite: "ask", peers: POOLS, goal: 10 },
  { work: "ask, mixed shapes", suite: "ask-mixed", peers: POOLS, goal: 10 },
  { work: "ask, parsed events", suite: "ask-parsed", peers: POOLS, goal: 10 },
  { work: "ask, a number", suite: "ask-number", peers: POOLS, goal: 30 },
  { work: "ask, 1 KiB of text", suite: "ask-text", peers: POOLS, goal: 10 },
  { work: "ask, a Map, a Date and an Error", suite: "ask-rich", peers: ["piscina"], goal: 1 },
  { work: "ask, 64 KiB of bytes", suite: "ask-64k", peers: ALL, goal: 1 },
  { work: "ask, 8 MiB of bytes", suite: "ask-8m", peers: ALL, goal: 1 },
  { work: "ask, 1 MiB of text", suite: "ask-1m-text", peers: ALL, goal: 1 },
  { work: "ask, 10,000 rows", suite: "ask-rows", peers: ALL, goal: 1 },
  { work: "tell, an order", suite: "tell", peers: PORT, goal: 5 },
  { work: "tell, mixed shapes", suite: "tell-mixed", peers: PORT, goal: 5 },
  { work: "tell, parsed events", suite: "tell-parsed", peers: PORT, goal: 5 },
  { work: "tell, an order, against batches", suite: "tell", peers: BATCHED, goal: 2 },
  { work: "tell, mixed, against batches", suite: "tell-mixed", peers: BATCHED, goal: 2 },
  { work: "tell, events, against batches", suite: "tell-parsed", peers: BATCHED, goal: 2 },
  { work: "a topic with 4 subscribers", suite: "topic", peers: ["BroadcastChannel"], goal: 5 },
  { work: "a pipeline of 3 stages", suite: "pipeline", peers: ["piscina"], goal: 10 },
  { work: "round trip, p50", suite: "round-trip", figure: "p50", peers: PORT, goal: 6 },
  { work: "round trip, p99", suite: "round-trip", figure: "p99", peers: PORT, goal: 2 },
  { work: "on a busy machine, p50", suite: "round-trip-busy", figure: "p50", peers: PORT, goal: 1 },
  { work: "on a busy machine, p99", suite: "round-trip-busy", figure: "p99", peers: PORT, goal: 1 },
  {
    work: "1 MiB rented, against a copy",
    suite: "lend",
    figure: "p50",
    peers: ["piscina, copied"],
    goal: 10,
  },
  {
    work: "1 MiB rented, against a transfer",
    suite: "lend",
    figure: "p50",
    peers: ["piscina, transferred"],
    goal: 1,
  },
  { work: "1 ms jobs on all cores", suite: "cpu", peers: ["piscina"], goal: 1 },
  { work: "SPSC, one at a time", suite: "spsc", peers: ["ringbuf.js"], goal: 2 },
  { work: "SPSC, 256 at a time", suite: "spsc-batch", peers: ["ringbuf.js"], goal: 1 },
  { work: "MPMC, against ports", suite: "mpmc", peers: ["MessagePorts"], goal: 4 },
  { work: "MPMC, against a mutex", suite: "mpmc", peers: ["a mutex ring"], goal: 2 },
  {
    work: "sorting 1,000,000 records",
    suite: "sort",
    figure: "time",
    peers: ["decode and sort objects"],
    goal: 15,
  },
  { work: "a stream from JetStream", suite: "jetstream", peers: ["the bare client"], goal: 0.8 },
  { work: "start to first reply", suite: "start", figure: "time", peers: ["piscina"], goal: 1 / 1.5 },
  { work: "10,000 actors, size", suite: "crowd", figure: "size", goal: 16 },
  { work: "10,000 more, size", suite: "crowd", figure: "more", goal: 16 },
  { work: "10,000 actors, a busy pair", suite: "crowd", figure: "kept", goal: 90 },
  { work: "idle", suite: "idle", figure: "cpu", goal: 0.1 },
];
