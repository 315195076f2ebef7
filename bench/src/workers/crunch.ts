/** About a millisecond of arithmetic. */
export default function crunch(seed: number): number {
  let state = seed | 0;
  for (let i = 0; i < 700_000; i++) state = (Math.imul(state, 1_103_515_245) + 12_345) | 0;
  return state;
}
