import { once } from "node:events";
import { Agent, createServer, type IncomingMessage, request } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";

const MAX_BODY_BYTES = 16 * 1024;

export type Answer = [status: number, body?: unknown];
export type Route = (request: IncomingMessage, body: string) => Answer | Promise<Answer>;

export interface Listening {
  readonly url: string;
  /** Stops listening, and resolves when the requests in progress have been answered. */
  close(): Promise<void>;
}

export async function listen(port: number, route: Route): Promise<Listening> {
  async function answer(incoming: IncomingMessage): Promise<Answer> {
    const length = Number(incoming.headers["content-length"] ?? (incoming.method === "POST" ? Infinity : 0));
    return length > MAX_BODY_BYTES
      ? [413, { error: `Send a Content-Length of at most ${MAX_BODY_BYTES}` }]
      : route(incoming, await text(incoming));
  }
  const server = createServer(async (incoming, response) => {
    const [status, body] = await answer(incoming).catch((error): Answer => [500, { error: error.message }]);
    response.writeHead(status, {
      "content-type": "application/json",
      ...(status === 503 && { "retry-after": "1" }),
      ...((status === 413 || !server.listening) && { connection: "close" }),
    });
    response.end(`${JSON.stringify(body ?? {})}\n`);
  });
  await once(server.listen(port, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    async close() {
      // A client that never finishes its request must not hold up the drain.
      const cutOff = setTimeout(() => server.closeAllConnections(), 5000);
      await once(server.close(), "close");
      clearTimeout(cutOff);
    },
  };
}

const agent = new Agent({ keepAlive: true });

/** Resolves with the status. */
export function post(
  url: string,
  body: unknown,
  headers: Record<string, string> = {},
  signal?: AbortSignal,
): Promise<number> {
  return new Promise((resolve, reject) => {
    request(url, { method: "POST", agent, headers, signal }, (response) =>
      resolve(response.resume().statusCode as number),
    )
      .on("error", reject)
      .end(JSON.stringify(body));
  });
}
