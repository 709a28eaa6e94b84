import { join } from "node:path";
import type { Project } from "../projects.ts";
import type { Census, Declared, Draw, Mention } from "./census.ts";
import { idAt, languageServer, type Spot } from "./language_server.ts";

/** Nothing is built, so an attribute macro leaves its item as it is written. */
const OPTIONS = {
  // By default the tool also sets `miri`, which switches off tests that use the system.
  cargo: { features: "all", cfgs: ["debug_assertions"], buildScripts: { enable: false } },
  procMacro: { enable: false },
  cachePriming: { enable: false },
  checkOnSave: false,
};
const COMMENTS_AND_STRINGS =
  /\/\/.*|\/\*[^]*?\*\/|\b[bc]?r(#*)"[^]*?"\1|"(?:\\[^]|[^"\\])*"|'(?:\\.|[^'\\])'/g;
const FENCED =
  /^[ \t]*\/\/[/!] *```.*\n(?:[ \t]*\/\/[/!].*\n)*?[ \t]*\/\/[/!] *```|^```[^]*?^```/gm;
const RUST_FENCE = /^.*```(rust|no_run|should_panic|ignore|compile_fail|edition|\n)/;
const KINDS = { module: 2, method: 6, function: 12 };

interface Word extends Spot {
  declares: boolean;
  /** It follows `#[test] fn`. */
  isTest: boolean;
  isIndirect: boolean;
  alias?: string;
}

interface Outlined {
  name: string;
  kind: number;
  range: { end: { line: number } };
  selectionRange: { end: { line: number } };
  children?: Outlined[];
}

const blank = (text: string) => text.replace(/[^\n]/g, " ");

function wordsOf(path: string, code: string): Word[] {
  const imports = [...code.matchAll(/\buse\s[^;]*;/g)];
  const words: Word[] = [];
  let line = 1;
  let lineStart = 0;
  for (const { 0: name, index } of code.matchAll(/\n|\$?\w+/g)) {
    if (name === "\n") {
      line++;
      lineStart = index + 1;
      continue;
    }
    const isIndirect = imports.some((it) => it.index < index && index < it.index + it[0].length);
    const previous = words.at(-1);
    if (isIndirect && previous?.name === "as") words.at(-2)!.alias = name;
    const isTest = words.at(-2)?.name === "test";
    const declares = previous?.name === "fn" && code.startsWith("fn ", index - 3);
    words.push({ path, line, column: index - lineStart, name, declares, isTest, isIndirect });
  }
  return words;
}

/** The words of a file's examples, which rustdoc compiles and rust-analyzer does not. */
function docTestWordsOf(path: string, text: string): Word[] {
  const examples = [...text.matchAll(FENCED)].filter(([block]) => RUST_FENCE.test(block));
  return examples.flatMap(({ 0: example, index }) =>
    wordsOf(path, blank(text.slice(0, index)).replaceAll(" ", "") + example)
  );
}

/** Whether a line is in a function's body or a module of tests. */
function isEnclosed(line: number, outline: Outlined[]): boolean {
  return outline.some(({ name, kind, range, selectionRange, children = [] }) =>
    selectionRange.end.line + 1 < line && line <= range.end.line + 1 &&
    (kind === KINDS.function || kind === KINDS.method ||
      kind === KINDS.module && /^tests?$/.test(name) || isEnclosed(line, children))
  );
}

/** Has rust-analyzer bind every name that could be a drawn function's. */
export async function askRustAnalyzer(
  project: Project,
  compiled: string[],
  draw: Draw,
): Promise<Census> {
  using server = await languageServer(project, ["rust-analyzer"], OPTIONS);
  const texts = compiled.map((path) => ({
    path,
    text: Deno.readTextFileSync(join(project.path, path)),
  }));
  // An outline would miss the functions in macro calls, so the text proposes and the tool decides.
  const words = texts.flatMap(({ path, text }) =>
    wordsOf(path, text.replace(COMMENTS_AND_STRINGS, blank))
  );
  await server.loaded();
  const chosen = await draw(
    words.filter(({ declares, isTest, name }) => declares && !isTest && name !== "main"),
    async (word) =>
      !isEnclosed(word.line, await server.ask<Outlined[]>("documentSymbol", word.path) ?? []) &&
      (await server.definitionsOf(word)).length > 0,
  );

  const wanted = new Set(chosen.map(({ name }) => name));
  for (const { name, alias } of words) if (alias && wanted.has(name)) wanted.add(alias);
  const functions = new Map<Word, Declared>();
  const mentions: Mention[] = texts.flatMap(({ path, text }) => docTestWordsOf(path, text))
    .map((word) => ({ ...word, targets: [] }));
  const asked = words.filter(({ name }) => wanted.has(name));
  const answers = await Promise.all(
    asked.map((word) => server.definitionsOf(word, word.declares ? "declaration" : "definition")),
  );
  for (const [at, word] of asked.entries()) {
    const targets = answers[at]!;
    const id = idAt(word);
    // The declaration of a method in an `impl` is the trait's.
    if (word.declares) {
      functions.set(word, { ...word, id, overrides: targets.filter((it) => it !== id) });
    } else mentions.push({ ...word, targets });
  }
  const drawn = chosen.map((word) => functions.get(word)!);
  return { compiled, drawn, functions: [...functions.values()], mentions };
}
