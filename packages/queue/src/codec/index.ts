export { keepErrorClass } from "./error-fields.js";
export type { Schema, StructField } from "./fixed.js";
export { codecFor, FieldKind, FixedCodec, readField, Struct, structOf } from "./fixed.js";
export { CodecFormat, type Format, ValueFormat } from "./format.js";
export { RawRecord } from "./raw.js";
export { createShapeTable, ShapeTable } from "./shape-table.js";
export { type Extension, NEEDS_EXTENSION, type TransferList } from "./tags.js";
export { uncloneable } from "./uncloneable.js";
