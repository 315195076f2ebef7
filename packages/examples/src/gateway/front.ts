import { EventEmitter, on, once } from "node:events";
import { type AddressInfo, createServer, type Socket } from "node:net";
import { Transform, type Writable } from "node:stream";
import { finished } from "node:stream/promises";
import { Checker } from "./checker.js";
import { type Answer, At, HELLO_BYTES, MAGIC, SOURCES } from "./point.js";

export type Intake = Writable & { readonly accepted: number };

interface Connection {
  readonly socket: Socket;
  readonly critical: boolean;
  stored: number;
}

const say = (socket: Socket, answer: Answer): boolean =>
  socket.writable && socket.write(`${JSON.stringify(answer)}\n`);

/** The TCP side: it checks each stream, pauses sockets when told to, and acknowledges what is stored. */
export class Front {
  readonly #server = createServer({ noDelay: true }, (socket) => this.#serve(socket));
  readonly #connections = new Map<number, Connection>();
  /** Each reason to pause, and whether it spares critical sources. */
  readonly #pauses = new Map<string, boolean>();
  readonly #changes = new EventEmitter().setMaxListeners(0);
  /** For each source, how many of its points have been accepted. */
  readonly #accepted: number[];
  #stored: readonly number[];
  #sample = 1;

  constructor(
    stored: readonly number[],
    readonly openIntake: () => Intake,
  ) {
    this.#stored = stored;
    this.#accepted = [...stored];
  }

  async listen(port: number): Promise<number> {
    await once(this.#server.listen(port, "127.0.0.1"), "listening");
    return (this.#server.address() as AddressInfo).port;
  }

  acknowledge(marks: readonly number[]): void {
    this.#stored = marks;
    for (const [source, connection] of this.#connections) {
      if (connection.stored < marks[source]) say(connection.socket, { stored: marks[source] });
      connection.stored = marks[source];
    }
  }

  pause(reason: string, whom: "all" | "non-critical" | "none"): void {
    if (whom === "none") this.#pauses.delete(reason);
    else this.#pauses.set(reason, whom === "non-critical");
    this.#changes.emit("change");
  }

  /** Asks the sources that are not critical for one reading in this many. */
  sample(every: number): void {
    this.#sample = every;
    for (const { socket, critical } of this.#connections.values())
      if (!critical) say(socket, { sample: every });
  }

  /** Resolves once the last acknowledgements have been sent. */
  async close(): Promise<void> {
    this.#server.close();
    await Promise.all(
      [...this.#connections.values()].map(
        ({ socket }) => new Promise((resolve) => socket.end(() => resolve(undefined))),
      ),
    );
  }

  async #serve(socket: Socket): Promise<void> {
    socket.on("error", () => {});
    try {
      const hello = await readHello(socket);
      const source = hello.readUInt16LE(At.Source);
      if (hello.readUInt16LE(At.Magic) !== MAGIC || source >= SOURCES)
        throw new Error(`The stream must begin with a hello from a source below ${SOURCES}`);
      if (this.#connections.has(source)) throw new Error(`Source ${source} is connected already`);
      await this.#receive(source, { socket, critical: hello.readUInt32LE(4) !== 0, stored: 0 });
    } catch (error) {
      say(socket, { error: (error as Error).message });
    }
    // Closing with bytes unread would reset the connection, and the error might never be seen.
    socket.resume().end();
    setTimeout(() => socket.destroy(), 1000).unref();
  }

  async #receive(source: number, connection: Connection): Promise<void> {
    const { socket, critical } = connection;
    const intake = this.openIntake();
    const checker = new Checker(source, this.#accepted[source]);
    const isPaused = (): boolean => [...this.#pauses.values()].some((spares) => !(spares && critical));
    const checked = new Transform({
      transform: async (chunk, _encoding, done) => {
        while (isPaused()) await once(this.#changes, "change");
        checked.push(checker.pass(chunk));
        if (checker.problem === undefined) done();
        else checked.push(null);
      },
    });
    // No pipeline, which would destroy the socket before it had been told why.
    socket.on("close", () => checked.end()).pipe(checked);
    this.#connections.set(source, connection);
    say(socket, {
      resume: this.#accepted[source],
      stored: this.#stored[source],
      sample: critical ? 1 : this.#sample,
    });
    try {
      await finished(checked.pipe(intake));
    } finally {
      socket.unpipe();
      if (checker.problem !== undefined) say(socket, { error: checker.problem });
      this.#accepted[source] += intake.accepted;
      this.#connections.delete(source);
    }
  }
}

async function readHello(socket: Socket): Promise<Buffer> {
  // One listener throughout: each new one is told at once of the bytes that are there, however few.
  for await (const _ of on(socket, "readable", { signal: AbortSignal.timeout(10_000) })) {
    const hello: Buffer | null = socket.read(HELLO_BYTES);
    if (hello?.length === HELLO_BYTES) return hello;
    if (hello !== null) break;
  }
  throw new Error("The stream ended inside its hello");
}
