import { GCProfiler, getHeapStatistics } from "node:v8";

/** Starts counting this thread's heap bytes and collections. The function that it returns adds them to `totals`. */
export function countAllocation(totals: Float64Array): () => void {
  const profiler = new GCProfiler();
  const before = getHeapStatistics().used_heap_size;
  profiler.start();
  return () => {
    const grown = getHeapStatistics().used_heap_size - before;
    const { statistics } = profiler.stop();
    totals[0] += statistics.reduce(
      (sum, gc) => sum + gc.beforeGC.heapStatistics.usedHeapSize - gc.afterGC.heapStatistics.usedHeapSize,
      grown,
    );
    totals[1] += statistics.length;
  };
}
