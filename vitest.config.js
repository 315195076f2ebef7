import { defineConfig } from "vitest/config";

export default defineConfig(({ mode }) => ({
  test: {
    root: process.cwd(),
    include: [`test/*.${{ services: "service", installed: "installed" }[mode] ?? "test"}.ts`],
    globalSetup: mode === "installed" ? ["test/pack.ts"] : [],
    maxWorkers: 2,
    testTimeout: 60_000,
    hookTimeout: 60_000,
    // Worker threads load the built library with Node, so the tests must load that same copy.
    server: { deps: { external: [/\/dist\//] } },
  },
}));
