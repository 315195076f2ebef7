import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer, type IncomingMessage } from "node:http";
import type { AddressInfo } from "node:net";
import { asError, fields, integer, label, now, strings } from "@ringstage/base";
import type { LetterSummary, System } from "@ringstage/runtime";
import { CSS, HTML } from "./markup.js";

/** Options of `serveDashboard`. */
export interface DashboardOptions {
  /** Default: any free one. */
  port?: number;
  /** Default "127.0.0.1". The page has no login, so put a proxy that has one in front of any other. */
  host?: string;
  /** Names, beside `host` and loopback's, that a request's Host header may have. */
  allowedHosts?: string[];
}

/** A dashboard that is being served. It keeps no process alive. */
export interface Dashboard extends AsyncDisposable {
  readonly url: string;
  close(): Promise<void>;
}

const LOOPBACK = ["localhost", "127.0.0.1", "[::1]"];
const LETTERS = 20;
/** However many pages are open, the system is read no more often than this. */
const FRESH_MS = 500;

const HEADERS = {
  "content-security-policy": "default-src 'self'; frame-ancestors 'none'",
  "x-content-type-options": "nosniff",
  "cache-control": "no-store",
};

const optionsRule = fields({ port: integer(0, 65_535), host: label, allowedHosts: strings("host names") });

type Content = [type: string, body: string | Buffer];

function files(): Map<string, Content> {
  return new Map<string, Content>([
    ["/", ["text/html", HTML]],
    ["/page.css", ["text/css", CSS]],
    ["/page.js", ["text/javascript", readFileSync(require.resolve("./page.js"))]],
    ["/uplot.css", ["text/css", readFileSync(require.resolve("uplot/dist/uPlot.min.css"))]],
    ["/uplot.js", ["text/javascript", readFileSync(require.resolve("uplot/dist/uPlot.iife.min.js"))]],
  ]);
}

/** Returns what reads the stats as JSON, with letters that are only on disk if the latest are too few. */
function reader(system: System): () => Promise<string> {
  let last = { at: -Infinity, json: Promise.resolve("") };
  let stored = { size: 0, letters: [] as LetterSummary[] };
  async function read(): Promise<string> {
    const stats = system.stats();
    const { size, latest } = stats.deadLetters;
    const onDisk = latest.length < LETTERS ? size - latest.length : 0;
    if (onDisk !== stored.size) {
      const letters: LetterSummary[] = [];
      for await (const { id, actor, reason, error, attempts, at } of onDisk > 0 ? system.deadLetters : []) {
        const text = error && String(error.message).slice(0, 500);
        letters.unshift({ id, actor, reason, error: text, attempts, at: at.getTime() });
        if (letters.length >= Math.min(onDisk, LETTERS)) break;
      }
      stored = { size: onDisk, letters };
    }
    latest.push(...stored.letters.slice(0, LETTERS - latest.length));
    return JSON.stringify({ ...stats, at: now() });
  }
  return () => {
    if (now() - last.at >= FRESH_MS) last = { at: now(), json: read() };
    return last.json;
  };
}

/**
 * Serves one read-only page that plots a system live. It shows no message.
 *
 * @example
 * const { url } = await serveDashboard(system, { port: 4680 });
 */
export async function serveDashboard(system: System, options: DashboardOptions = {}): Promise<Dashboard> {
  optionsRule(options, "options");
  const { port = 0, host = "127.0.0.1", allowedHosts = [] } = options;
  const name = host.includes(":") ? `[${host}]` : host;
  const allowed = [...LOOPBACK, name, ...allowedHosts].map((each) => each.toLowerCase());
  const served = files();
  const stats = reader(system);

  async function answer({
    headers,
    method,
    url = "",
  }: IncomingMessage): Promise<[status: number, ...Content]> {
    // Another site can point its own name at this address, and its pages could then read ours.
    if (!allowed.includes(headers.host?.toLowerCase().replace(/:\d+$/, "") ?? ""))
      return [403, "text/plain", "This Host is not in allowedHosts\n"];
    if (method !== "GET" && method !== "HEAD") return [405, "text/plain", "The dashboard is read-only\n"];
    const [path] = url.split("?");
    if (path === "/stats.json") return [200, "application/json", await stats()];
    const file = served.get(path);
    return file === undefined ? [404, "text/plain", "Not found\n"] : [200, ...file];
  }

  const server = createServer(async (request, response) => {
    const [status, type, body] = await answer(request).catch(
      (error) => [500, "text/plain", asError(error).message] as const,
    );
    response.writeHead(status, { ...HEADERS, "content-type": `${type}; charset=utf-8` }).end(body);
  });
  server.on("connection", (socket) => socket.unref());
  await once(server.listen(port, host).unref(), "listening");
  const close = (): Promise<void> =>
    new Promise((resolve) => server.close(() => resolve()).closeAllConnections());
  return {
    url: `http://${name}:${(server.address() as AddressInfo).port}/`,
    close,
    [Symbol.asyncDispose]: close,
  };
}
