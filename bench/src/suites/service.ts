import { fork } from "node:child_process";
import { once } from "node:events";
import { createServer, type Server, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { each, type Figures, type Suite, workerFile } from "../measure.js";
import { order } from "../payloads.js";
import { pageRequest, pools, type Render, warmUp } from "../pools.js";
import type { Load } from "../workers/http-load.js";
import render from "../workers/render.js";

const HTML = "text/html; charset=utf-8";
const LIVE_ORDERS = 200_000;

/** In the order that they run. Slow jobs are timed for longer, as there are fewer of them. */
const ROWS = [
  { name: "small", extraMs: 0, signal: false, warmUpMs: 2500, measureMs: 1000 },
  { name: "small, signal", extraMs: 0, signal: true, warmUpMs: 600, measureMs: 1000 },
  { name: "200 µs", extraMs: 0.2, signal: false, warmUpMs: 800, measureMs: 1000 },
  { name: "200 µs, signal", extraMs: 0.2, signal: true, warmUpMs: 200, measureMs: 1000 },
  { name: "5 ms", extraMs: 5, signal: false, warmUpMs: 300, measureMs: 1200 },
  { name: "5 ms, signal", extraMs: 5, signal: true, warmUpMs: 300, measureMs: 1200 },
];

/** Answers `/ROW/ID`. */
type Handler = (row: string, id: string, response: ServerResponse) => Promise<unknown>;

const servers = {
  async http(handle: Handler): Promise<Server> {
    const server = createServer(async ({ url = "" }, response) => {
      const [, row, id] = url.split("/");
      const page = await handle(row, id, response);
      response.setHeader("content-type", HTML).end(page);
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
    return server;
  },

  async fastify(handle: Handler): Promise<Server> {
    const app = (await import("fastify")).fastify();
    app.get<{ Params: { row: string; id: string } }>("/:row/:id", ({ params }, reply) =>
      handle(params.row, params.id, reply.type(HTML).raw),
    );
    await app.listen({ host: "127.0.0.1", port: 0 });
    return app.server;
  },
};

/** Aborts if the client hangs up before it has its answer. */
function signalFor(response: ServerResponse): AbortSignal {
  const controller = new AbortController();
  response.on("close", () => response.writableEnded || controller.abort());
  return controller.signal;
}

async function serve(listen: (handle: Handler) => Promise<Server>, run: Render): Promise<Figures> {
  // A real service has data of its own, which each full collection has to visit.
  Reflect.set(
    globalThis,
    "orders",
    Array.from({ length: LIVE_ORDERS }, (_, id) => order(id)),
  );
  const server = await listen((row, id, response) => {
    const { extraMs, signal } = ROWS[Number(row)];
    return run(pageRequest(Number(id), extraMs), signal ? { signal: signalFor(response) } : undefined);
  });
  const { port } = server.address() as AddressInfo;
  const loader = fork(workerFile("http-load"));
  const figures: Figures = {};
  for (const [row, { name, warmUpMs, measureMs }] of ROWS.entries()) {
    loader.send({ port, path: `/${row}`, warmUpMs, measureMs } satisfies Load);
    const [{ rate, p99 }] = await once(loader, "message");
    Object.assign(figures, { [name]: rate, [`${name}, p99`]: p99 });
  }
  loader.disconnect();
  return figures;
}

function service(server: keyof typeof servers, workers: number): Suite {
  const pooled = each(pools, async (open) => {
    const run = await open(workers);
    await warmUp(run, workers);
    return serve(servers[server], run);
  });
  const inline = (): Promise<Figures> => serve(servers[server], async (request) => render(request));
  return {
    about: `${server === "http" ? "node:http" : "Fastify"} with ${workers} worker${workers > 1 ? "s" : ""}`,
    figures: Object.fromEntries(
      ROWS.flatMap(({ name }) => [
        [name, { unit: "a second", more: true }],
        [`${name}, p99`, { unit: "ms", more: false }],
      ]),
    ),
    // Work that is done inline does not depend on the number of workers.
    contenders: workers === 1 ? { ...pooled, inline } : pooled,
  };
}

export const services: Record<string, Suite> = Object.fromEntries(
  (["http", "fastify"] as const).flatMap((server) =>
    [1, 2, 8, 32].map((workers) => [`service-${server}-${workers}`, service(server, workers)]),
  ),
);
