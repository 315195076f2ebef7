import { defineActor, type Ref } from "ringstage";
import { payloads } from "../payloads.js";
import { throughput } from "../suites/calls.js";

/** Times its asks to another actor. */
export default defineActor(import.meta.url, (echo: Ref<unknown>) => ({
  receive: (_: null) => throughput((value) => echo.ask(value), payloads.order()),
}));
