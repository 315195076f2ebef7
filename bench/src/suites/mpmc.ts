import { once } from "node:events";
import { MessageChannel, type MessagePort, Worker } from "node:worker_threads";
import { createQueue, f64 } from "ringstage/queue";
import { check, type Figures, RATE, type Suite, workerFile } from "../measure.js";
import { createMutexRing } from "../workers/mutex-ring.js";

const SIDE = [0, 1, 2, 3, 4];
const COUNT = 400_000;

/** The third round is the one that is timed. */
async function race(
  dataFor: (produces: boolean, index: number) => { ports?: MessagePort[]; [more: string]: unknown },
): Promise<Figures> {
  const [consumers, producers] = [false, true].map((produces) =>
    SIDE.map((index) => {
      const data = dataFor(produces, index);
      return new Worker(workerFile("mpmc-end"), {
        workerData: { ...data, produces, count: COUNT },
        transferList: data.ports,
      });
    }),
  );
  async function round(): Promise<Figures> {
    const began = performance.now();
    for (const worker of [...consumers, ...producers]) worker.postMessage("go");
    const sums = await Promise.all(consumers.map((worker) => once(worker, "message")));
    check(
      sums.reduce((total, [sum]) => total + sum, 0),
      (SIDE.length * COUNT * (COUNT - 1)) / 2,
      "sum",
    );
    return { rate: (SIDE.length * COUNT * 1000) / (performance.now() - began) };
  }
  return round().then(round).then(round);
}

export const mpmc: Suite = {
  about: "2,000,000 numbers from 5 producers to 5 consumers",
  figures: RATE,
  contenders: {
    ringstage() {
      const { handle } = createQueue({ codec: f64 });
      return race(() => ({ handle }));
    },
    MessagePorts() {
      const channels = SIDE.map(() => SIDE.map(() => new MessageChannel()));
      return race((produces, i) => ({
        ports: SIDE.map((j) => (produces ? channels[i][j].port1 : channels[j][i].port2)),
      }));
    },
    "a mutex ring"() {
      const mutex = createMutexRing();
      return race(() => ({ mutex }));
    },
  },
};
