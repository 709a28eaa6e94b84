import { stronglyConnectedComponents } from "./cycles.ts";
import { backbone, type LayerLink, layers } from "./layers.ts";

/** A source file on the map. */
export interface MapFile {
  path: string;
  test: boolean;
  /** The names and lines of its definitions. */
  symbols: [string, number][];
  /** The positions of the files that it depends on. */
  uses: number[];
  /** Those of them that are guesses. */
  guesses: number[];
}

/**
 * One screen of the map. A card's key is a file's path, a folder's path with a final "/", or that
 * followed by "*" for the files directly in the folder. A key that is not a file has a view.
 */
export interface MapView {
  cards: string[];
  /** Positions in `cards`. Those that use others are above those they use. */
  rows: number[][];
  tests: number[];
  /** Cards that no link touches. */
  apart: number[];
  /** Heaviest first. A `back` link closes a cycle; a `main` one is implied by no others. */
  links: (LayerLink & { kind?: "back" | "main" })[];
}

type Cards = Map<string, number[]>;

/** More files than this beside subfolders are gathered on one card. */
const MOST_LOOSE_FILES = 8;
const COMFORTABLE_CARDS = 30;

/** Lays out every screen, starting from the key "". `firm` gives the edges that can form cycles. */
export function viewsOf(files: MapFile[], firm: Set<number>[]): [string, MapView][] {
  const pending: Cards = new Map([["", [...files.keys()]]]);
  const views: [string, MapView][] = [];
  for (const [key, members] of pending) {
    const cards = cardsOf(files, key, members, pending);
    views.push([key, arrange(files, firm, cards)]);
    for (const [card, inside] of cards) {
      if (files[inside[0]!]!.path !== card) pending.set(card, inside);
    }
  }
  return views;
}

/** A view's cards. A folder with most of the code, such as `src/`, is opened if they fit. */
function cardsOf(files: MapFile[], key: string, members: number[], pending: Cards): Cards {
  const cards = childrenOf(files, key, members);
  const weight = (ids: number[]) => ids.filter((id) => !files[id]!.test).length;
  for (const [card, inside] of cards) {
    if (!card.endsWith("/") || weight(inside) <= weight(members) / 2) continue;
    const children = childrenOf(files, card, inside);
    if (cards.size > 1 && cards.size + children.size > COMFORTABLE_CARDS) continue;
    pending.set(card, inside);
    cards.delete(card);
    for (const [child, ids] of children) cards.set(child, ids);
  }
  return cards;
}

function childrenOf(files: MapFile[], key: string, members: number[]): Cards {
  const folder = key.replace(/\*$/, "");
  const groups = Map.groupBy(members, (id) => {
    const { path } = files[id]!;
    return path.slice(0, path.indexOf("/", folder.length) + 1 || undefined);
  });
  const loose = [...groups].filter(([child]) => !child.endsWith("/"));
  const cards: Cards = new Map();
  for (const [child, ids] of groups) {
    if (child.endsWith("/")) cards.set(sharedFolder(ids.map((id) => files[id]!.path)), ids);
  }
  if (cards.size > 0 && loose.length > MOST_LOOSE_FILES) {
    return cards.set(`${folder}*`, loose.flatMap(([, ids]) => ids));
  }
  return new Map([...cards, ...loose]);
}

/** The deepest folder that holds all the paths, so that `main/java/com/` is one step, not three. */
function sharedFolder(paths: string[]): string {
  let folder = paths[0]!.replace(/[^/]*$/, "");
  while (!paths.every((path) => path.startsWith(folder))) folder = folder.replace(/[^/]*\/$/, "");
  return folder;
}

function arrange(files: MapFile[], firm: Set<number>[], cards: Cards): MapView {
  const members = [...cards.values()];
  const cardOf = new Map(members.flatMap((ids, card) => ids.map((id) => [id, card] as const)));
  const onlyTests = (ids: number[]) => ids.every((id) => files[id]!.test);
  // Tests use everything and would hide the layers, unless they are all there is to see.
  const skipTests = !members.every(onlyTests);
  const links = new Map<string, LayerLink>();
  const firmly = members.map(() => new Set<number>());
  for (const [id, from] of cardOf) {
    for (const target of files[id]!.uses) {
      const to = cardOf.get(target) ?? from;
      if (to === from || (skipTests && (files[id]!.test || files[target]!.test))) continue;
      links.getOrInsert(`${from} ${to}`, { from, to, weight: 0 }).weight++;
      if (firm[id]!.has(target)) firmly[from]!.add(to);
    }
  }
  const isFirm = ({ from, to }: LayerLink) => firmly[from]!.has(to);
  const { rows, rank } = layers([...links.values()].map((link) => (
    // An import for types alone should not push a layer out of place.
    { ...link, weight: link.weight * (isFirm(link) ? 1000 : 1) }
  )));
  const tangleOf = new Map(
    stronglyConnectedComponents(firmly.map((targets) => [...targets]))
      .flatMap((group) => group.map((card) => [card, group] as const)),
  );
  const closesCycle = (link: LayerLink) =>
    isFirm(link) && rank.get(link.from)! > rank.get(link.to)! && tangleOf.has(link.from) &&
    tangleOf.get(link.from) === tangleOf.get(link.to);
  const isMain = backbone([...links.values()], rank);
  const unlinked = [...members.keys()].filter((card) => !rank.has(card));
  return {
    cards: [...cards.keys()],
    rows,
    tests: unlinked.filter((card) => onlyTests(members[card]!)),
    apart: unlinked.filter((card) => !onlyTests(members[card]!)),
    links: [...links.values()].sort((a, b) => b.weight - a.weight)
      .map((link) => ({
        ...link,
        kind: closesCycle(link) ? "back" : isMain(link) ? "main" : undefined,
      })),
  };
}
