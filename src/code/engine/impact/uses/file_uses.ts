// Finds what names a file without an import that leads to it: a path in a string or a config, a
// module in a language that is not parsed, a pattern, or a tag.

import { alternatives, pathMatches } from "../../../../lib/globs.ts";
import { identifierWords } from "../../../../lib/text/analyser.ts";
import {
  folderOf,
  foldersAbove,
  joinPath,
  nameOf,
  stemOf,
  variantBase,
} from "../../graph/project_files.ts";
import { familyOf } from "../../languages/languages.ts";
import type { FileText, Occurrence } from "../text/file_text.ts";
import { CROWD } from "../text/word_search.ts";
import { isRare } from "./in_text.ts";
import { type Account, emptyAccount, type Sources, symbolAround, type Use } from "./use.ts";

const STANDS_FOR_FOLDER = new Set(["index", "__init__", "mod", "lib"]);
const PATH_BEFORE = /[\p{L}\p{N}_@~./\\-]*$/u;
const PATH_AFTER = /^[\p{L}\p{N}_./\\-]*/u;
const QUOTED_BEFORE = /["'`]([^"'`\s]*)$/;
const QUOTED_AFTER = /^([^"'`\s]*)["'`]/;
const EMBEDDED_BEFORE = /\/\/go:embed (?:.* )?(?:all:)?([^"`\s]*)$/;
/** Calls and keys that take the name of a module or a template. */
const LOADS =
  /(?:import|require|\buse|\bfrom|include(?!s)|extend|load|module|plugin|entry|main|handler|worker|render|template|view|layout|partial|script)\w*[\s(:="'`]+$/i;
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
  if (familyOf(target) === "script" && variantBase(target) !== target.replace(/\.\w+$/, "")) {
    // `./map` is `map.ios.ts` on one platform, and is described by `map.d.ts`.
    search(nameOf(variantBase(target)), ({ path }, { before, after }) => {
      const head = QUOTED_BEFORE.exec(before)?.[1] ?? "";
      return head.startsWith(".") && /^(?:\.[cm]?js)?["'`]/.test(after) &&
        joinPath(folderOf(path), head) === folder;
    });
  }
  if (/^_.+\.s[ac]ss$/.test(nameOf(target))) {
    // A partial of Sass is loaded without its underscore.
    const isLoaded = /@(?:use|forward|import)\s[^;]*["'/]$/;
    search(stem.slice(1), (_, { before, after }) => isLoaded.test(before) && /^["'.]/.test(after));
  }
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

/** The imports of a package by a name that no manifest may give it any more. */
export function usesOfPackage({ words }: Sources, name: string): Use[] {
  const word = name.split(/[^\p{L}\p{N}]+/u).findLast(Boolean) ?? name;
  return [...words.index.importsOf([...words.filesWith(word, false)])].flatMap(([path, imports]) =>
    imports.filter(({ specifier }) => `${specifier}/`.startsWith(`${name}/`))
      .map(({ line }) => ({ path, line, kind: "use", resolved: false }))
  );
}

/** Whether a word, with the path or dotted name around it, may mean a file or a folder. */
function namesFile(
  sources: Sources,
  target: string,
  word: string,
  file: FileText,
  at: Occurrence,
): boolean {
  const { graph } = sources;
  const { before, after, place, binding, line } = at;
  const head = PATH_BEFORE.exec(before)![0].replaceAll("\\", "/");
  const tail = PATH_AFTER.exec(after)![0].replace(/\.$/, "");
  if (place === "code" && !binding || /[^/.@~]$/.test(head) || /^[^.]/.test(tail)) return false;
  const family = familyOf(target);
  const hasEnding = tail !== "" &&
    (tail === nameOf(target).slice(word.length) || !!family && familyOf(tail) === family);
  // What follows the dot is either another extension or a member of the module.
  const hasMember = !!family && (/^(?:\w+\.)+$/.test(head) || /^\.\w{5,}$/.test(tail));
  if (tail && !hasEnding && !hasMember) return false;

  const isImport = file.family && (binding ||
    graph.definitions.importsOf(file.path).some((it) =>
      it.line === line && it.specifier.includes(word)
    ));
  if (isImport) {
    // Only an alias that nothing maps could still lead here. A bare name is a package's.
    return file.family === "script" && (family === "script" || graph.layout.hasFolder(target)) &&
      /^[^.].*\/$/.test(head) &&
      !before.includes("node:") &&
      !graph.importsOf(file.path).some((edge) => edge.line === line && !edge.uses);
  }
  const home = folderOf(target);
  const bases = [joinPath(folderOf(file.path), head), joinPath(head)];
  if (hasEnding && home.includes(" ") && before.endsWith(`${home}/`)) return true;
  if (bases.includes(home) && (hasEnding || head.includes("./"))) return true;
  if (bases.some((base) => graph.layout.first(joinPath(base, word + tail)))) return false;
  const folder = head.split(/[/.]/).findLast((name) => /\w/.test(name));
  if (folder !== undefined) return home.split(/[/.]/).at(-1) === folder;
  if (hasEnding) {
    return graph.layout.named(nameOf(target)).length === 1 ||
      home !== "" && before.includes(nameOf(home));
  }
  return head === "" && !STANDS_FOR_FOLDER.has(word) && standsAlone(file, at) &&
    // In JavaScript a bare name is a package's, unless it is too rare for that.
    (family !== "script" || isRare(word));
}

/** Whether a bare word is a whole string or value that is likely a name, as in `render("invoice")`. */
function standsAlone(file: FileText, { word, before, after }: Occurrence): boolean {
  const isWhole = /["'`]$/.test(before)
    ? /^(?:["'`](?!\s*:)|[:.]\w)/.test(after)
    : !file.family && /(?:[:=-]|\b(?:import|require|use|from|include))\s+$/.test(before);
  return isWhole && (isRare(word) || LOADS.test(before));
}

/** Whether a word is in a string of code that is a pattern for a file, or its very folder. */
function coversFile(target: string, word: string, file: FileText, at: Occurrence): boolean {
  const embedded = EMBEDDED_BEFORE.exec(at.before)?.[1];
  const head = embedded ?? QUOTED_BEFORE.exec(at.before)?.[1];
  const tail = (embedded === undefined ? QUOTED_AFTER : /^(\S*)/).exec(at.after)?.[1];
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
