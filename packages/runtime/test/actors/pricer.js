import { defineActor } from "ringstage";
import { rateOf } from "./rates.js";

export default defineActor(import.meta.url, () => ({ receive: (amount) => amount * rateOf() }));
