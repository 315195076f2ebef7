import { asError } from "@ringstage/base";
import type { SourceItem } from "@ringstage/runtime";

/** Decodes a source's message. One that will not decode keeps `raw`, its body, for its dead letter. */
export function itemOf<Native, M, Receipt>(
  native: Native,
  receipt: Receipt,
  decode: (native: Native) => M,
  raw: (native: Native) => unknown,
): SourceItem<M, Receipt> {
  try {
    return { message: decode(native), receipt };
  } catch (thrown) {
    return { error: asError(thrown), raw: raw(native), receipt };
  }
}
