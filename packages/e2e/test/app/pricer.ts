import { defineActor } from "ringstage";
import { rate } from "./rate.js";

export default defineActor(import.meta.url, () => ({ receive: (amount: number) => amount * rate() }));
