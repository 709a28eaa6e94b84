// Tells comments, strings and import statements from other code without parsing, since a query may
// look at thousands of files. Where a parser recorded a reference, that outranks what is said here.

import type { Family } from "../../languages/languages.ts";

/** A part of a text, by offsets. */
export interface Stretch {
  start: number;
  end: number;
}

/** A comment, or the text of a string. */
export interface Literal extends Stretch {
  kind: "comment" | "string";
}

const SLASHES = /\/\/.*|\/\*[^]*?(?:\*\/|(?![^]))/;
const HASH = /(?<![^\s;)])#(?![{[!]).*/;
const QUOTES = /"[^"\\\n]*(?:\\[^][^"\\\n]*)*"|'[^'\\\n]*(?:\\[^][^'\\\n]*)*'/;
const TRIPLE_QUOTES = /"""[^]*?"""|'''[^]*?'''/;
const REGEX =
  /\/(?<=(?:[(,=:[!&|?{;]|=>|return)\s{0,40}\/)(?:[^/\\[\n]|\\.|\[(?:[^\]\\\n]|\\.)*\])+\//;
const RUST_STRINGS =
  /\b[bc]?r(?<fence>#*)"[^]*?"\k<fence>|"(?:[^"\\]|\\[^])*"|'(?:\\.[^'\n]*|[^\\])'/;
const HERE_DOCUMENT = /<<[<~-]? ?["']?(?<end>[A-Z][A-Z_\d]*)\b[^]*?^[ \t]*\k<end>\b/;
const UNCLOSED = /^(?:\/\*|<!--)(?![^]*(?:\*\/|-->)$)/;
const TEMPLATE_TEXT = /(?:[^`\\$]|\\[^]|\$(?!\{))*(?:`|\$\{)?/y;

function syntax(comments: RegExp[], strings: RegExp[]): RegExp {
  const either = (patterns: RegExp[]) => patterns.map(({ source }) => source).join("|");
  return new RegExp(
    `(${either(comments)})${strings.length > 0 ? "|" : ""}${either(strings)}`,
    "gm",
  );
}

const LIKE_C = syntax([SLASHES], [TRIPLE_QUOTES, QUOTES]);
const LIKE_SHELL = syntax([HASH], [HERE_DOCUMENT, QUOTES]);
/** In an unknown language, only what is a comment in nearly all of them. */
const UNKNOWN = syntax([/^[ \t]*(?:#+ |\/\/|-- ).*|<!--[^]*?(?:-->|(?![^]))/], []);
const SYNTAXES: Partial<Record<Family, RegExp>> = {
  script: syntax([SLASHES], [QUOTES, REGEX, /[`{}]/]),
  python: syntax([HASH], [TRIPLE_QUOTES, QUOTES]),
  go: syntax([SLASHES], [QUOTES, /`[^`]*`/]),
  rust: syntax([SLASHES], [RUST_STRINGS]),
  php: syntax([SLASHES, HASH], [HERE_DOCUMENT, QUOTES]),
  ruby: LIKE_SHELL,
  bash: LIKE_SHELL,
};

/** The comments and strings of a text, in order. */
export function literalsOf(text: string, family: Family | undefined): Literal[] {
  const token = family ? SYNTAXES[family] ?? LIKE_C : UNKNOWN;
  const literals: Literal[] = [];
  /** For each open brace, whether closing it returns to the text of a JavaScript template. */
  const braces: boolean[] = [];
  token.lastIndex = 0;
  for (let found; (found = token.exec(text));) {
    const { 0: written, 1: comment, index: start } = found;
    if (written === "{") braces.push(false);
    else if (written === "`" || written === "}" && braces.pop()) {
      TEMPLATE_TEXT.lastIndex = start + 1;
      if (TEMPLATE_TEXT.exec(text)![0].endsWith("${")) braces.push(true);
      literals.push({ kind: "string", start, end: token.lastIndex = TEMPLATE_TEXT.lastIndex });
    } else if (written !== "}") {
      // What opens a comment that never closes was something else, and must not hide the rest.
      const isComment = comment && !UNCLOSED.test(comment);
      literals.push({ kind: isComment ? "comment" : "string", start, end: token.lastIndex });
    }
  }
  return literals;
}

function statements(...patterns: RegExp[]): RegExp {
  return new RegExp(`^[ \\t]*(?:${patterns.map(({ source }) => source).join("|")})`, "gm");
}

const IMPORT_LINE = statements(/(?:import|(?:global )?using(?! *\(| var ))\s[^;\n]*;?/);
const BINDINGS: Partial<Record<Family, RegExp>> = {
  script: statements(
    /import\s[\w$\s,*]{0,200}(?:\{[^{}]*\}\s*from\s*)?["'][^"'\n]*["'];?/,
    /export\s+(?:type\s+)?(?:\{[^{}]*\}|\*(?: as [\w$]+)?)(?:\s*from\s*["'][^"'\n]*["'])?;?/,
    /(?:const|let|var)\s+(?:[\w$]+|\{[^{}]*\})\s*=\s*require\([^()\n]*\)(?:\.[\w$]+)?;?[ \t]*$/,
    /(?:export default |(?:(?:module\.)?exports(?:\.[\w$]+)? *= *)+)(?:[\w$]+|\{[\w$\s,:]*\});?[ \t]*$/,
  ),
  python: statements(/(?:from\s+\S+\s+)?import\s+(?:\([^()]*\)|(?:\\\r?\n|[^;\n])*)/),
  go: statements(/import\s*(?:\([^()]*\)|.*)/),
  rust: statements(/(?:pub(?:\([^()]*\))?\s+)?(?:use\s[\w\s:{},*]*|mod\s+\w+);/),
  php: /^use\s[\w\s\\{},]*;/gm,
};

/** The statements that only import or export names, in order. */
export function bindingsOf(text: string, family: Family): Stretch[] {
  return [...text.matchAll(BINDINGS[family] ?? IMPORT_LINE)]
    .map(({ 0: written, index: start }) => ({ start, end: start + written.length }));
}
