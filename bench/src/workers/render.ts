import { hash } from "node:crypto";

/** About how much the machine in docs/benchmarks.md hashes in a millisecond. */
const BYTES_PER_MS = 1_700_000;
const data = Buffer.alloc(5 * BYTES_PER_MS);

export interface PageRequest {
  readonly id: number;
  readonly path: string;
  readonly user: { readonly name: string; readonly locale: string };
  /** Hashing to do beside the rendering. It is native code, so its time does not depend on what V8 has compiled so far. */
  readonly extraMs: number;
}

/** How the page for that id ends. */
export const endOfPage = (id: number): string => `<footer>${id}</footer></body></html>`;

/** About 1 KB of HTML. */
export default function render({ id, path, user, extraMs }: PageRequest): string {
  const tag = extraMs === 0 ? "draft" : hash("sha256", data.subarray(0, extraMs * BYTES_PER_MS));
  let rows = "";
  for (let row = 0; row < 12; row++)
    rows += `<tr><td><a href="/items/${id + row}">Item ${row}</a></td><td>${(id + row) % 97}.00</td></tr>`;
  const head = `<head><title>${path}</title><meta name="tag" content="${tag}"></head>`;
  return `<!doctype html><html lang="${user.locale}">${head}<body><h1>${user.name}</h1><table>${rows}</table>${endOfPage(id)}`;
}
