export function rateOf() {
  throw new Error("This should have been mocked");
}
