import { posix } from "node:path";
import { isModule, isProse, servesTests } from "./file_roles.ts";
import type { ProjectTexts } from "./project_texts.ts";
import type { CheckFacts } from "./selection.ts";

const READS_PROSE =
  /\b(?:prettier|dprint|deno fmt|oxfmt|markdownlint|mdformat|remark|codespell|cspell|typos|vale|sphinx|mkdocs|mdbook|vitepress|vuepress|docusaurus|astro|eleventy|hexo|hugo|jekyll|zola|quarto|pandoc|gatsby|typedoc|next build|pre-commit|editorconfig|spotless|lychee|actionlint|yamllint)|--doc\b|--doctest-glob/;
/** A tool that is given globs with endings reads only those. */
const GIVEN_GLOBS = /\*\.(?:\w|\{)/;
/** These list files to pack, ignore or show, and no check reads the files for that. */
const ONLY_LISTS =
  /(?:^|\/)(?:\.[\w.-]*(?:ignore|attributes)|\.editorconfig|MANIFEST\.in|package\.json|jsr\.json|\.readthedocs\.ya?ml|\.pre-commit-config\.yaml|mkdocs\.yml|\.graphyloop\/config\.json)$|^docs?\/conf\.py$/;
const COMMENT_OR_LINK = /^\s*(?:\/\/(?!go:)|\/?\*|#(?![![])).*|https?:\/\/\S+/gm;
const TESTS_FOLDER =
  /^(?:.*?\/)?(?:_*(?:tests?|specs?)_*(?:\/|$)|(?=_*(?:testdata|fixtures?|snapshots)_*(?:\/|$)))/;
const PACKAGING = /^\s*(?:readme|license[\w-]*|long_description\w*)\s*=.*/gim;

/** A step that takes in files of any name. */
const WALKS_THE_TREE =
  /\b(?:[ef]?grep\b.* (?:-\w*[rR]\w*|--recursive)|git (?:-\S+ )*(?:ls-files|grep|diff|status|archive|stash)|rg|ag|ack|fd|tree|rsync|gitleaks|trufflehog|detect-secrets|secretlint|reuse lint)\b|\bfind (?!.*-i?name)|\b(?:tar|zip|cp|diff|ls|du) .*[ ]\.\/?(?:\s|$)|\s["']?(?:\.\/)?(?:\*\*\/)?\*+(?:\.\*)?["']?(?:\s|$)/;
/** Code that lists a folder, and the ways in which it may spell the project's root. */
const LISTS_A_FOLDER =
  /\b(?:read_?dir|opendir|listdir|scandir|iterdir|r?i?glob|globby|walk|WalkDir|listFiles|Files\.list)(?:Sync)?\s*(?:\(|::)|ls-files|git["', ]+(?:grep|diff|status)/i;
const NAMES_THE_ROOT =
  /(?<!(?:require|import|split|join|replace|with|find|indexOf|partition|includes|count|[Pp]refix|[Ss]uffix|strip)\(|from |[=!]= )["'`](?:\.\/?|\.\.(?:\/\.\.)*\/?|\*\*(?:\/\*)?)["'`](?=\s*[,);\n])|\b(?:(?:get)?cwd|Getwd)\(\)|\bPath\(\)|\.parents?(?:\.parent|\[)|dirname\(\w*\.?\w*\.?dirname\(|\b(?:\w*ROOT(?:_DIR)?|BASE_DIR|REPO\w*|CARGO_MANIFEST_DIR|rootdir|rootpath)\b|ls-files|git["', ]+(?:grep|diff|status)/;
/** What is in these is read only if the check runs them, and then it is among its commands. */
const HOLDS_COMMANDS =
  /(?:^|\/)(?:(?:GNU)?[Mm]akefile|Dockerfile[^/]*|justfile)$|\.(?:sh|bash|ps1|bat|mk)$/;

/** Whether a check's commands may read a file of prose, as a formatter or a search does. */
export function commandsRead(
  { commands, scripts }: CheckFacts,
  texts: ProjectTexts,
  path: string,
): boolean {
  const steps = commands.flatMap((command) => command.replace(/^\s*#.*/gm, "").split(/[;&|\n]+/));
  const folders = new RegExp(`\\s(?:\\./)?${RegExp.escape(path.split("/")[0]!)}(?:[/\\s]|$)`);
  return steps.some((step) =>
    namesOf(path).test(` ${step} `) || folders.test(step) || WALKS_THE_TREE.test(step) ||
    (READS_PROSE.test(step) && !GIVEN_GLOBS.test(step))
  ) || texts.matching(LISTS_A_FOLDER, scripts).length > 0;
}

/**
 * The code and config that may read a file that is not imported. They name it, its folder or a
 * pattern for its ending, or are tests that walk the project.
 */
export function readersOf(texts: ProjectTexts, path: string): string[] {
  const names = namesOf(path);
  const candidates = texts.paths.filter((other) =>
    other !== path && !isProse(other) && !ONLY_LISTS.test(other) && !HOLDS_COMMANDS.test(other) &&
    (isModule(other) || (isProse(path) && !servesTests(other)))
  );
  const naming = texts.matching(names, candidates).filter((other) => {
    const text = texts.of(other).replace(COMMENT_OR_LINK, "");
    return names.test(/\.(?:toml|cfg)$/.test(other) ? text.replace(PACKAGING, "") : text);
  });
  const listing = texts.matching(LISTS_A_FOLDER, candidates.filter(isModule).filter(servesTests));
  return [...new Set([...naming, ...texts.matching(NAMES_THE_ROOT, listing)])];
}

function namesOf(path: string): RegExp {
  // Any file may end as a fixture does, and any test may name the folder that it is in.
  const isFixture = !isProse(path);
  const ending = isFixture ? "" : RegExp.escape(posix.extname(path).slice(1));
  const folders = posix.dirname(path).replace(isFixture ? TESTS_FOLDER : /^\.$/, "").split("/")
    .filter(Boolean).map((name) => RegExp.escape(name));
  return new RegExp([
    `(?<![\\w.-])${RegExp.escape(posix.basename(path))}(?![\\w-])`,
    // `*.md`, `*.{js,md}`, `".md"`, `/\.md$/` and `${name}.md`.
    ...ending ? [`(?:[*"'\`\\\\}]\\.|\\*\\.\\{(?:\\w+,)*)${ending}\\b`] : [],
    ...folders.map((name) => `go:embed .*\\b${name}\\b`),
    ...folders.map((name) =>
      isFixture ? `["'\`/]${name}["'\`/]` : `["'\`](?:\\.\\.?/)*${name}(?:/?["'\`]|/[*$])`
    ),
  ].join("|"));
}
