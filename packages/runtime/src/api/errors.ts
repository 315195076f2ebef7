import { RingstageError, show } from "@ringstage/base";

export function halted(name: string, cause?: Error): RingstageError {
  const problem = `${show(name)} has halted; fix the cause that its "halt" event gave, then call resume()`;
  return new RingstageError("ERR_HALTED", problem, cause && { cause });
}

export function dropped(name: string): RingstageError {
  const problem = `The mailbox of ${show(name)} was full, and its overflow policy dropped this ask`;
  return new RingstageError("ERR_DROPPED", problem);
}

export function handlerTimedOut(name: string, timeoutMs: number | undefined): RingstageError {
  const message = `The handler of ${show(name)} ran past its handlerTimeoutMs of ${timeoutMs}`;
  return new RingstageError("ERR_TIMEOUT", message, { mayHaveRun: true });
}

export function outOfMemory(): RingstageError {
  const problem = "The system's shared memory is spent; lower mailbox.bytes, or raise maxSharedBytes";
  return new RingstageError("ERR_OVERLOADED", problem);
}

/** Stands in for something that was thrown and cannot be copied. An Error keeps what identifies it. */
export function likeness(thrown: unknown): Error {
  if (!(thrown instanceof Error)) {
    const message = `${show(thrown)} was thrown, and cannot be copied to another thread; throw an Error`;
    return new RingstageError("ERR_UNCLONEABLE", message, { mayHaveRun: true });
  }
  const short = (text: unknown): string | undefined =>
    typeof text === "string" ? text.slice(0, 10_000) : undefined;
  const { name, message, stack, code } = thrown as NodeJS.ErrnoException;
  const fields = { name: short(name), stack: short(stack), code: short(code) };
  return Object.assign(new Error(short(message)), fields);
}

export function draining(): RingstageError {
  return new RingstageError("ERR_CLOSED", "The system is draining; create a new one");
}
