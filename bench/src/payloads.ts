import { createHash } from "node:crypto";

/** Distinct values of one kind, and a number that tells each from the others so that replies can be checked. */
export interface Payloads {
  readonly values: readonly unknown[];
  readonly inFlight: number;
}

const CITIES = ["Lisboa", "São Paulo", "München", "東京", "Kraków", "Austin", "Київ", "Reykjavík"];

export function order(id: number): object {
  return {
    id,
    table: "orders",
    op: "update",
    customer: `cust-${id % 1000}`,
    total: 19.99 + id,
    paid: id % 2 === 0,
    tags: ["eu", "priority"],
    address: { city: "Lisboa", zip: "1100-148" },
  };
}

/** Six shapes in turn, with text that is not ASCII. */
function mixed(id: number): object {
  const city = CITIES[id % CITIES.length];
  const hex = (Math.imul(id + 1, 0x9e3779b1) >>> 0).toString(16).padStart(8, "0");
  return [
    { id, type: "click", page: `/products/${id}/reviews`, x: id % 1280, y: id % 720, at: 1.79e12 + id },
    { id, user: { name: `Zoë Ångström ${id}`, city, admin: false }, scopes: ["read", "write"] },
    { id, sensor: `probe-${hex}`, readings: [id * 0.1, id * 0.2, -3.5, 7], ok: true },
    { id, requestId: `${hex}-4b1d-4c3e-9a7f-${hex}0042`, method: "POST", status: 201, ms: 12.5, error: null },
    { id, channel: "support", text: `こんにちは、注文 ${id} はどこですか？`, lang: "ja" },
    { id, sku: hex, quantity: id % 9, price: { amount: 1250 + id, currency: "EUR" }, note: undefined },
  ][id % 6];
}

/** As from a request's body. No string comes twice. */
function parsed(id: number): object {
  const token = (salt: number, length: number): string =>
    createHash("sha256").update(`${id}/${salt}`).digest("base64url").slice(0, length);
  const actor = { login: token(1, 7), email: `${token(2, 9)}@example.com`, verified: id % 3 > 0 };
  const body = { id, ref: token(3, 12), commit: token(4, 40), actor, lines: id * 7, score: id / 7 };
  return JSON.parse(JSON.stringify(id % 4 === 0 ? { ...body, note: `Überprüfung ${token(5, 6)}` } : body));
}

function text(id: number, length: number): string {
  // Through a Buffer, so that it is flat, as text from a socket would be.
  return Buffer.from(`${id} `.padEnd(length, "lorem ipsum ")).toString();
}

function bytes(id: number, length: number): Uint8Array {
  return new Uint8Array(length).fill(id);
}

function rich(id: number): object {
  return {
    id,
    at: new Date(1.79e12 + id),
    counts: new Map([
      ["a", id],
      ["b", 2],
    ]),
    error: new RangeError(`no ${id}`),
  };
}

function many(count: number, inFlight: number, make: (id: number) => unknown): () => Payloads {
  return () => ({ values: Array.from({ length: count }, (_, id) => make(id)), inFlight });
}

export const payloads = {
  order: many(1024, 256, order),
  mixed: many(1024, 256, mixed),
  parsed: many(16_384, 256, parsed),
  number: many(1024, 256, (id) => id * 1.5),
  text: many(1024, 256, (id) => text(id, 1024)),
  rich: many(1024, 256, rich),
  bytes64k: many(16, 16, (id) => bytes(id, 64 * 1024)),
  bytes8m: many(4, 4, (id) => bytes(id, 8 * 1024 * 1024)),
  text1m: many(4, 4, (id) => text(id, 1024 * 1024)),
  rows: many(4, 4, (id) => Array.from({ length: 10_000 }, (_, row) => order(id + row))),
} satisfies Record<string, () => Payloads>;

/** A cheap fingerprint, to check every reply without timing the check. */
export function mark(value: unknown): number {
  if (typeof value === "number") return value;
  if (typeof value === "string") return value.length + value.charCodeAt(0);
  if (value instanceof Uint8Array) return value.length + value[value.length - 1];
  return Array.isArray(value) ? value.length + mark(value[0]) : (value as { id: number }).id;
}
