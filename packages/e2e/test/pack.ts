// Packs the package once, for all the tests that install it.
import { execFileSync } from "node:child_process";
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { root } from "./run.js";

export default function setup({ provide }) {
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), "ringstage-install-")));
  const printed = execFileSync("npm", ["pack", "--silent", "--pack-destination", scratch], {
    cwd: root,
    encoding: "utf8",
  });
  provide("scratch", scratch);
  provide("tarball", join(scratch, printed.trim().split("\n").at(-1)));
  return () => rmSync(scratch, { recursive: true });
}
