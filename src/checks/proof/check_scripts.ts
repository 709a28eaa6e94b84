import { posix } from "node:path";
import type { CheckDefinition } from "../engine/definition.ts";

const INTERPRETER =
  /^(?:(?:ba|z|da)?sh|source|\.|node|tsx|ts-node|deno|bun|python[\d.]*|ruby|perl|php|pwsh)$/;
const GIVES_CONFIG = /^(?:-r|-c|--require|--import|--config|--rcfile|--file|--opts|--preload)$/;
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
    for (const word of text.split(/[;&|\n()`]+/).flatMap(filesRunBy)) {
      for (const path of folders.map((from) => posix.join(from, word))) {
        const content = found.has(path) || /^\.\.|^\//.test(path) ? "" : read(path);
        if (!content || !(SHELL_SCRIPT.test(path) || SERVES_TESTS.test(path))) continue;
        found.add(path);
        if (!SHELL_SCRIPT.test(path)) continue;
        texts.push({ folder, text: content }, { folder: posix.dirname(path), text: content });
      }
    }
  }
  return found;
}

function filesRunBy(command: string): string[] {
  const words = command.replace(/"?\$\{?\w+\}?"?\//g, "./").match(/[\w./@+-]+/g) ?? [];
  let runsNext = false;
  return words.filter((word, at) => {
    const isRun = word.startsWith("./") && at === 0 || GIVES_CONFIG.test(words[at - 1] ?? "") ||
      (runsNext && /[./]/.test(word)) || (at === 0 && word.includes("/"));
    if (INTERPRETER.test(posix.basename(word))) runsNext = true;
    // What follows a script, or one of these, is what it works on.
    else if (
      /^(?:-m|--test|--check|test|lint|check|fmt)$/.test(word) ||
      (isRun && !GIVES_CONFIG.test(words[at - 1] ?? ""))
    ) runsNext = false;
    return isRun;
  });
}
