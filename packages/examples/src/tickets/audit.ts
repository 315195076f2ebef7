import { closeSync, fsyncSync, openSync, writeFileSync } from "node:fs";
import { defineActor } from "ringstage";
import type { Ticket } from "./ticket.js";

export function audit(file: string): { receive(ticket: Ticket): void; stop(): void } {
  const fd = openSync(file, "a");
  return {
    // Blocking is fine here: the thread is the actor's own.
    receive: (ticket) => writeFileSync(fd, `${JSON.stringify(ticket)}\n`),
    stop() {
      fsyncSync(fd);
      closeSync(fd);
    },
  };
}

/** Appends each ticket to a file. */
export default defineActor(import.meta.url, audit);
