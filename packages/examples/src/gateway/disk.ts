import type { FileHandle } from "node:fs/promises";

/** The real disk, with faults that the demonstration can switch on. */
export class Disk {
  /** The next writes land, and then fail with these codes. */
  readonly faults: string[] = [];
  #stall: Promise<void> | undefined;
  recover = (): void => {};

  stall(): void {
    this.#stall = new Promise((resolve) => {
      this.recover = resolve;
    });
  }

  async write(file: FileHandle, parts: Buffer[], position: number): Promise<number> {
    await this.#stall;
    const { bytesWritten } = await file.writev(parts, position);
    const whole = bytesWritten === parts.reduce((sum, { length }) => sum + length, 0);
    const code = this.faults.shift() ?? (whole ? undefined : "ENOSPC");
    if (code !== undefined) throw Object.assign(new Error(`The write failed with ${code}`), { code });
    return bytesWritten;
  }
}
