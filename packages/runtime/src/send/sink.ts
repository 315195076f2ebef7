import {
  checkWait,
  deferred,
  fields,
  flag,
  pace,
  RingstageError,
  syncTimeout,
  type Wait,
  within,
  withMayHaveRun,
} from "@ringstage/base";
import type { PushResult } from "@ringstage/queue";
import { NEEDS_EXTENSION } from "@ringstage/queue/codec";
import { Miss } from "@ringstage/queue/ring";
import type { Id } from "../api/control.js";
import { MAIN } from "../mailbox/site.js";
import { Phase } from "../mailbox/status.js";
import { halted } from "../settle/errors.js";
import { assertMayBlock, block } from "./block.js";
import { flush, waitAt } from "./flush.js";
import type { Lane } from "./lane.js";
import { keep, type Part } from "./parts.js";
import type { Route } from "./route.js";
import type { Sender } from "./sender.js";
import { Waiting, type WaitingCall } from "./waiting.js";
import { RecordStream, TellStream } from "./writable.js";

/** What differs between sending to an actor and to a topic. */
export interface Target extends WaitingCall {
  readonly id: Id;
  readonly name: string;
  /** The one actor, unless it is a topic. */
  readonly route?: Route;
  /** "ok", "dropped" or "closed"; or, if there is no room, the message's parts, which are good until the next send. */
  offer(sender: Sender, message: unknown): "ok" | "dropped" | "closed" | Part[];
  /** False once a subscriber has left. */
  needs(lane: Lane): boolean;
  admits(sender: Sender): boolean;
  closed(): RingstageError;
  refused(): void;
  /** The actors that a send would go to, and those that a flush must cover. */
  routes(flushing: boolean): readonly Route[];
}

const writableRule = fields({ raw: flag });

/** The calls that refs and topics share. */
export class Sink {
  readonly #sender: Sender;
  readonly #target: Target;

  constructor(sender: Sender, target: Target) {
    this.#sender = sender;
    this.#target = target;
  }

  get [NEEDS_EXTENSION](): string {
    return "send it in a message to an actor of its own system";
  }

  static inside(sink: Sink): { sender: Sender; id: Id } {
    return { sender: sink.#sender, id: sink.#target.id };
  }

  tell(message: unknown, wait?: Wait): Promise<void> {
    try {
      checkWait(wait);
      const result = this.#offer(message);
      if (result === undefined) return pace();
      const parts = keep(this.#sender.outbox, result);
      const { promise, resolve, reject } = deferred<void>();
      new Waiting(this.#sender, this.#target, parts, resolve, reject, wait);
      return promise;
    } catch (error) {
      this.#target.refused();
      return Promise.reject(error);
    }
  }

  tryTell(message: unknown): PushResult | "dropped" {
    let refused = true;
    try {
      const result = this.#target.offer(this.#sender, message);
      refused = result !== "ok" && result !== "dropped";
      return typeof result === "string" ? result : "full";
    } finally {
      if (refused) this.#target.refused();
    }
  }

  tellSync(message: unknown, options?: { timeoutMs?: number }): void {
    const { outbox } = this.#sender;
    let parts: Part[];
    let timeoutMs: number;
    try {
      timeoutMs = syncTimeout(options);
      if (outbox.site.seat === MAIN) {
        throw new RingstageError(
          "ERR_DEADLOCK",
          "tellSync would block the main thread, which supervises the rest; use tell or tryTell",
        );
      }
      const result = this.#offer(message);
      if (result === undefined) return;
      assertMayBlock(outbox, result);
      parts = keep(outbox, result);
    } catch (error) {
      this.#target.refused();
      throw error;
    }
    block(this.#sender, this.#target, parts, timeoutMs);
  }

  async ready(wait: Wait = {}): Promise<void> {
    checkWait(wait);
    const target = this.#target;
    if (!target.admits(this.#sender)) throw target.closed();
    const hasRoom = (lane: Lane): boolean => {
      const room = lane.overflow !== "wait" || !target.needs(lane) || lane.tail.room(0);
      if (room === Miss.Closed && lane.route === target.route && lane.route.phase !== Phase.Open)
        throw target.closed();
      return room !== Miss.Full;
    };
    const full = target
      .routes(false)
      .flatMap((route) => route.current.filter((lane) => !lane.clear() || !hasRoom(lane)));
    if (full.length === 0) return pace();
    await within(this.#sender.outbox.site.clock, wait, `room at ${target.name}`, (signal) =>
      Promise.all(full.map((lane) => waitAt(this.#sender, lane, { attempt: () => hasRoom(lane) }, signal))),
    );
  }

  async flush(wait?: Wait): Promise<void> {
    checkWait(wait);
    const all = (signal?: AbortSignal): Promise<unknown> =>
      Promise.all(this.#target.routes(true).map((route) => flush(this.#sender, route, signal)));
    const { clock } = this.#sender.outbox.site;
    try {
      await (wait === undefined
        ? all()
        : within(clock, wait, `${this.#target.name} to handle what it was told`, all));
    } catch (error) {
      // The tells were accepted, and a flush that fails withdraws none of them.
      throw withMayHaveRun(this.#blameHalt(error, wait), true, wait?.signal);
    }
  }

  /** A longer wait is no remedy for a flush that a halt holds up. */
  #blameHalt(error: unknown, wait: Wait | undefined): unknown {
    const route = this.#target.routes(true).find((each) => each.halted);
    if (route === undefined || error === wait?.signal?.reason) return error;
    if ((error as RingstageError).code !== "ERR_TIMEOUT") return error;
    return new RingstageError("ERR_TIMEOUT", `The flush timed out, as ${halted(route.name).message}`);
  }

  writable(options: { raw?: boolean } = {}): TellStream {
    writableRule(options, "options");
    const tell = (message: unknown, wait: Wait): Promise<void> => this.tell(message, wait);
    return options.raw ? new RecordStream(tell, this.#sender, this.#target) : new TellStream(tell, true);
  }

  /** The message's parts, if it has to wait. */
  #offer(message: unknown): Part[] | undefined {
    const result = this.#target.offer(this.#sender, message);
    if (result === "closed") throw this.#target.closed();
    return typeof result === "string" ? undefined : result;
  }
}
