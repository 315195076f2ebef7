/** The messages of a batch, as numbers, so that none needs an object. */
export class Members {
  length = 0;
  records: Int32Array;
  positions: Float64Array;

  constructor(
    readonly ring: number,
    expected = 0,
  ) {
    this.records = new Int32Array(Math.max(expected, 8));
    this.positions = new Float64Array(this.records.length);
  }

  push(record: number, position: number): void {
    if (this.length === this.records.length) this.#grow();
    this.records[this.length] = record;
    this.positions[this.length++] = position;
  }

  at(index: number): { ring: number; record: number; position: number } {
    return { ring: this.ring, record: this.records[index], position: this.positions[index] };
  }

  /** Puts the member at `from` in the place `to`. */
  move(from: number, to: number): void {
    this.records[to] = this.records[from];
    this.positions[to] = this.positions[from];
  }

  #grow(): void {
    const { records, positions, length } = this;
    this.records = new Int32Array(length * 4);
    this.positions = new Float64Array(length * 4);
    this.records.set(records);
    this.positions.set(positions);
  }
}
