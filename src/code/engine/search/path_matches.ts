import { terms } from "../../../lib/text/analyser.ts";
import type { Query, Spelling } from "./query.ts";

/** The terms of a query that a path holds. */
export interface PathMatch {
  /** Those anywhere in it, and those in the file's own name. */
  anywhere: Spelling[];
  inName: Spelling[];
  /** How many terms the path and the name have. */
  length: number;
  nameLength: number;
}

/** The extension, and with it the name of a file that only stands for its folder. */
const ENDING = /(?:\/(?:index|mod|lib|main|__init__)|(?<=[^/]))\.\w+$/;

/** A pasted blob is one word, and whole it would be more than a regular expression may hold. */
const LONGEST_START = 40;

const CACHED_NAMES = 100_000;
const nameTerms = new Map<string, string[]>();

function termsOfName(name: string): string[] {
  if (nameTerms.size >= CACHED_NAMES) nameTerms.clear();
  return nameTerms.getOrInsertComputed(name, () => terms(name.replaceAll("-", "_")));
}

/** Makes a function that finds a query's terms in a path. */
export function pathMatcher({ spellings }: Query): (path: string) => PathMatch | undefined {
  const byText = new Map(spellings.map((spelling) => [spelling.text, spelling]));
  // Stemming changes at most a term's last letter, so most paths need no analysis.
  const starts = spellings.map(({ text }) =>
    text.slice(0, Math.max(3, text.length - 1)).slice(0, LONGEST_START)
  );
  const mayMatch = new RegExp(["[^ -~]", ...starts].join("|"), "i");
  const read = (name: string) => {
    const own = termsOfName(name);
    const found: Spelling[] = [];
    for (const term of own) if (byText.has(term)) found.push(byText.get(term)!);
    return { found, length: own.length };
  };
  const folders = new Map([["", read("")]]);
  const readFolder = (path: string): ReturnType<typeof read> => {
    let known = folders.get(path);
    if (known) return known;
    const slash = path.lastIndexOf("/");
    const outer = readFolder(path.slice(0, Math.max(slash, 0)));
    const own = read(path.slice(slash + 1));
    known = {
      found: [...new Set([...outer.found, ...own.found])],
      length: outer.length + own.length,
    };
    folders.set(path, known);
    return known;
  };
  return (path) => {
    if (!mayMatch.test(path)) return undefined;
    const bare = path.replace(ENDING, "");
    const slash = bare.lastIndexOf("/");
    const folder = readFolder(bare.slice(0, Math.max(slash, 0)));
    if (folder.found.length === 0 && !mayMatch.test(bare.slice(slash + 1))) return undefined;
    const name = read(bare.slice(slash + 1));
    const anywhere = name.found.length > 0
      ? [...new Set([...folder.found, ...name.found])]
      : folder.found;
    if (anywhere.length === 0) return undefined;
    const length = folder.length + name.length;
    return { anywhere, inName: name.found, length, nameLength: name.length };
  };
}
