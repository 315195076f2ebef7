import { parseArgs } from "node:util";

type Defaults = Record<string, string | number | boolean>;
type Widened<D> = { [K in keyof D]: D[K] extends boolean ? boolean : D[K] extends number ? number : string };

/** Reads the command line. Each flag has the type of its default. On --help or a mistake, it prints `usage` and exits. */
export function readFlags<D extends Defaults>(usage: string, defaults: D): Widened<D> {
  const types = Object.entries({ help: false, ...defaults }).map(([name, value]) => [
    name,
    { type: typeof value === "boolean" ? "boolean" : "string" },
  ]);
  try {
    const { values } = parseArgs({ options: Object.fromEntries(types) });
    const flags: Defaults = { ...defaults, ...(values as Defaults) };
    for (const name of Object.keys(defaults).filter((key) => typeof defaults[key] === "number")) {
      if (!/^\d+$/.test(String(flags[name]))) throw new Error(`--${name} takes a whole number`);
      flags[name] = Number(flags[name]);
    }
    if (!flags.help) return flags as Widened<D>;
    console.log(
      `${usage}\n\nEvery example also takes --dashboard, which serves a live page for each of its systems.`,
    );
    return process.exit(0);
  } catch (error) {
    console.error(`${(error as Error).message}\n\n${usage}`);
    return process.exit(2);
  }
}
