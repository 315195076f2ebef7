import { defineActor } from "ringstage";
import crunch from "./crunch.js";

export default defineActor(import.meta.url, () => ({ receive: crunch }));
