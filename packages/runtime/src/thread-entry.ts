// Where each of the supervisor's threads begins.

import { Module } from "node:module";
import { workerData } from "node:worker_threads";
import { setImmediate } from "@ringstage/base";
import type { SupervisorCalls, ThreadCalls, Tracer } from "#api";
import type { ThreadData } from "#supervise";
import { connect, exitThread, forwardOutput, Host, importFile, serve, ThreadContext } from "#thread";

async function begin(data: ThreadData): Promise<void> {
  const { handle, threadSlot, main, output, toSupervisor, fromSupervisor } = data;
  forwardOutput(output);
  // This becomes `require.main`, by which some packages find the application's folder.
  if (main !== undefined) process.mainModule = Object.assign(new Module(main.filename), main);
  const { tracing } = handle.settings;
  if (tracing?.setup !== undefined) await importFile(tracing.setup);
  const tracer = tracing && (await importFile<{ default: Tracer }>(tracing.url)).default;
  const { calls } = connect<SupervisorCalls>(toSupervisor);
  const host = new Host(new ThreadContext(handle, threadSlot, { tracer }, calls));
  const exit = async (): Promise<void> => void setImmediate(exitThread, fromSupervisor);
  serve(fromSupervisor, Object.assign(host, { exit }) satisfies ThreadCalls);
}

begin(workerData);
