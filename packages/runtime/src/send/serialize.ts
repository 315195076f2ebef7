import { types } from "node:util";
import { MessagePort } from "node:worker_threads";
import { type Extension, ValueFormat } from "@ringstage/queue/codec";
import { aligned, Copy, View } from "@ringstage/queue/memory";
import { likeness, type SerializedValue } from "#api";

const format = new ValueFormat({ bytes: 2 ** 30, remedy: "put the bulk of it in a SharedArrayBuffer" });

/** Whether only postMessage can carry it. */
function isAttachment(value: object): boolean {
  if (types.isSharedArrayBuffer(value) || value instanceof MessagePort) return true;
  if (types.isKeyObject(value) || types.isCryptoKey(value) || value instanceof Blob) return true;
  return Reflect.get(value, Symbol.toStringTag) === "WebAssembly.Module";
}

/** Copies a value as a message is copied, for a control call. Shared memory and ports ride beside it. */
export function pack(value: unknown, refs?: Extension): SerializedValue {
  const attachments: object[] = [];
  const payload = format.encode(value, {
    pack: (object, transferList) =>
      isAttachment(object) ? attachments.push(object) - 1 : refs?.pack(object, transferList),
    unpack: () => undefined,
  });
  const { view, start, length } = new Copy(payload);
  const words = view.words.buffer.slice(start * 4, (start + aligned(length)) * 4) as ArrayBuffer;
  return { words, attachments, ports: attachments.filter((object) => object instanceof MessagePort) };
}

export function unpack({ words, attachments }: SerializedValue, refs?: Extension): unknown {
  return format.decode(new View(words), 0, {
    pack: () => undefined,
    unpack: (data) => (typeof data === "number" ? attachments[data] : refs?.unpack(data)),
  });
}

/** What was thrown or, if that cannot be copied, its description. */
export function packThrown(thrown: unknown): SerializedValue {
  try {
    return pack(thrown);
  } catch {
    return pack(likeness(thrown));
  }
}
