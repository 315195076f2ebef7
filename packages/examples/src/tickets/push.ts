import { defineActor } from "ringstage";
import { post } from "./http.js";
import type { Ticket } from "./ticket.js";

export const PUSH_RETRY = { attempts: 3, minMs: 20 };

export async function push(url: string, ticket: Ticket, id: string, signal?: AbortSignal): Promise<void> {
  const status = await post(url, ticket, { "idempotency-key": id }, signal);
  if (status !== 200) throw new Error(`The push server answered ${status}`);
}

/** Notifies the assignee. It throws on failure, and leaves the retries to the runtime. */
export default defineActor(import.meta.url, (url: string) => ({
  receive: (ticket: Ticket, { id, signal }) => push(url, ticket, id, signal),
}));
