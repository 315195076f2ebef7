import { defineActor } from "ringstage";
import type { Ticket } from "./ticket.js";

const MAX_TITLES = 20;

export function inbox(): (message: Ticket | { list: string }) => string[] {
  const titles = new Map<string, string[]>();
  return (message) => {
    if ("list" in message) return titles.get(message.list) ?? [];
    titles.set(
      message.assignee,
      [message.title, ...(titles.get(message.assignee) ?? [])].slice(0, MAX_TITLES),
    );
    return [];
  };
}

/** Keeps each assignee's latest titles. */
export default defineActor(import.meta.url, () => ({ receive: inbox() }));
