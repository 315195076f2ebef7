// Writes what other threads print to this thread's stdout and stderr.

import { Writable } from "node:stream";
import { type MessagePort, receiveMessageOnPort, type Worker } from "node:worker_threads";
import { now } from "@ringstage/base";
import { type Output, STREAMS, type StreamName } from "#thread";

/** At the process's exit a thread is still running, and may print faster than we can write. */
const EXIT_MS = 2000;

const ports = new Set<MessagePort>();
const unwritten = { stdout: 0, stderr: 0 };
const sinks: Partial<Record<StreamName, Writable>> = {};

function print(name: StreamName, bytes: Uint8Array): void {
  const stream = process[name];
  unwritten[name]++;
  stream.write(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length), (error) => {
    unwritten[name]--;
    // As with console.log, a reader that has gone does not end the process.
    if (error && stream.listenerCount("error") === 0) stream.once("error", () => {});
  });
}

/** It goes by the stream's length too, since a test's stand-in for `write` may never call back. */
function isBehind(name: StreamName): boolean {
  return unwritten[name] > 0 && process[name].writableLength > 0;
}

function whenWritten(name: StreamName, then: () => void): void {
  if (isBehind(name)) process[name].write("", () => then());
  else then();
}

/** Whether some thread's output is waiting for a slow reader. */
export function isOutputPending(): boolean {
  return STREAMS.some(isBehind);
}

export function outputWritten(): Promise<unknown> {
  return Promise.all(STREAMS.map((name) => new Promise<void>((resolve) => whenWritten(name, resolve))));
}

function receive(port: MessagePort, [name, bytes]: Output): void {
  if (bytes === undefined) whenWritten(name, () => port.postMessage(name));
  else print(name, bytes);
}

function readAll(port: MessagePort, until = Infinity): void {
  for (let next = receiveMessageOnPort(port); next !== undefined; next = receiveMessageOnPort(port)) {
    receive(port, next.message);
    if (now() > until) return;
  }
}

function onExit(): void {
  for (const port of ports) readAll(port, now() + EXIT_MS);
}

/** Takes what a thread posts with `forwardOutput`, until it has ended. */
export function relayPort(worker: Worker, port: MessagePort): void {
  if (ports.size === 0) process.on("exit", onExit);
  ports.add(port);
  port.on("message", (output) => receive(port, output)).unref();
  worker.once("exit", () => {
    readAll(port);
    port.close();
    ports.delete(port);
    if (ports.size === 0) process.off("exit", onExit);
  });
}

/** Node pipes each thread to our streams, which warn at ten listeners. These go through one pipe that has no limit. */
export function relayStreams(worker: Worker): void {
  for (const name of STREAMS) {
    sinks[name] ??= new Writable({
      write(bytes, _encoding, done) {
        print(name, bytes);
        whenWritten(name, done);
      },
    }).setMaxListeners(0);
    worker[name].unpipe(process[name]).pipe(sinks[name], { end: false });
  }
}
