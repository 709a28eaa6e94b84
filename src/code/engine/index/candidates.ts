import { KeptResult } from "../../../lib/kept_result.ts";
import { nulSeparated } from "../../../lib/text/nul_separated.ts";
import type { IndexRequest } from "./index_request.ts";
import { isNeverListed, skipByName, type SkipReason } from "./skips.ts";

/** A file that is a candidate for the index. */
export interface ListedFile {
  path: string;
  /** Set when its path alone rules it out. */
  skip?: SkipReason;
}

// The library of ignore rules wakes Deno's Node layer, a fifth of a command's time, and with git's
// list it is seldom needed.
const rules = () => import("./listing.ts");

const walks = new Map<string, KeptResult<ListedFile[]>>();
let last: { request: IndexRequest; candidates: ListedFile[] } | undefined;

/** What git lists, which may include submodules and nested repositories, or else what is there. */
export async function candidatesOf(root: string, request: IndexRequest): Promise<ListedFile[]> {
  const { listing, exclude } = request;
  if (!listing) return await candidatesBelow(root, "", exclude);
  if (last && isSame(last.request, request)) return last.candidates;
  const paths = pathsIn(listing)
    // A file in conflict is listed once for each side.
    .filter((path, at, all) => path !== all[at - 1] && !isNeverListed(path))
    .map((path) => path.endsWith("/") ? path.slice(0, -1) : path);
  const candidates = await classify(paths, exclude);
  last = { request, candidates };
  return candidates;
}

/** The candidates in a folder that git does not list for us. */
export async function candidatesBelow(root: string, folder: string, exclude: string[]) {
  const { walk } = await rules();
  return await walks.getOrInsertComputed(`${root}\0${folder}\0${exclude}`, () => new KeptResult())
    .get((dependOn) => classify(walk(root, folder, dependOn), exclude));
}

/** The paths of a list that the host sent. */
export function pathsIn(list: Uint8Array): string[] {
  return nulSeparated(new TextDecoder().decode(list));
}

async function classify(paths: string[], exclude: string[]): Promise<ListedFile[]> {
  const excluded = exclude.length > 0 ? (await rules()).rulesOf(exclude) : undefined;
  return paths.map((path) => ({
    path,
    skip: excluded?.ignores(path) ? "excluded" : skipByName(path),
  }));
}

function isSame(one: IndexRequest, other: IndexRequest): boolean {
  const [first, second] = [one.listing!, other.listing!];
  if (first.length !== second.length || `${one.exclude}` !== `${other.exclude}`) return false;
  for (let at = 0; at < first.length; at++) if (first[at] !== second[at]) return false;
  return true;
}
