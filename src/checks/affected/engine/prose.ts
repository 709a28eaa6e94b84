import { posix } from "node:path";
import { isProse } from "./file_roles.ts";
import type { ProjectTexts } from "./project_texts.ts";

const READS_PROSE =
  /\b(?:prettier|dprint|deno fmt|oxfmt|markdownlint|mdformat|remark|codespell|cspell|typos|vale|sphinx|mkdocs|mdbook|pre-commit|editorconfig|spotless|lychee|actionlint|yamllint)|--doc\b|--doctest-glob/;
/** A tool that is given globs with endings reads only those. */
const GIVEN_GLOBS = /\*\.(?:\w|\{)/;
/** These list files to pack, ignore or show, and no check reads the files for that. */
const ONLY_LISTS =
  /(?:^|\/)(?:\.[\w.-]*(?:ignore|attributes)|\.editorconfig|MANIFEST\.in|package\.json|jsr\.json|\.readthedocs\.ya?ml|\.pre-commit-config\.yaml|mkdocs\.yml|\.graphyloop\/config\.json)$|^docs?\/conf\.py$/;
const COMMENT_OR_LINK = /^\s*(?:\/\/|\/?\*|#(?![![])).*|https?:\/\/\S+/gm;
const PACKAGING = /^\s*(?:readme|license[\w-]*|long_description\w*)\s*=.*/gim;

/** Whether a check's commands may read a file of prose, as a formatter does. */
export function commandsRead(commands: string[], path: string): boolean {
  return commands.flatMap((command) => command.split(/[;&|\n]+/)).some((step) =>
    namesOf(path).test(` ${step} `) || (READS_PROSE.test(step) && !GIVEN_GLOBS.test(step))
  );
}

/** The code and config that name a file of prose, its ending as a pattern, or its folder. */
export function readersOf(texts: ProjectTexts, path: string): string[] {
  const names = namesOf(path);
  const candidates = texts.paths.filter((other) => !isProse(other) && !ONLY_LISTS.test(other));
  return texts.matching(names, candidates).filter((other) => {
    const text = texts.of(other).replace(COMMENT_OR_LINK, "");
    return names.test(/\.(?:toml|cfg)$/.test(other) ? text.replace(PACKAGING, "") : text);
  });
}

function namesOf(path: string): RegExp {
  const ending = RegExp.escape(posix.extname(path).slice(1));
  const folders = posix.dirname(path).split("/").filter((name) => name !== ".")
    .map((name) => RegExp.escape(name));
  return new RegExp([
    `(?<![\\w.-])${RegExp.escape(posix.basename(path))}(?![\\w-])`,
    // `*.md`, `*.{js,md}`, `".md"`, `/\.md$/` and `${name}.md`.
    ...ending ? [`(?:[*"'\`\\\\}]\\.|\\*\\.\\{(?:\\w+,)*)${ending}\\b`] : [],
    ...folders.map((name) => `["'\`](?:\\.\\.?/)*${name}(?:/?["'\`]|/\\*)`),
  ].join("|"));
}
