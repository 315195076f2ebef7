import type { WaitNode } from "#api";

/** The nodes of a wait-for graph that can never go on. Whatever has no node is taken to be making progress. */
export class StuckGraph {
  readonly stuck: Map<string, WaitNode>;
  readonly #dependents = new Map<string, WaitNode[]>();
  /** How many more of the things that a node is on must be freed before it is. */
  readonly #needed = new Map<WaitNode, number>();

  constructor(nodes: Iterable<WaitNode>) {
    this.stuck = new Map([...nodes].map((node) => [node.id, node]));
    for (const node of this.stuck.values()) {
      this.#needed.set(node, node.all ? 1 : node.on.length);
      for (const id of node.on) this.#dependents.getOrInsert(id, []).push(node);
    }
    const absent = [...this.#dependents.keys()].filter((id) => !this.stuck.has(id));
    const idle = [...this.stuck.values()].filter((node) => this.#needed.get(node) === 0);
    this.free([...absent, ...idle.map(({ id }) => id)]);
  }

  /** Marks these nodes as able to make progress, and with them every node that waited for nothing else. */
  free(ids: readonly string[]): void {
    const freed = new Set(ids);
    for (const id of freed) {
      this.stuck.delete(id);
      for (const node of this.#dependents.get(id) ?? []) {
        const needed = (this.#needed.get(node) as number) - 1;
        this.#needed.set(node, needed);
        if (needed === 0) freed.add(node.id);
      }
      this.#dependents.delete(id);
    }
  }

  /** A cycle among the stuck nodes. Each waits on another, so a walk from any of them must reach a cycle. */
  cycle(): WaitNode[] | undefined {
    const path = new Set<WaitNode>();
    let [node]: Iterable<WaitNode | undefined> = this.stuck.values();
    while (node !== undefined && !path.has(node)) {
      path.add(node);
      node = this.stuck.get(node.on.find((id) => this.stuck.has(id)) ?? "");
    }
    const walked = [...path];
    return node && walked.slice(walked.indexOf(node));
  }
}
