import type { Wait } from "@ringstage/base";
import {
  checkWait,
  fields,
  flag,
  pace,
  RingstageError,
  syncTimeout,
  within,
  withMayHaveRun,
} from "@ringstage/base";
import type { PushResult } from "@ringstage/queue";
import { NEEDS_EXTENSION } from "@ringstage/queue/codec";
import { halted, type Id } from "#api";
import { MAIN, Miss } from "#mailbox";
import { Phase } from "#policy";
import { assertMayBlock, type BlockDeps, block } from "./block.js";
import type { Caller } from "./caller.js";
import { Flush, type FlushDeps } from "./flush.js";
import type { LaneWriter } from "./lane-writer.js";
import type { PendingSend } from "./pending-send.js";
import type { Routes } from "./routes.js";
import type { Target } from "./target.js";
import { RecordStream, TellStream } from "./writable.js";

export type SinkDeps = BlockDeps & FlushDeps & { routes: Routes };

const writableRule = fields({ raw: flag });

/** The calls that refs and topics share. */
export class Sink {
  readonly #deps: SinkDeps;
  readonly #sender: Caller;
  readonly #target: Target;

  constructor(deps: SinkDeps, sender: Caller, target: Target) {
    this.#deps = deps;
    this.#sender = sender;
    this.#target = target;
  }

  get [NEEDS_EXTENSION](): string {
    return "send it in a message to an actor of its own system";
  }

  /** The id of the actor or topic. Undefined if the sink belongs to a system other than the one with those routes. */
  static idIn(routes: Routes, sink: Sink): Id | undefined {
    return sink.#deps.routes === routes ? sink.#target.id : undefined;
  }

  tell(message: unknown, wait?: Wait): Promise<void> {
    try {
      checkWait(wait);
      const result = this.#offer(message);
      if (result === undefined) return pace();
      const { waiting } = this.#deps;
      return waiting.wait(this.#sender.worker, this.#target, waiting.copy(result), wait);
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
    const deps = this.#deps;
    let sends: PendingSend[];
    let timeoutMs: number;
    try {
      timeoutMs = syncTimeout(options);
      if (deps.threadSlot === MAIN) {
        const problem =
          "tellSync would block the main thread, which supervises the rest; use tell or tryTell";
        throw new RingstageError("ERR_DEADLOCK", problem);
      }
      const result = this.#offer(message);
      if (result === undefined) return;
      assertMayBlock(deps, result);
      sends = deps.waiting.copy(result);
    } catch (error) {
      this.#target.refused();
      throw error;
    }
    block(deps, this.#sender.worker, this.#target, sends, timeoutMs);
  }

  async ready(wait: Wait = {}): Promise<void> {
    checkWait(wait);
    const target = this.#target;
    if (!target.admits(this.#sender)) throw target.closed();
    const hasRoom = (lane: LaneWriter): boolean => {
      const room = lane.overflow !== "wait" || target.needs?.(lane) === false || lane.room(0);
      if (room === Miss.Closed && lane.route === target.route && lane.route.phase !== Phase.Open)
        throw target.closed();
      return room !== Miss.Full;
    };
    const lanes = target.routes(false).flatMap((route) => route.current);
    const full = lanes.filter((lane) => !lane.clear() || !hasRoom(lane));
    if (full.length === 0) return pace();
    const { clock, waiting } = this.#deps;
    const roomAt = (lane: LaneWriter, signal: AbortSignal): Promise<void> =>
      waiting.waitAt(this.#sender.worker, lane, { tryNow: () => hasRoom(lane) }, signal);
    await within(clock, wait, `room at ${target.name}`, (signal) =>
      Promise.all(full.map((lane) => roomAt(lane, signal))),
    );
  }

  async flush(wait?: Wait): Promise<void> {
    checkWait(wait);
    const all = (signal?: AbortSignal): Promise<unknown> => {
      const flush = new Flush(this.#deps, this.#sender.worker, signal);
      return Promise.all(this.#target.routes(true).map((route) => flush.cover(route)));
    };
    try {
      if (wait === undefined) await all();
      else await within(this.#deps.clock, wait, `${this.#target.name} to handle what it was told`, all);
    } catch (error) {
      // The tells were accepted, and a flush that fails withdraws none of them.
      throw withMayHaveRun(this.#blameHalt(error, wait), true, wait?.signal);
    }
  }

  /** If a flush timed out behind a halt, its error names the halt, since a longer timeout would not help. */
  #blameHalt(error: unknown, wait: Wait | undefined): unknown {
    const route = this.#target.routes(true).find((each) => each.halted);
    if (route === undefined || error === wait?.signal?.reason) return error;
    if ((error as RingstageError).code !== "ERR_TIMEOUT") return error;
    return new RingstageError("ERR_TIMEOUT", `The flush timed out, as ${halted(route.name).message}`);
  }

  writable(options: { raw?: boolean } = {}): TellStream {
    writableRule(options, "options");
    const tell = (message: unknown, wait: Wait): Promise<void> => this.tell(message, wait);
    if (!options.raw) return new TellStream(tell, true);
    return new RecordStream(tell, this.#deps.waiting, this.#sender, this.#target);
  }

  /** Undefined if the message was accepted. Otherwise, the sends that have to wait. */
  #offer(message: unknown): PendingSend[] | undefined {
    const result = this.#target.offer(this.#sender, message);
    if (result === "closed") throw this.#target.closed();
    return typeof result === "string" ? undefined : result;
  }
}
