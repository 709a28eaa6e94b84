import { count } from "../../../lib/text/phrases.ts";
import type { IndexedFile } from "../index/code_index.ts";
import { purposeOf } from "../search/file_purposes.ts";
import { showPath } from "./excerpt.ts";
import type { Page } from "./page.ts";
import type { Reader } from "./reader.ts";

const TOKENS_PER_FOLDER = 14;
const NAMES_PER_FILE = 4;
const STARTING_POINT =
  /^(readme|agents|claude|contributing|architecture)(\.\w+)?$|^(package\.json|deno\.jsonc?|pyproject\.toml|go\.mod|cargo\.toml|pom\.xml|build\.gradle(\.kts)?|gemfile|composer\.json|makefile|cmakelists\.txt)$|^(src\/|lib\/|cmd\/[^/]+\/)?(main|index|lib|app|cli|__main__)\.\w+$/i;

/** Maps the project, or one folder of it: what is where, and the files that others rely on. */
export async function writeOverview(reader: Reader, page: Page, folder: string): Promise<void> {
  const prefix = folder && `${folder}/`;
  const files = reader.index.files.filter(({ path }) => path.startsWith(prefix));
  const languages = [...Map.groupBy(files, ({ language }) => language)]
    .filter(([language]) => language).sort((a, b) => b[1].length - a[1].length)
    .map(([language, own]) => `${own.length} ${language}`).slice(0, 6).join(", ");
  const size = count(files.length, "file") + (languages && ` (${languages})`);
  page.note(`# Map of ${showPath(prefix) || "the project"}: ${size}`);

  const starts = files.filter(({ path }) => STARTING_POINT.test(path.slice(prefix.length)));
  await page.list("Start with", starts, page.left * 0.1, ({ path }) => (
    { path, text: showPath(path) }
  ));
  const folders = foldersOf(files, prefix, page.left * 0.3 / TOKENS_PER_FOLDER);
  await page.list("Folders", folders, page.left * 0.35, ([path, own]) => (
    { text: `${showPath(path)} ${own.length}` }
  ));

  const source = files.filter((file) => purposeOf(file) === "source");
  const listed = source.length > 0 ? source : files;
  const reliance = relianceOn(reader);
  const merit = ({ path, terms }: IndexedFile) =>
    Math.log(2 + (reliance.get(path) ?? 0)) * Math.log(1 + terms / 200);
  await page.list(
    "Main files, with their main symbols",
    listed.toSorted((a, b) => merit(b) - merit(a)),
    page.left,
    ({ path }) => ({ path, text: `${showPath(path)} ${mainNames(reader, path)}`.trim() }),
  );
}

/** Opens the folder with the most source for as long as there is room for what it holds. */
function foldersOf(files: IndexedFile[], prefix: string, room: number) {
  const below = (own: IndexedFile[], parent: string) =>
    [...Map.groupBy(own, ({ path }) => path.slice(0, path.indexOf("/", parent.length) + 1))]
      .filter(([path]) => path);
  const source = new Set(files.filter((file) => purposeOf(file) === "source"));
  const weighed = (entries: [string, IndexedFile[]][]) =>
    entries.map(([path, own]) => ({ path, own, weight: own.filter((f) => source.has(f)).length }));
  const shown = below(files, prefix);
  for (const closed = weighed(shown); closed.length > 0;) {
    const { path, own, weight } = closed.sort((a, b) => a.weight - b.weight).pop()!;
    const children = weight > 0 ? below(own, path) : [];
    if (shown.length + children.length > room) continue;
    shown.push(...children);
    closed.push(...weighed(children));
  }
  return shown.sort(([a], [b]) => a < b ? -1 : 1);
}

/** For each file, how many source files import it. */
function relianceOn({ index, graph }: Reader): Map<string, number> {
  const importers = new Map<string, number>();
  for (const file of index.files) {
    if (!file.language || purposeOf(file) !== "source") continue;
    for (const { path } of graph.importsOf(file.path)) {
      importers.set(path, (importers.get(path) ?? 0) + 1);
    }
  }
  return importers;
}

/** Its largest definitions, where a type counts with the methods written outside it. */
function mainNames({ index }: Reader, path: string): string {
  const spans = index.spans(path);
  const sizes = new Map<string, number>();
  for (const { name, owner = name, parent, visible, startLine, endLine } of spans) {
    if (visible || parent !== undefined && spans[parent]!.kind !== "module") continue;
    sizes.set(owner, (sizes.get(owner) ?? 0) + endLine - startLine + 1);
  }
  return [...sizes].sort((a, b) => b[1] - a[1]).slice(0, NAMES_PER_FILE).map(([name]) => name)
    .join(", ");
}
