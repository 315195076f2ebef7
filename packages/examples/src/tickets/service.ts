import { createSystem, type DrainReport, type Ref } from "ringstage";
import audit from "./audit.js";
import cache from "./cache.js";
import { type Answer, listen } from "./http.js";
import inbox from "./inbox.js";
import push, { PUSH_RETRY } from "./push.js";
import { parseTicket, type Ticket } from "./ticket.js";

/** Less than the 30 s that Kubernetes allows after a SIGTERM by default. */
const GRACE_MS = 25_000;

export interface Service {
  readonly url: string;
  /** Stops listening, and finishes every accepted ticket. */
  drain(): Promise<{
    report: DrainReport;
    accepted: number;
    asked: Record<string, number>;
    deadLetters: number;
  }>;
}

export async function startService(port: number, auditFile: string, pushUrl: string): Promise<Service> {
  const system = createSystem({ log: { level: "error" } });
  const actors = {
    cache: await system.spawn(cache, { thread: "shared" }),
    inbox: await system.spawn(inbox, { thread: "shared" }),
    audit: await system.spawn(audit, { args: auditFile, retry: { attempts: 3, exhausted: "halt" } }),
    push: await system.spawn(push, {
      args: pushUrl,
      workers: 2,
      concurrency: 16,
      retry: PUSH_RETRY,
      handlerTimeoutMs: 5000,
      mailbox: { messages: 500 },
    }),
  };
  const tickets = system.topic<Ticket>(Object.values(actors));
  const asked: Record<string, number> = {};
  let accepted = 0;

  function create(body: string): Answer {
    const fields = parseTicket(body);
    if (fields === undefined) return [400, { error: 'Send JSON with a "title" and an "assignee"' }];
    // All four mailboxes take the ticket, or none does. A full one is our cue to shed load.
    if (tickets.tryTell({ id: accepted + 1, ...fields }) !== "ok") return [503, { error: "Busy; try again" }];
    return [202, { id: ++accepted }];
  }

  async function look<M>(actor: Ref<M>, question: M): Promise<Answer> {
    const found = await actor.ask(question);
    asked[actor.name] = (asked[actor.name] ?? 0) + 1;
    return found === undefined ? [404] : [200, found];
  }

  const server = await listen(port, ({ method, url = "" }, body) => {
    const [, resource, name] = url.split("/");
    if (method === "POST" && url === "/tickets") return create(body);
    if (resource === "tickets") return look(actors.cache, { get: Number(name) });
    if (resource === "inbox") return look(actors.inbox, { list: decodeURIComponent(name) });
    if (resource === "stats")
      return [200, Object.fromEntries(Object.values(actors).map((ref) => [ref.name, ref.stats()]))];
    return [404];
  });

  return {
    url: server.url,
    async drain() {
      await server.close();
      return {
        report: await system.drain({ timeoutMs: GRACE_MS }),
        accepted,
        asked,
        deadLetters: system.deadLetters.size,
      };
    },
  };
}
