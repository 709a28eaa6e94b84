import { posix } from "node:path";
import type { CheckDefinition } from "../engine/definition.ts";

const INTERPRETER =
  /^(?:(?:ba|z|da)?sh|source|\.|node|tsx|ts-node|deno|bun|python[\d.]*|ruby|perl|php|pwsh)$/;
const GIVES_CONFIG = /^(?:-r|-c|--require|--import|--config|--rcfile|--file|--opts|--preload)$/;
/** Here the flag is followed by what is checked. */
const ONLY_READS = /^(?:node|ruby|perl|gcc|cc|clang|bash|sh) -c$|^(?:grep|wc|cp|rm|diff) /;
/** What follows one of these is what a tool works on, and no script. */
const TAKES_SUBJECTS = /^(?:-m|--test|--check|test|lint|check|fmt)$/;
const LOADED_EXTENSIONS = [".js", ".cjs", ".mjs", ".ts"];
const SHELL_SCRIPT = /\.(?:sh|bash|bat|cmd|ps1)$|(?:^|\/)[^./]+$/;
/** A command may well run the program itself, which is then no part of the tests. */
const SERVES_TESTS =
  /test|spec|check|verif|lint|(?:^|\/)(?:ci|scripts?|tools?|hack|support)\b|config|setup/i;

/**
 * The project's files that a check's command runs or gives a runner as config, through its package
 * scripts and shell scripts. `read` gives a file's text in every version that is compared.
 */
export function scriptFilesOf(
  checks: CheckDefinition[],
  read: (path: string) => string,
): Set<string> {
  const found = new Set<string>();
  const texts = checks.flatMap(({ command, scripts }) => [
    { folder: ".", text: command },
    ...Object.entries(scripts).map(([name, text]) => ({
      folder: posix.dirname(name.split("#")[0]!),
      text,
    })),
  ]);
  for (const { folder, text } of texts) {
    const folders = [
      folder,
      ...text.matchAll(/\bcd +([\w./@-]+)/g).map(([, to]) => posix.join(folder, to!)),
    ];
    for (const { word, isConfig } of text.split(/[;&|\n()`]+/).flatMap(filesRunBy)) {
      for (const path of folders.map((from) => posix.join(from, word))) {
        const content = found.has(path) || /^\.\.|^\//.test(path) ? "" : read(path);
        if (!content || !(isConfig || SHELL_SCRIPT.test(path) || SERVES_TESTS.test(path))) continue;
        found.add(path);
        if (!SHELL_SCRIPT.test(path)) continue;
        texts.push({ folder, text: content }, { folder: posix.dirname(path), text: content });
      }
    }
  }
  return found;
}

function filesRunBy(command: string): { word: string; isConfig: boolean }[] {
  const words = command.replace(/"?\$\{?\w+\}?"?\//g, "./").match(/[\w./@+-]+/g) ?? [];
  let runsNext = false;
  return words.flatMap((word, at) => {
    const isConfig = GIVES_CONFIG.test(words[at - 1] ?? "") &&
      !ONLY_READS.test(`${words[at - 2]} ${words[at - 1]}`);
    const isRun = !isConfig && (at === 0 ? word.includes("/") : runsNext && /[./]/.test(word));
    if (INTERPRETER.test(posix.basename(word))) runsNext = true;
    else if (isRun || TAKES_SUBJECTS.test(word)) runsNext = false;
    // `--require test/setup` leaves the extension to the loader.
    const spellings = isConfig ? [word, ...LOADED_EXTENSIONS.map((end) => word + end)] : [word];
    return isRun || isConfig ? spellings.map((word) => ({ word, isConfig })) : [];
  });
}
