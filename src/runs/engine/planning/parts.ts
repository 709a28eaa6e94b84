import { coveredBy } from "../../../lib/globs.ts";
import { changeClaim, type Claim } from "./owning/change_paths.ts";
import { inEnglish } from "./reading/english.ts";
import { readRequest } from "./reading/request.ts";
import { asksForWork } from "./reading/subject.ts";
import type { ProjectWords } from "./reading/vocabulary.ts";
import type { Survey } from "./survey.ts";
import { OwnedPaths } from "../tasks/ownership.ts";

const LIST_ITEM = /(?:^|\n)\s*(?:[-*•]|\d+[.)])\s+/;
const BETWEEN_CLAUSES = /(;\s*|[；。，]|\.\s+|,? (?:and(?: also)?|y|e|et|und|и) |并且?|, )/;
/** A part is about the files that are at least this likely to change for it. */
const CORE = 0.15;
const MOST_PARTS = 8;

/** A piece of a goal that one task can do while others do theirs. */
export interface Part extends Claim {
  text: string;
}

/**
 * Splits a goal that asks for several things, as far as the files of one neither are nor import
 * those of another. `shared` is what several of them need, such as the changelog.
 */
export function splitGoal(survey: Survey, words: ProjectWords, goal: string) {
  const { preamble, clauses } = clausesOf(goal);
  if (clauses.length < 2 || clauses.length > MOST_PARTS) return undefined;
  const partOf = (text: string): Part & { isPlaced: boolean } => {
    const request = readRequest(survey, words, text);
    const isPlaced = request.subject.anchors.length + request.named.length > 0;
    return { ...changeClaim(survey, request), text, isPlaced };
  };
  let parts = clauses.map(partOf);
  // "…and add a test for it" stands on what came before.
  if (parts.some(({ files, isPlaced }) => files.length === 0 || !isPlaced)) return undefined;
  for (let at = 0; at < parts.length; at++) {
    const tied = parts.find((other) => other !== parts[at] && areTied(survey, parts[at]!, other));
    if (!tied) continue;
    parts = parts.with(at, partOf(`${parts[at]!.text}; ${tied.text}`)).filter((own) =>
      own !== tied
    );
    at = -1;
  }
  return parts.length < 2 ? undefined : { preamble, ...separated(parts) };
}

/** The items of a list, or else the clauses that each ask for something. */
function clausesOf(goal: string): { preamble: string; clauses: string[] } {
  const [preamble, ...items] = goal.split(LIST_ITEM).map((text) => text.trim());
  const asks = (text: string) => asksForWork(inEnglish(text).text);
  // Other lists are steps to a bug, or what one change must achieve.
  if (items.length > 1) return { preamble: preamble!, clauses: items.every(asks) ? items : [goal] };
  const [first, ...rest] = goal.split(BETWEEN_CLAUSES);
  const clauses = [first!];
  for (let at = 0; at < rest.length; at += 2) {
    const [joint, clause] = [rest[at]!, rest[at + 1]!];
    const standsAlone = asks(clauses.at(-1)!) && asks(clause) && !/\b(it|them|this)\b/.test(clause);
    clauses.push(standsAlone ? clause : clauses.pop() + joint + clause);
  }
  return { preamble: "", clauses };
}

function coreOf({ files }: Claim): string[] {
  return files.filter(([, share], at) => at === 0 || share >= CORE).map(([path]) => path);
}

function areTied({ graph }: Survey, one: Claim, other: Claim): boolean {
  const reaches = (from: Claim, to: Claim) =>
    coreOf(from).flatMap((path) => [path, ...graph.importsOf(path).map((edge) => edge.path)])
      .some(coveredBy(coreOf(to)));
  return reaches(one, other) || reaches(other, one);
}

/** Code goes to the part that is likeliest to change it, and a test to the one that ranks it highest. */
function separated(parts: Part[]): { parts: Part[]; shared: string[] } {
  const wishes = parts.flatMap((part) => {
    const shares = new Map(part.files);
    const rest = part.owns.filter((path) => !shares.has(path));
    return part.owns.map((path) => ({
      part,
      path,
      claim: shares.get(path) ?? -rest.indexOf(path),
    }));
  }).sort((a, b) => b.claim - a.claim);
  const shared = [...new Set(wishes.map(({ path }) => path))].filter((path) =>
    /\.(md|rst|txt|adoc|json|toml|d\.ts)$|\/\*$/.test(path) &&
    parts.filter(({ owns }) => owns.includes(path)).length > 1
  );
  const held = new Map(
    parts.map((part) => [part, { paths: new OwnedPaths(), owns: [] as string[] }]),
  );
  for (const { part, path } of wishes.filter(({ path }) => !shared.includes(path))) {
    if (parts.some((other) => other !== part && held.get(other)!.paths.clash([path]))) continue;
    held.get(part)!.paths.add(part.text, [path]);
    held.get(part)!.owns.push(path);
  }
  return { parts: parts.map((part) => ({ ...part, owns: held.get(part)!.owns })), shared };
}
