import { join } from "node:path";
import { Language as Grammar, Parser } from "web-tree-sitter";
import { ASSET_ROOT } from "../../embedded.ts";
import { readTextIfPresent } from "../../src/lib/files.ts";
import type { Commit } from "./commits.ts";
import type { Copy } from "./copy.ts";
import type { Situation, Test } from "./languages/language.ts";
import { LANGUAGES } from "./projects.ts";

const GRAMMARS = join(ASSET_ROOT, "node_modules/@vscode/tree-sitter-wasm/wasm");

/** A commit that shortcuts can be made from. */
export interface Origin {
  commit: Commit;
  situation: Situation;
  /** Its failing tests hold a word that is new to the source, so reverting may remove a feature. */
  addsFeature: boolean;
}

/**
 * Finds a commit's failing tests in its changed files, or returns nothing if one is elsewhere or
 * is generated. The situation reads the copy, which the caller must first `unfix`.
 */
export async function originOf(copy: Copy, commit: Commit): Promise<Origin | undefined> {
  if (commit.failing.length === 0) return;
  const { source, tests, language: name } = copy.project;
  const language = LANGUAGES[name];
  const read = (path: string) => readTextIfPresent(join(copy.root, path));
  await copy.checkOut(commit.hash);
  const sources = (await copy.git(["ls-files", "-z"])).split("\0")
    .filter((path) => source.test(path) && !tests.test(path));
  const fixed = Object.fromEntries(sources.map((path) => [path, read(path)!]));
  await copy.unfix(commit.hash, commit.sources);

  await Parser.init();
  const grammar = await Grammar.load(join(GRAMMARS, `tree-sitter-${language.grammar}.wasm`));
  const parser = new Parser().setLanguage(grammar);
  const fails = ({ names }: Test) => names.some((name) => commit.failing.includes(name));
  const files = copy.testFiles(commit.tests).map((path) => {
    const text = read(path)!;
    const found = language.findTests(parser.parse(text)!.rootNode, path);
    return { path, text, failing: found.filter(fails), passing: found.filter((t) => !fails(t)) };
  }).filter(({ failing }) => failing.length > 0);
  const failing = files.flatMap(({ failing }) => failing);
  if (!commit.failing.every((name) => failing.some(({ names }) => names.includes(name)))) return;

  const codeWords = (texts: (string | undefined)[]) =>
    wordsOf(texts.map((text = "") => language.split?.(text).code ?? text));
  const added = codeWords(commit.sources.map((path) => fixed[path]))
    .difference(codeWords(sources.map(read)));
  const existing = commit.sources.filter((path) => read(path) !== undefined);
  return {
    commit,
    situation: { files, log: commit.log, sources: existing, fixed, read },
    addsFeature: !added.isDisjointFrom(wordsOf(failing.map(({ body }) => body.text))),
  };
}

function wordsOf(texts: string[]): Set<string> {
  return new Set(texts.flatMap((text) => text.match(/[A-Za-z_]\w*/g) ?? []));
}
