import { move } from "piscina";

export default function echo(bytes: Uint8Array): unknown {
  return move(bytes as never);
}
