// A worker's own stdout holds each write back until the main thread has taken the last, so an exit or a crash loses
// lines. Ours posts each write at once.
import type { MessagePort } from "node:worker_threads";
import { nextTick } from "@ringstage/base";

export const STREAMS = ["stdout", "stderr"] as const;
export type StreamName = (typeof STREAMS)[number];

/** With no bytes, it asks for the stream's name back once all before it has been written. */
export type Output = [stream: StreamName, bytes?: Uint8Array];

/** After this much, `write` returns false until the main thread has written it. */
const HIGH_WATER_BYTES = 64 * 1024;

/** How many streams wait for the main thread. */
let awaited = 0;

function forward(name: StreamName, port: MessagePort): void {
  const stream = process[name];
  let unconfirmed = 0;
  stream.write = (chunk: string | Uint8Array, ...rest: unknown[]): boolean => {
    const encoding = rest.find((each) => typeof each === "string") as BufferEncoding | undefined;
    const callback = rest.find((each) => typeof each === "function") as (() => void) | undefined;
    // A Buffer may be a slice of a pool, all of which postMessage would copy.
    const bytes = new Uint8Array(Buffer.from(chunk as string, encoding));
    const hadRoom = unconfirmed < HIGH_WATER_BYTES;
    unconfirmed += bytes.length;
    port.postMessage([name, bytes] satisfies Output);
    if (hadRoom && unconfirmed >= HIGH_WATER_BYTES) {
      port.postMessage([name] satisfies Output);
      // A writer that waits for "drain" keeps the thread alive, as it would the process.
      if (awaited++ === 0) port.ref();
    }
    if (callback !== undefined) nextTick(callback);
    return unconfirmed < HIGH_WATER_BYTES;
  };
  port.on("message", (written: StreamName) => {
    if (written !== name) return;
    unconfirmed = 0;
    if (--awaited === 0) port.unref();
    stream.emit("drain");
  });
}

export function forwardOutput(port: MessagePort): void {
  for (const name of STREAMS) forward(name, port);
  port.unref();
}
