import { Refusal } from "../core/errors.ts";
import { projectPath } from "./files.ts";

// Only `*`, `?`, `**` and `{a,b}` are special: brackets and parentheses are real folder names in
// several web frameworks. A pattern also covers everything below what it matches.

/** Matches a pattern, or a part of one, that is not a plain name. */
export const WILDCARD = /[*?]/;
const MAX_ALTERNATIVES = 256;

/** A pattern in its stored form: relative, with `/`. The whole project is `**`. */
export function normalisePattern(root: string, pattern: string): string {
  const path = projectPath(root, pattern.trim().replaceAll("\\", "/"));
  if (path !== undefined && alternatives(path).length > 0) return path || "**";
  throw new Refusal("invalid", `Cannot use path "${pattern}": it is outside the project`);
}

/** A test of whether a file is covered by any of the patterns. */
export function coveredBy(patterns: readonly string[]): (path: string) => boolean {
  const expanded = patterns.flatMap(alternatives);
  const literals = new Set(expanded.filter((pattern) => !WILDCARD.test(pattern)));
  const globs = expanded.filter((pattern) => !literals.has(pattern)).map((glob) => glob.split("/"));
  return (path) => {
    const names = path.split("/");
    return names.some((_, at) => literals.has(names.slice(0, at + 1).join("/"))) ||
      globs.some((glob) => pathMatches([...glob, "**"], names));
  };
}

/** A pattern with its braces spelled out. */
export function alternatives(pattern: string): string[] {
  const done: string[] = [];
  const todo = [pattern];
  for (let next = todo.pop(); next !== undefined; next = todo.pop()) {
    const braces = /\{([^{}]*,[^{}]*)\}/.exec(next);
    if (!braces) {
      done.push(next);
      continue;
    }
    for (const choice of braces[1]!.split(",")) todo.push(next.replace(braces[0], () => choice));
    if (done.length + todo.length > MAX_ALTERNATIVES) {
      throw new Refusal("limit", `Cannot use "${pattern}": over ${MAX_ALTERNATIVES} alternatives`);
    }
  }
  return done;
}

/** Matches a sequence against a pattern with "any run" items, without backtracking far. */
function wildcardMatch(
  pattern: ArrayLike<string>,
  items: ArrayLike<string>,
  anyRun: string,
  same: (wanted: string, item: string) => boolean,
): boolean {
  let [at, item, star, resume] = [0, 0, -1, 0];
  while (item < items.length) {
    if (pattern[at] === anyRun) [star, resume] = [at++, item];
    else if (at < pattern.length && same(pattern[at]!, items[item]!)) {
      [at, item] = [at + 1, item + 1];
    } else if (star >= 0) [at, item] = [star + 1, ++resume];
    else return false;
  }
  while (pattern[at] === anyRun) at++;
  return at === pattern.length;
}

/** Whether one part of a pattern matches a file's or folder's name. */
export function nameMatches(glob: string, name: string): boolean {
  return wildcardMatch(glob, name, "*", (wanted, letter) => wanted === "?" || wanted === letter);
}

/** Whether the parts of a pattern match the names of a whole path. */
export function pathMatches(glob: string[], names: string[]): boolean {
  return wildcardMatch(glob, names, "**", nameMatches);
}
