import { createSystem, type Ref } from "ringstage";
import { memorySource } from "ringstage/memory";
import { createQueue, f64 } from "ringstage/queue";
import calculator from "./calculator.js";
import counter from "./counter.js";

const queue = createQueue({ codec: f64 });
await queue.push(2);
const system = createSystem();
const ref: Ref<number, number> = await system.spawn(counter, { args: 38 });
const sums = await system.spawn(calculator, { args: await ref.ask(await queue.pop()) });
const total: number = await sums.call.add(2);
console.log(total);
await system.drain();

export async function mistakes() {
  // @ts-expect-error: it takes numbers
  await ref.tell("1");
  // @ts-expect-error: it answers with numbers
  (await ref.ask(1)).length;
  // @ts-expect-error: it needs its args
  await system.spawn(counter);
  // @ts-expect-error: the codec takes numbers
  await queue.push("1");
  // @ts-expect-error: add takes a number
  await sums.call.add("1");
  // @ts-expect-error: describe answers with a string
  (await sums.call.describe()).toFixed();
  // @ts-expect-error: there is no such method
  await sums.call.subtract(1);
  // @ts-expect-error: it has no methods
  await ref.call.add(1);
  // @ts-expect-error: the stream has strings
  await system.stream(memorySource<string>()).subscribe(ref);
}

/** A ref to an actor that takes more can stand for one that takes less. */
export const narrowed = <M>(wide: Ref<M | null, number>, any: Ref<unknown>): [Ref<M>, Ref<string>] => [
  wide,
  any,
];
