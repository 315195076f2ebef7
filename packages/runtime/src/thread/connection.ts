// Control calls over comlink. Comlink's own handling of errors drops their `code`, so ours travel as serialized values.

import type { MessagePort } from "node:worker_threads";
import { type Endpoint, expose, transfer, wrap } from "comlink";
import nodeEndpoint from "comlink/dist/umd/node-adapter.js";
import type { SerializedValue } from "#api";
import { packThrown, unpack } from "#send";

type Result = { value: unknown } | { thrown: SerializedValue };
type Dispatch = (method: string, argument: unknown, more?: unknown) => Promise<Result>;
export type CallTable = Record<string, (argument: unknown, more?: unknown) => Promise<unknown>>;

/** Listening to the port itself would make MessageEvents, for which Node loads all of fetch: 60 ms a thread. */
const endpointOf = nodeEndpoint as unknown as (port: MessagePort) => Endpoint;

export function serve(port: MessagePort, calls: object): void {
  const dispatch: Dispatch = async (method, argument, more) => {
    try {
      return { value: await (calls as CallTable)[method](argument, more) };
    } catch (thrown) {
      return { thrown: packThrown(thrown) };
    }
  };
  expose(dispatch, endpointOf(port));
}

/** The calls of another thread. `hangUp` rejects those that are unanswered, and all later ones. */
export interface Connection<T> {
  readonly calls: T;
  hangUp(reason: Error): void;
}

export function connectThrough<T extends object>(
  send: (method: string, argument?: { args?: SerializedValue }, more?: unknown) => Promise<unknown>,
): Connection<T> {
  const unanswered = new Set<(reason: Error) => void>();
  let gone: Error | undefined;
  function call(method: string, argument?: object, more?: unknown): Promise<unknown> {
    return new Promise((resolve, reject) => {
      if (gone !== undefined) throw gone;
      unanswered.add(reject);
      send(method, argument, more)
        .then(resolve, reject)
        .finally(() => unanswered.delete(reject));
    });
  }
  return {
    calls: new Proxy({}, { get: (_, method: string) => call.bind(undefined, method) }) as T,
    hangUp(reason) {
      gone = reason;
      for (const reject of unanswered) reject(reason);
    },
  };
}

export function connect<T extends object>(port: MessagePort): Connection<T> {
  const dispatch = wrap<Dispatch>(endpointOf(port));
  let unanswered = 0;
  // Only an unanswered call keeps the thread alive.
  port.unref();
  return connectThrough(async (method, argument, more) => {
    if (argument?.args?.ports.length) transfer(argument, argument.args.ports as never);
    if (unanswered++ === 0) port.ref();
    // A setup cannot cross; the other end loads it from its file.
    const sendable = typeof more === "function" ? undefined : more;
    const result = await dispatch(method, argument, sendable).finally(() => {
      if (--unanswered === 0) port.unref();
    });
    if ("thrown" in result) throw unpack(result.thrown);
    return result.value;
  });
}
