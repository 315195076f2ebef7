// Imported before an example, and before each process that it starts: it gives every system a dashboard.
import { subscribe } from "node:diagnostics_channel";
import type { System } from "ringstage";

const PORT = 4680;

subscribe("ringstage:system", async (system) => {
  const { serveDashboard } = await import("ringstage/dashboard");
  // The same port each time if it is free, so that an open page follows one process after another.
  const { url } = await serveDashboard(system as System, { port: PORT }).catch(() =>
    serveDashboard(system as System),
  );
  console.error(`Dashboard of process ${process.pid}: ${url}`);
  if (process.send !== undefined) return;
  process.once("beforeExit", () => {
    console.error("The dashboard stays up until Ctrl-C.");
    setInterval(() => {}, 60_000);
    for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit());
  });
});
