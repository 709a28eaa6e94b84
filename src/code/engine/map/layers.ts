/** How many dependencies go from one card of a view to another. */
export interface LayerLink {
  from: number;
  to: number;
  weight: number;
}

const MOST_ROWS = 7;

/**
 * Arranges the linked cards in rows, so that as much weight as possible points down. Returns the
 * rows, and each card's rank: a link to a lower rank is one that goes against the layers.
 */
export function layers(links: LayerLink[]): { rows: number[][]; rank: Map<number, number> } {
  const outgoing = Map.groupBy(links, ({ from }) => from);
  const incoming = Map.groupBy(links, ({ to }) => to);
  const order = downwardOrder(outgoing, incoming);
  const rank = new Map(order.map((card, at) => [card, at]));
  const height = new Map<number, number>();
  for (const card of order.toReversed()) {
    const below = outgoing.get(card)?.map(({ to }) => height.get(to) ?? -1) ?? [];
    height.set(card, below.reduce((a, b) => Math.max(a, b), -1) + 1);
  }
  const levels = new Set(height.values()).size;
  const rowOf = (card: number) => Math.floor(height.get(card)! * Math.min(1, MOST_ROWS / levels));
  const rows = [...Map.groupBy(order, rowOf)].sort(([a], [b]) => b - a).map(([, row]) => row);
  // Each card goes under the middle of those that use it, which untangles most lines.
  const across = new Map<number, number>();
  for (const row of rows) {
    const middles = new Map(row.map((card) => {
      const above = incoming.get(card)?.flatMap(({ from }) => across.get(from) ?? []) ?? [];
      return [card, above.length > 0 ? above.reduce((a, b) => a + b) / above.length : 0];
    }));
    row.sort((a, b) => middles.get(a)! - middles.get(b)!);
    row.forEach((card, at) => across.set(card, at - (row.length - 1) / 2));
  }
  return { rows, rank };
}

/** Tells whether a link points down and has no other way down beside it. Those show the shape. */
export function backbone(
  links: LayerLink[],
  rank: Map<number, number>,
): (link: LayerLink) => boolean {
  const isDownward = ({ from, to }: LayerLink) => rank.get(from)! < rank.get(to)!;
  const outgoing = Map.groupBy(links.filter(isDownward), ({ from }) => from);
  // Sets of cards as bits, since a folder may have thousands of files.
  const below = new Map<number, bigint>();
  const further = new Map<number, bigint>();
  for (const card of [...rank.keys()].reverse()) {
    const targets = outgoing.get(card)?.map(({ to }) => to) ?? [];
    further.set(card, targets.reduce((bits, to) => bits | below.get(to)!, 0n));
    below.set(card, targets.reduce((bits, to) => bits | 1n << BigInt(to), further.get(card)!));
  }
  return (link) => isDownward(link) && (further.get(link.from)! >> BigInt(link.to) & 1n) === 0n;
}

/** The greedy order of Eades, Lin and Smyth. Without cycles, no link points back in it. */
function downwardOrder(
  outgoing: Map<number, LayerLink[]>,
  incoming: Map<number, LayerLink[]>,
): number[] {
  const total = (links: LayerLink[] = []) => links.reduce((sum, { weight }) => sum + weight, 0);
  const left = new Map([...outgoing.keys(), ...incoming.keys()].map((card) => [
    card,
    { card, out: total(outgoing.get(card)), in: total(incoming.get(card)) },
  ]));
  const top: number[] = [];
  const bottom: number[] = [];
  const ready = [...left.values()].filter((load) => load.out === 0 || load.in === 0);
  while (left.size > 0) {
    const next = ready.pop() ??
      left.values().reduce((best, load) => load.out - load.in > best.out - best.in ? load : best);
    if (!left.delete(next.card)) continue;
    (next.out === 0 ? bottom : top).push(next.card);
    for (const { to, weight } of outgoing.get(next.card) ?? []) {
      if (left.has(to) && (left.get(to)!.in -= weight) === 0) ready.push(left.get(to)!);
    }
    for (const { from, weight } of incoming.get(next.card) ?? []) {
      if (left.has(from) && (left.get(from)!.out -= weight) === 0) ready.push(left.get(from)!);
    }
  }
  return [...top, ...bottom.reverse()];
}
