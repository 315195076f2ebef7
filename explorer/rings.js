// Scenarios for the rings and the bare queue.
import { EventEmitter } from "node:events";
import { Worker } from "node:worker_threads";
import { Status } from "./board.js";
import { expect, quickJobs, smallArena } from "./library.js";

const CAPACITY = 2;
const [PUSHING, PUSHED, POPPED] = [0, 1, 2];

function expectTallied(lib, arena, rings) {
  for (const ring of rings) {
    const { claimed } = new lib.Gauge(arena, ring);
    expect(
      arena.total(ring.id, 0) + arena.total(ring.id, 1) === claimed,
      "the counters do not add up to the records",
    );
  }
}

/** With every record settled, one chunk for each ring is all that may be left, and a dead thread's slot is blank. */
function expectTidy(lib, handle, rings, deadThreadSlot) {
  const arena = new lib.Arena(handle, 5);
  const chunks = arena.chunks.shared();
  const pages = chunks.reduce(
    (sum, page) => sum + (arena.words[(page << 8) + lib.ChunkWord.End] >> 8) - page + 1,
    0,
  );
  expect(chunks.length === rings.length && arena.chunks.count() === pages, "a chunk has leaked");
  expect(arena.blobs.count() === 0, "a blob has leaked");
  if (deadThreadSlot === undefined) return;
  const threadSlot = arena.words
    .subarray(lib.threadAddress(deadThreadSlot))
    .subarray(0, lib.ThreadWord.Length);
  expect(
    threadSlot.every((word) => word === 0),
    "a dead thread's slot keeps pins or a journal",
  );
}

// A short one fills a chunk, so the chain grows and shrinks; the long one takes a blob.
const message = (n) => String(n).repeat(n === 3 ? 9000 : 600);

const producer =
  (...numbers) =>
  (lib, handle, log) => {
    const queue = new lib.RingQueue(handle);
    for (const n of numbers) {
      if (n === "close") return queue.close();
      log(PUSHING, n);
      if (!untilClosed(() => queue.pushSync(message(n)))) return log(PUSHING, -n);
      log(PUSHED, n);
    }
  };

const consumer =
  (wanted = Infinity) =>
  (lib, handle, log) => {
    const queue = new lib.RingQueue(handle);
    const pop = () => {
      const text = queue.popSync();
      log(POPPED, text === message(Number(text[0])) ? Number(text[0]) : 0);
    };
    for (let left = wanted; left > 0 && untilClosed(pop);) left--;
  };

function untilClosed(call) {
  try {
    call();
    return true;
  } catch (error) {
    if (error.code !== "ERR_CLOSED") throw error;
    return false;
  }
}

/** A thread competes only after an empty wake-up. This makes it do so from its first sleep. */
function competing(lib) {
  const { announce } = lib.Sleeper.prototype;
  lib.Sleeper.prototype.announce = function () {
    Object.defineProperty(this, "hasSlept", { value: true, configurable: true });
    try {
      return announce.call(this);
    } finally {
      Reflect.deleteProperty(this, "hasSlept");
    }
  };
}

