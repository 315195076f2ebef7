export function sum<T>(items: Iterable<T>, read: (item: T) => number = Number): number {
  let total = 0;
  for (const item of items) total += read(item);
  return total;
}
