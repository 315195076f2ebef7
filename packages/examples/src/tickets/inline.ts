import { setTimeout } from "node:timers/promises";
import { audit } from "./audit.js";
import { cache } from "./cache.js";
import { type Listening, listen } from "./http.js";
import { inbox } from "./inbox.js";
import { PUSH_RETRY, push } from "./push.js";
import { parseTicket } from "./ticket.js";

/** The same work with no actors. With nowhere to keep a ticket, it can answer only once all of it is done. */
export async function startInline(auditFile: string, pushUrl: string): Promise<Listening> {
  const log = audit(auditFile);
  const steps = [cache(), inbox(), log.receive];
  let lastId = 0;
  const server = await listen(0, async (_, body) => {
    const fields = parseTicket(body);
    if (fields === undefined) return [400];
    const ticket = { id: ++lastId, ...fields };
    for (const step of steps) step(ticket);
    for (let attempt = 1; ; attempt++) {
      try {
        await push(pushUrl, ticket, String(ticket.id));
        return [202, { id: ticket.id }];
      } catch {
        if (attempt === PUSH_RETRY.attempts) return [502];
        await setTimeout(PUSH_RETRY.minMs * 2 ** (attempt - 1));
      }
    }
  });
  return { url: server.url, close: () => server.close().then(log.stop) };
}
