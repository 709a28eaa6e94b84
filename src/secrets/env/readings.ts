import { decodeLossily, tryDecodeText } from "../../lib/text/decode.ts";
import { parseEnv } from "./syntax.ts";

/** A name and its value. */
export interface Variable {
  key: string;
  value: string;
}

/** What a file that is not UTF-8 may be in. None is chosen: a value is hidden in all of them. */
const OTHER_ENCODINGS = [
  ...[1250, 1251, 1252, 1253, 1254, 1255, 1256, 1257, 1258, 874].map((page) => `windows-${page}`),
  ...["iso-8859-2", "iso-8859-15", "koi8-r", "ibm866", "macintosh", "utf-16le", "utf-16be"],
  ...["gb18030", "big5", "shift_jis", "euc-jp", "euc-kr"],
];

/** A name and its `=` or `:` at the start of a line, after whatever a shell or a list puts there. */
const LEADING_NAME =
  /^[ \t]*(?:(?:[a-z]+|SET|ENV|-\w*)[ \t]+){0,2}(?:\$env:)?["']?([\w.-]+)["']?[ \t]*(?:[:?]?=|:(?!\/\/))[ \t]*/gm;
/** One further on: in `export A=1 B=2`, after a comment's words, in JSON, or in a `.netrc`. */
const INNER_NAME = /(?<=[\s;#:])(\w+)=|"([\w.-]+)":[ \t]*(?=")|(?<=login \S+\s+)(password)[ \t]+/g;
const QUOTED = /"((?:\\[^]|[^"\\])*)"|'((?:\\[^]|[^'\\])*)'/y;
const SHELL_PIECE = /\$'((?:\\[^]|[^'\\])*)'|'([^']*)'|"((?:\\[^]|[^"\\])*)"|\\([^])/g;
const SHELL_WORD = new RegExp(`(?:${SHELL_PIECE.source}|[^\\s'"\\\\;])+`, "y");
/** After any other word, a shell would take the value for one command's, and run the rest. */
const COMMAND_END = /[ \t]*(?:$|[#;&]|\w+=)/my;
const UNQUOTED = /(?!["'`]|(?<=[ \t])#)(.*?)(?:[ \t]#|$)/my;
const REFERENCE = /\$\$|\\\$|\$\{(\w+)(?::?[-=]((?:[^{}]|\{[^{}]*\})*)|:?\?[^{}]*)?\}|\$(\w+)/g;
const ESCAPES: Record<string, string> = {
  a: "\x07",
  b: "\b",
  f: "\f",
  n: "\n",
  r: "\r",
  t: "\t",
  v: "\v",
};
/** References to references can double a value on every line. */
const MAX_EXPANDED = 1 << 14;

/** Each text that some program makes of a file's bytes. The first is the one that we make. */
export function possibleTexts(bytes: Uint8Array): string[] {
  const text = tryDecodeText(bytes);
  if (text !== undefined && !text.includes("\0")) return [text];
  const others = OTHER_ENCODINGS.map((encoding) => new TextDecoder(encoding).decode(bytes));
  // Shells drop NULs, which also uncovers UTF-16 that was appended to a file of UTF-8.
  const texts = [decodeLossily(bytes), ...others].map((one) => one.replaceAll("\0", ""));
  return [...new Set(texts.map((one) => one.replace(/^[\uFFFD\uFEFF]+/gm, "")))];
}

/**
 * Every value that dotenv, Compose, a shell or python-dotenv would take from an env file, now or
 * once a line is no longer commented out. They disagree on `#`, escapes and `$`.
 */
export function possibleValues(text: string): Variable[] {
  // "Password: ask the team" is a remark.
  const uncommented = text.replace(
    /^[ \t]*(?:[#;]+|\/\/ )[ \t]*(?![ \t#;]|\w*[a-z]\w*: +[A-Za-z]+[.,]?\s)/gm,
    "",
  );
  const values = new Map<string, Variable>();
  for (const version of new Set([text, uncommented])) {
    const earlier = new Map<string, string>();
    const loaded = parseEnv(version).map(({ key, value, start }) => ({ key, value, start }));
    const written = [...loaded, ...readingsOf(version)].sort((a, b) => a.start - b.start);
    for (const { key, value } of written) {
      const expanded = expand(value, earlier);
      for (const one of [value, value.replaceAll("\\$", "$"), expand(value, new Map()), expanded]) {
        values.set(`${key}=${one}`, { key, value: one });
      }
      earlier.set(key, expanded);
    }
  }
  return [...values.values()];
}

/** The words of a file's comments, addresses aside. People keep an old key in one. */
export function commentWords(text: string): string[] {
  return (text.match(/(?<!\S)#.*/g) ?? [])
    .flatMap((comment) => comment.replace(/\S*:\/\/\S*/g, "").split(/[\s#:=,;"'`()]+/));
}

function* readingsOf(text: string): Generator<Variable & { start: number }> {
  const at = (pattern: RegExp, start: number) => (pattern.lastIndex = start, pattern.exec(text));
  for (const names of [LEADING_NAME, INNER_NAME]) {
    for (const match of text.matchAll(names)) {
      const start = match.index + match[0].length;
      const [, double, single] = at(QUOTED, start) ?? [];
      const word = at(SHELL_WORD, start)?.[0];
      const isWord = word && (names === INNER_NAME || at(COMMAND_END, start + word.length));
      const values = [
        double && unescaped(double),
        single?.replace(/\\([\\'])/g, "$1"),
        isWord && !match[2] && unquoted(word),
        names === LEADING_NAME && at(UNQUOTED, start)?.[1]?.trim(),
      ];
      const key = match.slice(1).find(Boolean)!;
      for (const value of values) if (value) yield { key, value, start };
    }
  }
}

function unescaped(text: string): string {
  return text.replace(/\r\n?/g, "\n").replace(
    /\\([\\'"abfnrtv])/g,
    (_, one) => ESCAPES[one] ?? one,
  );
}

function unquoted(word: string): string {
  return word.replace(SHELL_PIECE, (_, escaping, single, double, escaped) => {
    if (escaping !== undefined) return unescaped(escaping);
    return single ?? double?.replace(/\\(?:\n|([$`"\\]))/g, "$1") ?? escaped.replace("\n", "");
  });
}

function expand(value: string, variables: Map<string, string>): string {
  let room = MAX_EXPANDED;
  return value.replace(REFERENCE, (_, braced, fallback = "", bare) => {
    if (!braced && !bare) return "$";
    const text = variables.get(braced ?? bare) || expand(fallback, variables);
    return (room -= text.length) < 0 ? "" : text;
  });
}
