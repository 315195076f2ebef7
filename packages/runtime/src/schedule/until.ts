import { delay } from "@ringstage/base";

const MAX_PAUSE_MS = 8;

/** Polls until `done`, or returns false once `givenUp`. For rare waits, on facts that raise no signal. */
export async function until(
  done: () => boolean | Promise<boolean>,
  givenUp = (): boolean => false,
): Promise<boolean> {
  for (let pauseMs = 1; !(await done()); pauseMs = Math.min(pauseMs * 1.25, MAX_PAUSE_MS)) {
    if (givenUp()) return false;
    await delay(pauseMs);
  }
  return true;
}

/** Waits for a promise, or returns false once `givenUp`. It rejects if the promise does so in time. */
export function awaitUnless(promise: Promise<unknown>, givenUp: () => boolean): Promise<boolean> {
  let settled = false;
  const outcome = promise.then(() => true).finally(() => (settled = true));
  return Promise.race([outcome, until(() => settled, givenUp).then((inTime) => inTime && outcome)]);
}
