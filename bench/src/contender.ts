// Runs one contender of one suite, in a process of its own, and prints its figures.
import { suites } from "./suites/index.js";

const [suite, contender] = process.argv.slice(2);
const figures = await suites[suite].contenders[contender]();
process.stdout.write(`${JSON.stringify(figures)}\n`, () => process.exit(0));
