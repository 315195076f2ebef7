import { type ChildProcess, fork } from "node:child_process";
import { EventEmitter, once } from "node:events";
import type { Command, Config, Report, Summary } from "./serve.js";

/** A gateway in a process of its own. It emits each of its events by name, and all of them as "event". */
export class Child extends EventEmitter {
  port = 0;
  readonly exited: Promise<{ code: number | null; summary: Summary | undefined }>;
  readonly #process: ChildProcess;

  private constructor(config: Config) {
    super();
    let summary: Summary | undefined;
    this.#process = fork(new URL("./serve.js", import.meta.url), [JSON.stringify(config)]);
    this.exited = once(this.#process, "close").then(([code]) => ({ code, summary }));
    this.#process.on("message", (report: Report) => {
      summary ??= report.summary;
      this.port ||= report.port ?? 0;
      if (report.event !== undefined) this.emit("event", report.event, report.residentMB);
      this.emit(report.event ?? "report");
    });
  }

  static async start(config: Config): Promise<Child> {
    const child = new Child(config);
    await child.until(once(child, "report"));
    if (child.port === 0)
      throw new Error("The gateway was out of memory as soon as it started; raise --limit-mb");
    return child;
  }

  /** Rejects if the gateway exits first. */
  until<T>(promise: Promise<T>): Promise<T> {
    const gone = this.exited.then(({ code }) =>
      Promise.reject(new Error(`The gateway exited early, with code ${code}`)),
    );
    return Promise.race([promise, gone]);
  }

  command(command: Command): void {
    this.#process.send(command, () => {});
  }

  async stop(): Promise<Summary> {
    this.command("stop");
    return (await this.exited).summary as Summary;
  }

  async kill(): Promise<void> {
    this.#process.kill("SIGKILL");
    await this.exited;
  }
}
