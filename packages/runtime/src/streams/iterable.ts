import { Readable } from "node:stream";
import { asError, ReadAhead, slice } from "@ringstage/base";
import { Copy, type Payload } from "@ringstage/queue/memory";
import { PermanentError, type Source, type SourceContext, type SourceItem } from "#api";

/** An async iterable or a Readable, as a source that takes nothing back. `tooLate` gets what it yields after it is closed. */
export function iterableSource(
  iterable: AsyncIterable<unknown>,
  encode: (value: unknown) => Payload,
  tooLate: (items: SourceItem<unknown, undefined>[]) => void,
): Source<unknown, undefined> {
  const ahead = new ReadAhead<SourceItem<unknown, undefined>>();
  let iterator: AsyncIterator<unknown>;
  let context: SourceContext;
  let [ended, closed] = [false, false];

  /** An iterator may reuse its value's memory for the next. */
  function itemOf(value: unknown): SourceItem<unknown, undefined> {
    try {
      return { message: new Copy(encode(value)), receipt: undefined };
    } catch (thrown) {
      return { error: asError(thrown), raw: undefined, receipt: undefined };
    }
  }

  async function read(count: number, signal: AbortSignal): Promise<boolean> {
    for (let left = count; left > 0 && !ended && !signal.aborted; left--) {
      const { done, value } = await iterator.next();
      if (done) ended = true;
      else ahead.put(itemOf(value));
      if (closed) tooLate(ahead.items.splice(0));
      if (slice.step()) await slice.next;
    }
    return !ended;
  }

  return {
    open(given) {
      context = given;
      iterator = iterable[Symbol.asyncIterator]();
    },
    async pull(max, signal) {
      if (ended && ahead.items.length === 0) return null;
      // An iterator that has thrown is finished.
      return ahead
        .take(max, signal, (count) => read(count, signal))
        .catch((cause) => {
          const { message, code, stack } = asError(cause) as NodeJS.ErrnoException;
          throw Object.assign(new PermanentError(message, { cause }), { code, stack });
        });
    },
    close() {
      closed = true;
      tooLate(ahead.items.splice(0));
      // A `return` waits behind a `next` that may never come.
      if (iterable instanceof Readable) iterable.destroy();
      Promise.resolve(iterator.return?.()).catch(context.report);
    },
  };
}
