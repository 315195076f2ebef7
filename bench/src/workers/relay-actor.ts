import { defineActor, type Ref } from "ringstage";

/** Passes each message on. Asked null, it asks the next in turn. */
export default defineActor(import.meta.url, (next: Ref<unknown>) => ({
  receive: (value: unknown) => (value === null ? next.ask(null) : next.tell(value)),
}));
