import { defineActor } from "ringstage";
import type { Ticket } from "./ticket.js";

const MAX_TICKETS = 10_000;

export function cache(): (message: Ticket | { get: number }) => Ticket | undefined {
  const tickets = new Map<number, Ticket>();
  return (message) => {
    if ("get" in message) return tickets.get(message.get);
    tickets.set(message.id, message).delete(message.id - MAX_TICKETS);
    return undefined;
  };
}

/** Keeps the latest tickets, and answers for them. */
export default defineActor(import.meta.url, () => ({ receive: cache() }));
