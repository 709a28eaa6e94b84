// A bundler's settings are code, which is never run. Its aliases are read from the text: the name
// of each, and the strings from which its path is put together.

import { memoized } from "../memo.ts";
import { folderOf, foldersAbove, joinPath, nameOf, type ProjectFiles } from "../project_files.ts";

const SETTINGS = /(?:\.conf(?:ig)?|^webpack[\w.]*)\.(?:[cm]?[jt]s|json)$|^\.babelrc/;
const TABLE = /\b(?:alias|moduleNameMapper)["']?\s*[:=(]\s*(?:\{\s*entries:\s*)?[{[]/g;
const STRING = /"[^"\n]*"|'[^'\n]*'|`[^`]*`/g;
const TOKEN = new RegExp(String.raw`${STRING.source}|//.*|[()[\]{},]`, "g");
const ENTRY =
  /^\s*(?:\{\s*find\s*:\s*)?(?:["'`]([^"'`]+)["'`]|\/(\^.+?)\/(?=\s*,)|([\w$]+))\s*(?::|,\s*replacement\s*:)([^]*)/;

interface Alias {
  name: string;
  target: string;
}

/** Makes a function that gives the paths for which a specifier may be an alias, nearest first. */
export function aliasFinder(layout: ProjectFiles): (from: string, specifier: string) => string[] {
  const aliasesIn = memoized((folder) =>
    layout.filesIn(folder).filter((path) => SETTINGS.test(nameOf(path)))
      .flatMap((path) => aliasesOf(layout.text(path), folderOf(path)))
      .sort((a, b) => b.name.length - a.name.length)
  );
  return (from, specifier) =>
    foldersAbove(from).flatMap(aliasesIn)
      .filter(({ name }) => `${specifier}/`.startsWith(`${name}/`))
      .map(({ name, target }) => joinPath(target, specifier.slice(name.length)));
}

function aliasesOf(text: string, folder: string): Alias[] {
  return [...text.matchAll(TABLE)].flatMap(({ 0: opening, index }) =>
    entriesOf(text.slice(index + opening.length)).flatMap((entry) => {
      const [, quoted, pattern, word, value = ""] = ENTRY.exec(entry.replace(/^\s*\/\/.*/gm, "")) ??
        [];
      // Of a regular expression, only the usual form is understood: a prefix, then the rest.
      const name = (quoted ?? pattern ?? word)?.replace(/^\^|\\|\/?(?:\(\.[*+]\))?\$?$/g, "");
      const parts = value.match(STRING)?.map((part) =>
        part.slice(1, -1).replace(/^(?:<rootDir>|\$\{[^}]*\})|\$1$/g, "./")
      );
      // A bare name is another package.
      const isPath = parts && (/[(+]/.test(value) || /[./]/.test(parts[0]!));
      return name && isPath ? { name, target: joinPath(folder, ...parts) } : [];
    })
  );
}

/** The entries of an object or a list, from a text that starts after its opening bracket. */
function entriesOf(text: string): string[] {
  const entries: string[] = [];
  let [depth, start] = [0, 0];
  for (const { 0: token, index } of text.matchAll(TOKEN)) {
    if ("([{".includes(token)) depth++;
    else if (")]}".includes(token)) depth--;
    if (depth > 0 || (depth === 0 && token !== ",")) continue;
    entries.push(text.slice(start, index));
    start = index + 1;
    if (depth < 0) break;
  }
  return entries;
}
