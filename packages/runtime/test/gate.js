const ARRIVED = 0;
const OPEN = 1;

/** A barrier in shared memory: handlers stop at it, and the test sees them arrive and lets them through. */
export class Gate {
  constructor(buffer = new SharedArrayBuffer(8)) {
    this.buffer = buffer;
    this.words = new Int32Array(buffer);
  }

  get arrivals() {
    return Atomics.load(this.words, ARRIVED);
  }

  arrive() {
    Atomics.add(this.words, ARRIVED, 1);
    Atomics.notify(this.words, ARRIVED);
  }

  async pass() {
    this.arrive();
    await Atomics.waitAsync(this.words, OPEN, 0).value;
  }

  passBlocking() {
    this.arrive();
    Atomics.wait(this.words, OPEN, 0);
  }

  async arrived(count = 1) {
    for (let seen = this.arrivals; seen < count; seen = this.arrivals)
      await Atomics.waitAsync(this.words, ARRIVED, seen).value;
  }

  open() {
    Atomics.store(this.words, OPEN, 1);
    Atomics.notify(this.words, OPEN);
  }
}
