import { defineActor } from "ringstage";

export default defineActor(import.meta.url, () => ({ receive: (value: unknown) => value }));
