import { sum } from "@ringstage/base";
import type { Logger } from "pino";

/** What a system still has to do, by name. Only those that have something are listed. */
export interface Unfinished {
  readonly actors: Record<string, number>;
  readonly streams: Record<string, number>;
  readonly jobs: number;
}

const notices = new Set<ExitNotice>();

/** One listener serves every system, since Node warns at ten. */
function onExit(): void {
  for (const notice of notices) notice.write();
}

/** Logs what a system loses if the process exits. It outlives the drain while there are letters, so it holds only a count. */
export class ExitNotice {
  #read: (() => Unfinished) | undefined;
  #letters = 0;

  constructor(
    readonly log: () => Logger,
    read: () => Unfinished,
  ) {
    this.#read = read;
    this.#enrol();
  }

  /** How many dead letters are in memory only. */
  setLetters(letters: number): void {
    this.#letters = letters;
    this.#enrol();
  }

  drained(): void {
    this.#read = undefined;
    this.#enrol();
  }

  write(): void {
    const { actors = {}, streams = {}, jobs = 0 } = this.#read?.() ?? {};
    const total = sum(Object.values(actors));
    const counts = { total, actors, streams, jobs };
    if (total + jobs + Object.keys(streams).length > 0)
      this.log().error(counts, "the process is exiting with unfinished mail; drain first");
    const problem =
      "the process is exiting with dead letters that are in memory only; set dataDir, and drain first";
    if (this.#letters > 0) this.log().error({ deadLetters: this.#letters }, problem);
  }

  #enrol(): void {
    const before = notices.size;
    if (this.#read !== undefined || this.#letters > 0) notices.add(this);
    else notices.delete(this);
    if (before === 0 && notices.size > 0) process.on("exit", onExit);
    if (before > 0 && notices.size === 0) process.off("exit", onExit);
  }
}
