import { posix } from "node:path";
import type { Stack } from "../../../core/project/stack.ts";
import { OwnedPaths } from "../tasks/ownership.ts";
import { type Area, conventionalFolder, ownedFolderOf, packageOf } from "./areas.ts";

const MAX_FOLDERS = 3;
const MAX_PATTERNS = 16;
/** In a shared folder, an area with no more files than this gets them all. */
const FEW_FILES = 6;
/** A match this much weaker than an area's best is noise. */
const WEAK = 0.6;

/** A project's files as the planner sees them. */
export interface RelevantFiles {
  stack: Stack;
  /** Each file's area. Those with none, such as manifests, are left to the integrator. */
  areas: Map<string, Area>;
  /** The files that match the goal, best first. */
  ranked: { path: string; score: number }[];
}

/** What one task may change. */
export interface AreaPaths {
  owns: string[];
  /** Whether the paths come from convention, because the project has no such files. */
  invented: boolean;
}

/** Gives each area real paths that no other has. Earlier areas choose first. */
export function divideByArea(
  survey: RelevantFiles,
  areas: Area[],
  keyword: string,
): Map<Area, AreaPaths> {
  const taken = new OwnedPaths();
  return new Map(areas.map((area) => {
    const rivals = [...survey.areas].filter(([, other]) => other !== area && areas.includes(other));
    const areaPaths = claim(survey, area, rivals.map(([path]) => path), taken, keyword);
    taken.add(area, areaPaths.owns);
    return [area, areaPaths];
  }));
}

function claim(
  survey: RelevantFiles,
  area: Area,
  rivals: string[],
  taken: OwnedPaths,
  keyword: string,
): AreaPaths {
  const { stack, areas, ranked } = survey;
  const files = [...areas].filter(([, its]) => its === area).map(([path]) => path);
  const matches = ranked.filter(({ path }) => areas.get(path) === area);
  const start = matches.filter(({ score }) => score >= matches[0]!.score * WEAK)
    .slice(0, 6).map(({ path }) => path);
  const free = (pattern: string) => !taken.clash([pattern]);
  if (files.length === 0) {
    const choices = [conventionalFolder(area, stack), `${area}-${keyword}`].map((f) => `${f}/**`);
    return { owns: choices.filter(free).slice(0, 1), invented: true };
  }

  const matched = start.length > 0 ? start : [typicalFile(survey, files, area)];
  const anchors = anchorsOf(survey, files, area);
  const seeds = [...anchors, ...matched];
  const folders = [...new Set(seeds.map((path) => ownedFolderOf(path, area)))]
    .slice(0, MAX_FOLDERS + anchors.length);
  if (area === "data" && stack.migrations && anchors.length === 0) folders.push(stack.migrations);
  const owns = folders.flatMap((folder) => {
    const shared = folder === "." || rivals.some((path) => path.startsWith(`${folder}/`));
    if (!shared && free(`${folder}/**`)) return [`${folder}/**`];
    // Others have files here too, so take only our own, and a name for new ones.
    const here = (path: string) => posix.dirname(path) === folder;
    const few = files.filter(here).length <= FEW_FILES;
    const own = (few ? files : seeds).filter(here);
    const stem = posix.join(folder, keyword);
    const forNew = area === "docs" || rivals.some((path) => path.startsWith(stem))
      ? []
      : [`${stem}*`];
    return [...own.flatMap(withItsTests), ...forNew].filter(free);
  });
  owns.push(...anchors.flatMap((path) => roomBeside(path, keyword)).filter(free));
  const isNested = (pattern: string) =>
    owns.some((other) =>
      other !== pattern && other.endsWith("/**") && pattern.startsWith(other.slice(0, -2))
    );
  const outermost = [...new Set(owns)].filter((pattern) => !isNested(pattern));
  return { owns: outermost.slice(0, MAX_PATTERNS), invented: false };
}

/** Files that frameworks make every feature of an area pass through, whatever its words. */
const ANCHORS: Partial<Record<Area, RegExp[]>> = {
  data: [/(^|\/)(schema\.(prisma|ts|sql|rb)|models\.py)$/],
  backend: [/(^|\/)(app|pages|routes)\/api\//, /(^|\/)views\.py$/],
  frontend: [/(^|\/)app\/(.+\/)?page\.[jt]sx$/],
};

/** For each of an area's anchors, the one nearest to the code that matches the goal. */
function anchorsOf({ ranked }: RelevantFiles, files: string[], area: Area): string[] {
  const nearness = (path: string) =>
    Math.max(0, ...ranked.slice(0, 5).map((match) => sharedDepth(path, match.path) * match.score));
  return (ANCHORS[area] ?? []).flatMap((anchor) =>
    files.filter((path) => anchor.test(path)).sort((a, b) => nearness(b) - nearness(a)).slice(0, 1)
  );
}

function sharedDepth(a: string, b: string): number {
  const theirs = b.split("/");
  const differs = a.split("/").findIndex((name, at) => name !== theirs[at]);
  return differs < 0 ? theirs.length : differs;
}

/** Where a new route, page or migration goes, given an existing one. */
function roomBeside(anchor: string, keyword: string): string[] {
  const routes = /^(.*?(^|\/)(app|pages|routes)(\/api)?)\//.exec(anchor)?.[1];
  if (/(models\.py|\.prisma)$/.test(anchor)) {
    return [posix.join(posix.dirname(anchor), "migrations/**")];
  }
  return routes && /\.[jt]sx?$/.test(anchor) ? [`${routes}/${keyword}*`] : [];
}

/** With no match to go by: a file of the area's fullest folder, in the goal's package if it can. */
function typicalFile({ stack, ranked }: RelevantFiles, files: string[], area: Area): string {
  const home = ranked[0] && packageOf(ranked[0].path, stack);
  const near = files.filter((path) => packageOf(path, stack) === home);
  const folders = Map.groupBy(near.length > 0 ? near : files, (path) => ownedFolderOf(path, area));
  return [...folders.values()].sort((a, b) => b.length - a.length)[0]![0]!;
}

/** A file and, where a language keeps them beside it, its tests. */
function withItsTests(path: string): string[] {
  return path.endsWith(".go") ? [path, path.replace(/\.go$/, "_test.go")] : [path];
}