/** Producers come first among the roles. */
function queueScenario(kind, producers, consumers, more) {
  return {
    roles: [...producers, ...consumers],

    create(lib) {
      const handle = lib.createHandle({ kind, messages: CAPACITY, bytes: 16_384 });
      if (kind === "spsc") return { memory: handle, buffers: [handle.control, handle.ring.spsc.buffer] };
      const arena = smallArena(lib, 1);
      const id = lib.openRing(new lib.Arena(arena, 0), 0, { messages: CAPACITY, bytes: 16_384 });
      return {
        memory: { ...handle, ring: { arena, id } },
        buffers: [handle.control, arena.words, arena.counters],
      };
    },

    repair(lib, handle, _victim, threadId) {
      const worker = Object.create(Worker.prototype, { threadId: { value: threadId } });
      EventEmitter.call(worker);
      new lib.RingQueue(handle).watch(worker);
      worker.emit("exit");
    },

    check(lib, handle, history, status) {
      const queue = new lib.RingQueue(handle);
      const asleep = (from, to) => status.slice(from, to).includes(Status.Asleep);
      expect(
        !asleep(0, producers.length) || (queue.size === CAPACITY && !queue.closed),
        "lost wake-up: a producer sleeps beside room",
      );
      expect(
        !asleep(producers.length) || (queue.size === 0 && !queue.closed),
        "lost wake-up: a consumer sleeps beside a message",
      );
      expect(queue.size <= CAPACITY, "the queue is over its capacity");

      const values = (kind) => history.filter((event) => event.kind === kind).map(({ value }) => value);
      const left = [];
      // Whichever thread held the consumer's end, we hold it now.
      new Int32Array(handle.control)[lib.ControlWord.Consumer] = 0;
      for (let text = queue.tryPop(); text !== lib.EMPTY; text = queue.tryPop()) left.push(Number(text[0]));
      expect(queue.size === 0, "a claim blocks the queue");
      const arrived = [...values(POPPED), ...left];
      const tried = values(PUSHING);
      expect(new Set(arrived).size === arrived.length, "a message arrived twice");
      expect(
        arrived.every((n) => tried.includes(n) && !tried.includes(-n)),
        "a corrupt or refused message arrived",
      );
      // A consumer that dies inside a pop takes that message with it, as it would one step later.
      const excused = status.slice(producers.length, -1).includes(Status.Dead) ? 1 : 0;
      expect(values(PUSHED).filter((n) => !arrived.includes(n)).length <= excused, "a message was lost");
      for (let thread = 0; thread < status.length; thread++) {
        const seen = history
          .filter((event) => event.kind === POPPED && event.thread === thread)
          .map(({ value }) => value);
        const at = (kind, n) => history.findIndex((event) => event.kind === kind && event.value === n);
        const overtook = (a, b) => at(PUSHED, b) >= 0 && at(PUSHED, b) < at(PUSHING, a);
        const order = [...seen, ...left];
        expect(
          order.every((a, i) => order.slice(i + 1).every((b) => !overtook(a, b))),
          "messages arrived out of order",
        );
      }
      if (kind === "mpmc") expectTidy(lib, handle.ring.arena, [handle.ring.id]);
    },

    ...more,
  };
}

/** What the runtime does beyond the bare queue: a publish to two rings, and a settle together with its reply. */
const transactions = {
  roles: [
    (lib, { arena: handle, rings }, log) => {
      const arena = new lib.Arena(handle, 0);
      const payload = (n) => new lib.WordSlice(new Int32Array(2100).fill(n), 0, n === 1 ? 2100 : 200);
      const tails = rings.map((ring) => new lib.Tail(arena, ring));
      const head = new lib.Head(arena, rings[0]);
      lib.mark(arena, tails[0].claim(payload(9)), lib.State.Void);
      lib.publish(arena, tails[0].claim(payload(1)));
      const request = head.take(lib.State.Running);
      log(POPPED, 1);
      // The publish is still uncommitted while the request is settled, as when a drop makes room for one.
      const first = tails[1].claim(payload(3));
      lib.settle(arena, request, 1, tails[2].claim(payload(2)));
      lib.publishAll(arena, [first, tails[0].claim(payload(3))]);
    },
  ],

  create(lib) {
    const arena = smallArena(lib, 3);
    const rings = [0, 1, 2].map((id) =>
      lib.openRing(new lib.Arena(arena, 0), id, { messages: CAPACITY, bytes: 1 << 20 }),
    );
    return { memory: { arena, rings }, buffers: [arena.words, arena.counters] };
  },

  repair(lib, { arena: handle, rings }, threadSlot) {
    const arena = new lib.Arena(handle, 4);
    const tail = new lib.Tail(arena, rings[2]);
    // As the supervisor would, fail what it was handling.
    for (const { record } of lib.repair(arena, threadSlot))
      lib.settle(arena, record, 1, tail.claim(new lib.WordSlice(Int32Array.of(4), 0, 1)));
  },

  check(lib, { arena: handle, rings }, history, status) {
    const arena = new lib.Arena(handle, 5);
    // If a record still points at pages that repair freed, settling it will free them under their next owner.
    const bystander = arena.blobs.allocate(3);
    const [a, b, replies] = rings.map((ring) => {
      const head = new lib.Head(arena, ring);
      const values = [];
      for (let record = head.take(lib.State.Held); record > 0; record = head.take(lib.State.Held)) {
        values.push(lib.payloadView(arena, record).words[lib.payloadStart(arena, record)]);
        lib.settle(arena, record, 1);
      }
      return values;
    });
    expect(arena.blobs.count() === 3, "a blob has leaked, or was freed twice");
    arena.blobs.free(bystander);
    expect(a.includes(3) === b.includes(3), "a publish reached one ring of two");
    expect(
      replies.length <= 1 && (replies.length === 1 || history.length === 0),
      "a request has no outcome, or two",
    );
    expect(![...a, ...b, ...replies].some((n) => n === 0 || n === 9), "an unfinished claim was delivered");
    expectTallied(lib, arena, rings);
    expectTidy(lib, handle, rings, status[0] === Status.Dead ? 0 : undefined);
  },
};

