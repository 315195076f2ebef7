/** The messages of a batch, as numbers, so that none needs an object. */
export class Members {
  length = 0;
  records: Int32Array = new Int32Array(8);
  positions: Float64Array = new Float64Array(8);

  constructor(readonly ring: number) {}

  push(record: number, position: number): void {
    if (this.length === this.records.length) this.#grow();
    this.records[this.length] = record;
    this.positions[this.length++] = position;
  }

  at(index: number): { ring: number; record: number; position: number } {
    return { ring: this.ring, record: this.records[index], position: this.positions[index] };
  }

  /** Keeps those that `keep` is true of, in order. */
  retain(keep: (index: number) => boolean): void {
    const { length } = this;
    this.length = 0;
    for (let i = 0; i < length; i++) if (keep(i)) this.push(this.records[i], this.positions[i]);
  }

  #grow(): void {
    const { records, positions, length } = this;
    this.records = new Int32Array(length * 4);
    this.positions = new Float64Array(length * 4);
    this.records.set(records);
    this.positions.set(positions);
  }
}
