import {
  checkWait,
  deferred,
  fields,
  Miss,
  NEEDS_EXTENSION,
  type PushResult,
  pace,
  RingstageError,
  syncTimeout,
  type Wait,
  within,
} from "#queue";
import type { Id } from "../contract/control.js";
import { flag } from "../contract/rules.js";
import { MAIN } from "../mailbox/site.js";
import { Phase } from "../mailbox/status.js";
import { block } from "./block.js";
import { assertCanWait } from "./call-chain.js";
import { flush, waitAt } from "./flush.js";
import type { Lane } from "./lane.js";
import { keep, type Part, waitingCall } from "./parts.js";
import type { Route } from "./route.js";
import type { Sender } from "./sender.js";
import { Waiting, type WaitingCall } from "./waiting.js";
import { RecordStream, TellStream } from "./writable.js";

/** What differs between sending to an actor and to a topic. */
export interface Target {
  readonly id: Id;
  readonly name: string;
  /** The one actor, unless it is a topic. */
  readonly route?: Route;
  /** "ok", "dropped" or "closed"; or, if there is no room, the message's parts, which are good until the next send. */
  offer(sender: Sender, message: unknown): "ok" | "dropped" | "closed" | Part[];
  /** Tries the parts again, for a send that has waited. It throws if they can never go. */
  retry(parts: readonly Part[]): boolean;
  /** False once a subscriber has left. */
  needs(lane: Lane): boolean;
  admits(sender: Sender): boolean;
  closed(): RingstageError;
  countRefusal(): void;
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
      const { promise, resolve, reject } = deferred<void>();
      new Waiting(
        this.#sender.outbox,
        this.#sender.owner,
        this.#callFor(result, false, resolve, reject),
        wait,
      );
      return promise;
    } catch (error) {
      this.#target.countRefusal();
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
      if (refused) this.#target.countRefusal();
    }
  }

  tellSync(message: unknown, options?: { timeoutMs?: number }): void {
    const { outbox, owner } = this.#sender;
    const ignore = (): void => {};
    let call: WaitingCall;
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
      call = this.#callFor(result, true, ignore, ignore);
    } catch (error) {
      this.#target.countRefusal();
      throw error;
    }
    block(outbox, owner, call, timeoutMs);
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
      Promise.all(full.map((lane) => waitAt(this.#sender, lane, "in line", () => hasRoom(lane), signal))),
    );
  }

  async flush(wait?: Wait): Promise<void> {
    checkWait(wait);
    const all = (signal?: AbortSignal): Promise<unknown> =>
      Promise.all(this.#target.routes(true).map((route) => flush(this.#sender, route, signal)));
    await (wait === undefined
      ? all()
      : within(this.#sender.outbox.site.clock, wait, `${this.#target.name} to handle what it was told`, all));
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

  #callFor(
    unkept: Part[],
    blocking: boolean,
    resolve: () => void,
    reject: (reason: unknown) => void,
  ): WaitingCall {
    const target = this.#target;
    assertCanWait(this.#sender.outbox, unkept, blocking);
    const kept = keep(unkept);
    return waitingCall(kept, {
      attempt: () => target.retry(kept.parts),
      needs: (lane) => target.needs(lane),
      resolve,
      reject: (reason) => {
        target.countRefusal();
        reject(reason);
      },
    });
  }
}