/** A sole consumer, which takes and settles with plain writes, while the producer moves the head for it. */
const inbox = {
  roles: [
    (lib, { arena: handle, rings: [ring] }) => {
      const arena = new lib.Arena(handle, 0);
      const tail = new lib.Tail(arena, ring);
      for (const n of [1, 2, 3]) {
        lib.publish(
          arena,
          tail.claim(new lib.WordSlice(new Int32Array(2100).fill(n), 0, n === 3 ? 2100 : 200)),
        );
        tail.head.front();
      }
    },
    (lib, { arena: handle, rings: [ring] }, log) => {
      const arena = new lib.Arena(handle, 1);
      const head = new lib.SoleHead(arena, ring);
      for (let record = head.next(); record > 0; record = head.next()) {
        log(POPPED, lib.payloadView(arena, record).words[lib.payloadStart(arena, record)]);
        head.settle(record, 1);
      }
    },
  ],

  create(lib) {
    const arena = smallArena(lib, 1);
    const rings = [lib.openRing(new lib.Arena(arena, 0), 0, { messages: 3, bytes: 1 << 20 })];
    return { memory: { arena, rings }, buffers: [arena.words, arena.counters] };
  },

  repair(lib, { arena: handle }, threadSlot) {
    const arena = new lib.Arena(handle, 4);
    for (const { record } of lib.repair(arena, threadSlot)) lib.settle(arena, record, 1);
  },

  check(lib, { arena: handle, rings }, history) {
    const arena = new lib.Arena(handle, 5);
    expect(
      history.every(({ value }, i) => value === i + 1),
      "a notice was corrupt, repeated or out of order",
    );
    const head = new lib.Head(arena, rings[0]);
    for (let record = head.take(lib.State.Held); record > 0; record = head.take(lib.State.Held))
      lib.settle(arena, record, 1);
    expectTallied(lib, arena, rings);
    expectTidy(lib, handle, rings);
  },
};

export const scenarios = {
  mpmc: queueScenario("mpmc", [producer(1, 2), producer(3)], [consumer(2), consumer(1)]),
  "mpmc-close": queueScenario("mpmc", [producer(1, 2), producer(4, "close")], [consumer(), consumer(1)]),
  spsc: queueScenario("spsc", [producer(1, 2, 4, 3)], [consumer()]),
  "spsc-close": queueScenario("spsc", [producer(1, 2, 4), producer("close")], [consumer()]),
  // Each thread makes one call and is gone, so each wake-up has to be passed on.
  "mpmc-hand-over": queueScenario("mpmc", [producer(1, 2)], [consumer(1), consumer(1)], {
    prepare: competing,
  }),
  "mpmc-room": queueScenario("mpmc", [producer(1, 2, 4), producer(5)], [consumer(2)], { prepare: competing }),
  // Here the first to be woken keeps its search, and only the other's checks can find the second message.
  "mpmc-stuck": queueScenario("mpmc", [producer(1, 2)], [consumer(1), consumer(1)], {
    timeouts: 6,
    prepare: (lib) => [competing, quickJobs].map((change) => change(lib)),
  }),
  transactions,
  inbox,
};
