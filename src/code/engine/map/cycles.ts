/** For each node, numbered from 0, the nodes that it points to. */
export type Adjacency = readonly (readonly number[])[];

/** The groups of two or more nodes that can all reach each other, largest first. */
export function stronglyConnectedComponents(next: Adjacency): number[][] {
  const previous = next.map((): number[] => []);
  next.forEach((targets, node) => targets.forEach((target) => previous[target]!.push(node)));
  // Kosaraju's method, without recursion: a chain of imports can be deeper than the stack.
  const finished = finishingOrder(next, next.keys(), new Set());
  const seen = new Set<number>();
  return finished.reverse().map((node) => finishingOrder(previous, [node], seen))
    .filter((group) => group.length > 1).sort((a, b) => b.length - a.length);
}

function finishingOrder(next: Adjacency, roots: Iterable<number>, seen: Set<number>): number[] {
  const finished: number[] = [];
  const stack = [{ node: -1, rest: Iterator.from(roots) }];
  for (let top = stack.at(-1); top; top = stack.at(-1)) {
    const { value: node } = top.rest.next();
    if (node === undefined) finished.push(stack.pop()!.node);
    else if (!seen.has(node)) {
      seen.add(node);
      stack.push({ node, rest: Iterator.from(next[node]!) });
    }
  }
  return finished.slice(0, -1);
}

/** A shortest way from a node of a tangle back to itself. */
export function loopThrough(next: Adjacency, start: number): number[] {
  const cameFrom = new Map([[start, start]]);
  for (const node of cameFrom.keys()) {
    if (next[node]!.includes(start)) {
      const loop = [node];
      while (loop[0] !== start) loop.unshift(cameFrom.get(loop[0]!)!);
      return loop;
    }
    for (const target of next[node]!) if (!cameFrom.has(target)) cameFrom.set(target, node);
  }
  return [];
}
