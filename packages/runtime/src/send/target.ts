import type { RingstageError } from "@ringstage/base";
import type { Id } from "#api";
import type { Caller } from "./caller.js";
import type { PendingSend } from "./pending-send.js";
import type { Route } from "./route.js";
import type { WaitingCall } from "./send-waiter.js";

/** What differs between sending to an actor and to a topic. */
export interface Target extends WaitingCall {
  readonly id: Id;
  readonly name: string;
  /** Undefined for a topic. */
  readonly route?: Route;
  /** If there is no room, it returns the sends that would have to wait. Their payloads are valid until the next send. */
  offer(sender: Caller, message: unknown): "ok" | "dropped" | "closed" | PendingSend[];
  admits(sender: Caller): boolean;
  closed(): RingstageError;
  refused(): void;
  /** The actors that a send would go to or, with `flushing`, those that a flush must cover. */
  routes(flushing: boolean): readonly Route[];
}
