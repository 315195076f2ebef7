import { EventEmitter, once } from "node:events";
import { connect, type Socket } from "node:net";
import { createInterface } from "node:readline";
import { type Answer, HELLO_BYTES, MAGIC } from "./point.js";
import { isCritical, readings } from "./readings.js";

const POINTS_PER_WRITE = 1024;

export function dial(port: number, source: number): Socket {
  const hello = Buffer.alloc(HELLO_BYTES);
  hello.writeUInt16LE(MAGIC);
  hello.writeUInt16LE(source, 2);
  hello.writeUInt32LE(Number(isCritical(source)), 4);
  const socket = connect({ port, host: "127.0.0.1", noDelay: true }).on("error", () => {});
  socket.write(hello);
  return socket;
}

/** A simulated source. It sends again whatever the gateway says that it lacks. */
export class Source extends EventEmitter {
  /** Points that it has measured, and that the gateway has acknowledged. */
  made = 0;
  stored = 0;
  /** Readings that it did not take, because the gateway lowered its sampling. */
  skipped = 0;
  /** From each write to its acknowledgement. */
  readonly delaysMs: number[] = [];
  #sent = 0;
  #sample = 1;
  #socket: Socket | undefined;
  #writes: { upTo: number; at: number }[] = [];

  /** `window` is the most points that it leaves unacknowledged. */
  constructor(
    readonly id: number,
    readonly window: number,
  ) {
    super();
  }

  connect(port: number): void {
    const socket = dial(port, this.id).on("drain", () => this.#send());
    this.#socket = undefined;
    const lines = createInterface(socket).on("error", () => {});
    lines.on("line", (line) => {
      const { resume, stored = this.stored, sample = this.#sample, error }: Answer = JSON.parse(line);
      if (error !== undefined) return;
      if (stored < this.stored)
        throw new Error(`The gateway has lost points of source ${this.id} that it had acknowledged`);
      if (resume !== undefined) [this.#socket, this.#sent, this.#writes] = [socket, resume, []];
      this.stored = stored;
      this.#sample = sample;
      while (this.#writes[0]?.upTo <= stored)
        this.delaysMs.push(performance.now() - (this.#writes.shift()?.at as number));
      this.#send();
      this.emit("answer");
    });
  }

  measure(count: number): void {
    const taken = Math.ceil(count / this.#sample);
    this.made += taken;
    this.skipped += count - taken;
    this.#send();
  }

  async acknowledged(count = this.made): Promise<void> {
    while (this.stored < count) await once(this, "answer");
  }

  #send(): void {
    for (const socket = this.#socket; socket?.writable && !socket.writableNeedDrain;) {
      const count = Math.min(POINTS_PER_WRITE, this.made - this.#sent);
      if (count === 0 || this.#sent + count > this.stored + this.window) return;
      socket.write(readings(this.id, this.#sent, count));
      this.#sent += count;
      this.#writes.push({ upTo: this.#sent, at: performance.now() });
    }
  }
}
