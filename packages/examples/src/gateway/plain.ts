// The same gateway as it is usually written: an object for each point, on one thread.
import { Writable } from "node:stream";
import { Front } from "./front.js";
import { BATCH, type Gateway } from "./pipeline.js";
import { At, POINT_BYTES, type Point } from "./point.js";
import { marksOf, type Store } from "./store.js";

function parse(bytes: Buffer, at: number): Point {
  return {
    magic: bytes.readUInt16LE(at + At.Magic),
    source: bytes.readUInt16LE(at + At.Source),
    seq: bytes.readUInt32LE(at + At.Seq),
    count: bytes.readUInt32LE(at + At.Count),
    device: bytes.readUInt32LE(at + At.Device),
    metric: bytes.readUInt32LE(at + At.Metric),
    flags: bytes.readUInt32LE(at + At.Flags),
    time: bytes.readDoubleLE(at + At.Time),
    value: bytes.readDoubleLE(at + At.Value),
    latitude: bytes.readDoubleLE(at + At.Value + 8),
    longitude: bytes.readDoubleLE(at + At.Value + 16),
    battery: bytes.readDoubleLE(at + At.Value + 24),
  };
}

function serialize(points: Point[]): Buffer {
  const bytes = Buffer.allocUnsafe(points.length * POINT_BYTES);
  let at = 0;
  for (const each of points) {
    at = bytes.writeUInt16LE(each.magic, at);
    at = bytes.writeUInt16LE(each.source, at);
    at = bytes.writeUInt32LE(each.seq, at);
    at = bytes.writeUInt32LE(each.count, at);
    at = bytes.writeUInt32LE(each.device, at);
    at = bytes.writeUInt32LE(each.metric, at);
    at = bytes.writeUInt32LE(each.flags, at);
    at = bytes.writeDoubleLE(each.time, at);
    at = bytes.writeDoubleLE(each.value, at);
    at = bytes.writeDoubleLE(each.latitude, at);
    at = bytes.writeDoubleLE(each.longitude, at);
    at = bytes.writeDoubleLE(each.battery, at);
  }
  return bytes;
}

export function startPlain(store: Store): Gateway {
  let points: Point[] = [];
  let written = Promise.resolve();
  let timer: NodeJS.Timeout | undefined;

  function flush(): Promise<void> {
    clearTimeout(timer);
    if (points.length === 0) return written;
    const records = serialize(points.sort((a, b) => a.device - b.device || a.time - b.time));
    points = [];
    written = written
      .then(() => store.append(records, marksOf(records)))
      .then(() => front.acknowledge(store.marks));
    return written;
  }

  const front = new Front(store.marks, () => {
    let rest: Buffer = Buffer.alloc(0);
    const write = (chunk: Buffer, _encoding: string, done: () => void): void => {
      const bytes = rest.length === 0 ? chunk : Buffer.concat([rest, chunk]);
      let at = 0;
      for (; at + POINT_BYTES <= bytes.length; at += POINT_BYTES) {
        const count = points.push(parse(bytes, at));
        if (count === 1) timer = setTimeout(flush, BATCH.maxWaitMs);
        if (count === BATCH.max) flush();
        intake.accepted++;
      }
      rest = bytes.subarray(at);
      done();
    };
    const intake = Object.assign(new Writable({ write }), { accepted: 0 });
    return intake;
  });
  return { front, drain: () => flush().then(() => 0) };
}
