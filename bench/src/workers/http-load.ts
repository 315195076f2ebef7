// A process that keeps connections to a loopback server busy. It shares the machine with the server, so it uses bare
// sockets: an HTTP client would take more CPU than the server does.
import { connect } from "node:net";
import { type Figures, percentile } from "../measure.js";
import { endOfPage } from "./render.js";

export interface Load {
  readonly port: number;
  readonly path: string;
  readonly warmUpMs: number;
  readonly measureMs: number;
}

const CONNECTIONS = 32;
const buffer = Buffer.alloc(65_536);

/** Sends one request after another until `end`, and reports when each was sent and answered. */
function keepBusy(
  { port, path }: Load,
  end: number,
  answered: (from: number, to: number) => void,
): Promise<void> {
  const { promise, resolve, reject } = Promise.withResolvers<void>();
  let id = Math.floor(Math.random() * 1e6);
  let sentAt = 0;
  let reply = "";
  const send = (now: number): void => {
    [sentAt, reply] = [now, ""];
    socket.write(`GET ${path}/${++id} HTTP/1.1\r\nHost: localhost\r\n\r\n`, "latin1");
  };
  const callback = (length: number): boolean => {
    reply += buffer.toString("latin1", 0, length);
    if (!reply.endsWith("</html>")) return true;
    const now = performance.now();
    answered(sentAt, now);
    if (!reply.endsWith(endOfPage(id))) reject(new Error(`Request ${id} got ${reply}`));
    else if (now < end) send(now);
    else socket.end(resolve);
    return true;
  };
  const socket = connect({ host: "127.0.0.1", port, noDelay: true, onread: { buffer, callback } });
  socket.on("error", reject).once("connect", () => send(performance.now()));
  return promise;
}

async function run(load: Load): Promise<Figures> {
  const start = performance.now() + load.warmUpMs;
  const end = start + load.measureMs;
  const times: number[] = [];
  // Slow answers come in waves, so a request counts for the share of its time that lies inside the window.
  let done = 0;
  const answered = (from: number, to: number): void => {
    if (to < start) return;
    times.push(to - from);
    done += (Math.min(to, end) - Math.max(from, start)) / (to - from);
  };
  await Promise.all(Array.from({ length: CONNECTIONS }, () => keepBusy(load, end, answered)));
  return { rate: (done * 1000) / load.measureMs, p99: percentile(times, 0.99) };
}

process.on("message", async (load: Load) => process.send?.(await run(load)));
