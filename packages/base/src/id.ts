/** Twelve hex digits. They need only differ from others, and loading node:crypto would add 5 ms to a start. */
export function randomId(): string {
  return Math.floor(Math.random() * 2 ** 48)
    .toString(16)
    .padStart(12, "0");
}
