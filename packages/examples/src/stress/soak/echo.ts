import { defineActor } from "ringstage";

export default defineActor(import.meta.url, () => ({
  receive(message: { text: string; fail?: boolean }) {
    if (message.fail) throw new Error("as asked");
    return message.text;
  },
}));
