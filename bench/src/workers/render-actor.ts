import { defineActor } from "ringstage";
import render from "./render.js";

export default defineActor(import.meta.url, () => ({ receive: render }));
