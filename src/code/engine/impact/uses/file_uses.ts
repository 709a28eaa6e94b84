// Finds what names a file without an import that leads to it: a path in a string or a config, a
// module in a language that is not parsed, a pattern, or a tag.

import { alternatives, pathMatches } from "../../../../lib/globs.ts";
import { identifierWords } from "../../../../lib/text/analyser.ts";
import { folderOf, foldersAbove, joinPath, nameOf, stemOf } from "../../graph/project_files.ts";
import { familyOf } from "../../languages/languages.ts";
import type { FileText, Occurrence } from "../text/file_text.ts";
import { CROWD } from "../text/word_search.ts";
import { type Account, emptyAccount, type Sources, symbolAround } from "./use.ts";

const STANDS_FOR_FOLDER = new Set(["index", "__init__", "mod", "lib"]);
const PATH_BEFORE = /[\p{L}\p{N}_@~./\\-]*$/u;
const PATH_AFTER = /^[\p{L}\p{N}_./\\-]*/u;
const QUOTED_BEFORE = /["'`]([^"'`\s]*)$/;
const QUOTED_AFTER = /^([^"'`\s]*)["'`]/;
const PLACEHOLDER = /\$?\{[^{},]*\}|%s/g;

/** Whether a file only gathers what others export, and goes by its folder's name. */
export function standsForFolder(path: string): boolean {
  return STANDS_FOR_FOLDER.has(stemOf(path));
}

/** The lines that may name a file, other than in its `importers`. */
export function usesOfFile(sources: Sources, target: string, importers: Set<string>): Account {
  const { graph, words, time } = sources;
  const account = emptyAccount();
  const seen = new Set<string>();
  const enter = (file: FileText, { line, place }: Occurrence) => {
    const { path } = file;
    if (seen.size === seen.add(`${line} ${path}`).size) return;
    if (place === "mention") account.mentions++;
    else if (file.isBundle()) account.generated++;
    else {
      const symbol = symbolAround(graph, path, line);
      account.uses.push({ path, line, symbol, kind: "text", resolved: false });
    }
  };
  const [stem, folder] = [stemOf(target), folderOf(target)];
  const near = foldersAbove(target).flatMap((outer) => graph.layout.filesIn(outer)).slice(0, CROWD);
  const search = (
    word: string,
    fits: (file: FileText, at: Occurrence) => boolean,
    paths = words.filesWith(word, true),
  ) => {
    if (paths.size > CROWD) {
      // So common a word means this file only beside it, or together with its folder's name.
      const withFolder = word === stem && folder ? words.filesWith(nameOf(folder), true) : [];
      paths = new Set([...near, ...withFolder]).intersection(paths);
    }
    for (const path of paths) {
      if (path === target || importers.has(path)) continue;
      if (time.isUp()) return;
      const file = words.textOf(path);
      for (const at of file.occurrencesOf(word)) if (fits(file, at)) enter(file, at);
    }
  };

  search(stem, (file, at) => namesFile(sources, target, stem, file, at));
  const parts = identifierWords(stem);
  const tags = [parts.join("-"), parts.map((it) => it[0]!.toUpperCase() + it.slice(1)).join("")];
  for (
    const tag of familyOf(target) === "script" && parts.length > 0 ? new Set([stem, ...tags]) : []
  ) {
    const isTag = /[A-Z-]/.test(tag);
    if (isTag) search(tag, (file, { before }) => file.isMarkup && before.endsWith("<"));
  }
  for (const outer of foldersAbove(target).slice(0, 2).filter(Boolean)) {
    const name = nameOf(outer);
    search(name, (file, at) =>
      coversFile(target, name, file, at) ||
      outer === folder && standsForFolder(target) && namesFile(sources, folder, name, file, at));
  }
  search(
    "*",
    (file, at) => coversFile(target, "*", file, at),
    new Set(near.filter((path) => folderOf(path) === folder)),
  );
  return account;
}

/** Whether a word, with the path or dotted name around it, may mean a file or a folder. */
function namesFile(
  { graph }: Sources,
  target: string,
  word: string,
  file: FileText,
  { before, after, place, binding, line }: Occurrence,
): boolean {
  if (place === "code" && !binding) return false;
  const head = PATH_BEFORE.exec(before)![0].replaceAll("\\", "/");
  const tail = PATH_AFTER.exec(after)![0].replace(/\.$/, "");
  const ending = nameOf(target).slice(word.length);
  const isWhole = tail !== "" &&
    (tail === ending || !!familyOf(target) && familyOf(tail) === familyOf(target));
  if (/[^/.@~]$/.test(head) || /^[^.]/.test(tail)) return false;
  // What follows the dot is either another extension or a member of the module.
  if (
    tail && !isWhole &&
    (!/^(?:\w+\.)+$/.test(head) && !/^\.\w{5,}$/.test(tail) || !familyOf(target))
  ) {
    return false;
  }
  const isImport = binding ||
    file.family &&
      graph.definitions.importsOf(file.path).some((fact) =>
        fact.line === line && fact.specifier.includes(word)
      );
  if (isImport && file.family) {
    const isLocated = graph.importsOf(file.path).some((edge) => edge.line === line && !edge.uses);
    // Only an alias that nothing maps could still lead here. A bare name is a package's.
    return !isLocated && file.family === "script" && familyOf(target) === "script" &&
      /^[^.].*\/$/.test(head) && !before.includes("node:");
  }
  const written = head.split(/[/.]/).filter((name) => /\w/.test(name));
  if (written.length === 0) return isWhole || head !== "" || standsAlone(file, before, after);
  const isAnother = [joinPath(folderOf(file.path), head), joinPath(head)].some((folder) => {
    const path = joinPath(folder, word + tail);
    return path !== target && graph.layout.first(path);
  });
  return !isAnother && (isWhole || folderOf(target).split(/[/.]/).includes(written.at(-1)!));
}

/** Whether a bare word is a whole string or value, as in `render("invoice")`, or names a module. */
function standsAlone(file: FileText, before: string, after: string): boolean {
  if (/["'`]$/.test(before) && /^(?:["'`]|:\w)/.test(after)) return !/^["'`]\s*:/.test(after);
  return !file.family && /(?:[:=-]|\b(?:import|require|use|from|include))\s+$/.test(before);
}

/** Whether a word is in a string of code that is a pattern for a file, or its very folder. */
function coversFile(target: string, word: string, file: FileText, at: Occurrence): boolean {
  const [head, tail] = [QUOTED_BEFORE.exec(at.before)?.[1], QUOTED_AFTER.exec(at.after)?.[1]];
  if (
    !file.family || at.place !== "text" || at.binding || head === undefined || tail === undefined
  ) {
    return false;
  }
  const written = (head + word + tail).replace(PLACEHOLDER, "*");
  if (written.split(",").length > 8 || written.startsWith("*") && !/\.\w/.test(written)) {
    return false;
  }
  // From the root, `**` is how tools take in all the source.
  return [folderOf(file.path), ""].filter((base) => base || !written.includes("**")).some((base) =>
    alternatives(joinPath(base, written)).some((pattern) =>
      pattern.includes("*")
        ? [target, target.replace(/\.\w+$/, "")].some((path) =>
          pathMatches(pattern.split("/"), path.split("/"))
        )
        // A source folder is often named for other reasons than to load all of it.
        : pattern === folderOf(target) && (written.includes("/") || !familyOf(target))
    )
  );
}
