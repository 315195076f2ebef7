const EXAMPLES: Record<string, string> = {
  hello: "a counter on its own thread",
  tickets: "an HTTP service that fans each ticket out to four actors, under load",
  cdc: "change data capture into a real database, through one FIFO, strict priority and fair lanes",
  gateway: "TCP ingest with no object per point, through a stalled disk and a memory limit",
  streams:
    "a backpressured stream with a fast and a slow subscriber, or processes that share a JetStream consumer",
};

if (process.argv.includes("--dashboard")) {
  const preload = new URL("./dashboard.js", import.meta.url).href;
  process.argv = process.argv.filter((argument) => argument !== "--dashboard");
  process.env.NODE_OPTIONS = `${process.env.NODE_OPTIONS ?? ""} --import ${preload}`;
  await import(preload);
}

const [name] = process.argv.splice(2, 1);
if (Object.hasOwn(EXAMPLES, name ?? "") && !(name === "hello" && process.argv.length > 2)) {
  await import(`./${name}/main.js`);
} else {
  const asked =
    name === undefined || [name, ...process.argv].some((argument) => /^(--help|-h)$/.test(argument));
  if (!asked)
    console.error(`There is no such example or option: ${[name, ...process.argv.slice(2)].join(" ")}\n`);
  console.log("Usage: pnpm example NAME [--dashboard] [--help]\n");
  for (const [example, about] of Object.entries(EXAMPLES)) console.log(`  ${example.padEnd(10)}${about}`);
  process.exitCode = asked ? 0 : 2;
}
