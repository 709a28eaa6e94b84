/** How code reads a variable. `blank` falls back on nothing, which may only satisfy types. */
export type Need = "required" | "blank" | "optional";

/** One file's use of a variable, at its first line. */
export interface VariableRead {
  key: string;
  line: number;
  need: Need;
}

const NAME = "([A-Z][A-Z0-9_]+)\\b";
const OBJECT = String.raw`(?:(?:process|import\.meta|Bun)\.env)`;
const INDEXED = String.raw`(?:${OBJECT}|\benviron|\bENV|\$_ENV)`;
const GETTER =
  String.raw`(?:\b(?:[gG]etenv|LookupEnv|(?:environ|env)\.get|ENV\.fetch|env::var(?:_os)?|` +
  String
    .raw`GetEnvironmentVariable|(?:get|fetch)_env!?|(?:option_)?env!?|env\.(?:str|int|bool|list|db|url))` +
  ")";
const READ = new RegExp(
  String.raw`${OBJECT}\??\.${NAME}|${INDEXED}\[\s*["'\x60]${NAME}["'\x60]\s*\]|` +
    String.raw`(?:\b\w+\.){0,2}${GETTER}\(\s*["'\x60]${NAME}["'\x60](?:\s*,?\s*\))?`,
  "g",
);
const UNPACKED = new RegExp(
  String
    .raw`\{([^{}]{1,2000})\}\s*(?:=\s*${OBJECT}(?![.[?\w])|from\s*["'](?:\$env/static/|astro:env/))`,
  "g",
);
const ASKED_FOR = new RegExp(String.raw`["']${NAME}["'] in (?:os\.environ|${OBJECT})`, "g");
const COMMENT_LINE = /^[ \t]*(?:\/\/|#(?!\[)|\/?\*).*|[ \t](?:\/\/|#) .*/gm;
const FALLBACK = /^\)*\s*(?:\?\?=?|\|\|=?|\?:|or\b|,|\.unwrap_or\w*\(|\{(?=\s*["'\d]))\s*/;
const GIVES_UP = /\b(?:throw|raise|panic!?|abort|exit|Fatal\w*|fatal|die)\b/;
const TESTED_AFTER =
  /^\s*(?:[=!]==?|&&|\?(?![?;)])|and\b|is\b|=(?!=)|\.(?:is_ok|is_err|ok|present\?|nil\?|unwrap_or_default))/;
const TESTED_BEFORE =
  /(?:\b(?:if|elif|unless|typeof|delete|not|Boolean|bool)\s*\(*|!|&&|\|\||[=!]==?)\s*(?:\w+\.)?$/;
const ABSENT_BEFORE = /(?:(?<!!)!|\bnot|\bunless)\s*(?:\w+\.)?$/;
const ABSENT_AFTER = /^\s*(?:===?\s*(?:""|''|undefined|null|nil)|is None)/;

/** The variables that a source file reads from its environment, and how much it needs each. */
export function variableReads(source: string): VariableRead[] {
  if (!/env/i.test(source)) return [];
  const text = source.replace(COMMENT_LINE, "");
  const reads = [...text.matchAll(READ)].map((match) => ({
    key: (match[1] ?? match[2] ?? match[3])!,
    at: match.index,
    need: needAt(text, match.index, match.index + match[0].length),
  }));
  for (const { 1: names, index: at } of text.matchAll(UNPACKED)) {
    for (const [, key, rest] of names!.matchAll(/(?:^|,)\s*([A-Z][A-Z0-9_]+)\b([^,]*)/g)) {
      reads.push({ key: key!, at, need: rest!.includes("=") ? "optional" : "required" });
    }
  }
  for (const { 1: key, index: at } of text.matchAll(ASKED_FOR)) {
    reads.push({ key: key!, at, need: "optional" });
  }
  return [...Map.groupBy(reads, ({ key }) => key)].map(([key, all]) => ({
    key,
    line: text.slice(0, Math.min(...all.map(({ at }) => at))).split("\n").length,
    // A file that tests for a variable before it uses it can do without.
    need: all.some(({ need }) => need === "insisted")
      ? "required"
      : (["optional", "required", "blank"] as const).find((one) =>
        all.some(({ need }) => need === one)
      )!,
  }));
}

function needAt(text: string, start: number, end: number): Need | "insisted" {
  const [before, after] = [text.slice(Math.max(0, start - 40), start), text.slice(end, end + 300)];
  const givesUp = (rest: string) => GIVES_UP.test(rest.split("\n", 2).join());
  if (ABSENT_BEFORE.test(before) || ABSENT_AFTER.test(after)) {
    return givesUp(after) || GIVES_UP.test(before.split("\n").at(-1)!) ? "insisted" : "optional";
  }
  // Only in a call that is still open does a comma bring a default.
  const isOpenCall = /["'`]/.test(text[end - 1]!);
  const fallback = FALLBACK.exec(after)?.[0];
  if (fallback && (isOpenCall || !fallback.includes(","))) {
    const value = after.slice(fallback.length);
    if (GIVES_UP.test(value.split("\n", 1)[0]!)) return "insisted";
    return /^(?:default\s*=\s*)?(?:""|''|``)/.test(value) ? "blank" : "optional";
  }
  if (TESTED_AFTER.test(after) || TESTED_BEFORE.test(before)) return "optional";
  // The test may be of the name that it is given.
  const name = /(\w+)(?:, \w+)?(?:: [\w |]+)? *:?= *(?:\w+\.)?$/.exec(before)?.[1];
  const test = name && new RegExp(String.raw`\b(?:if|unless)[ (]+(!|not )?${name}\b`).exec(after);
  // A Python setting that is read in the way that allows for `None` is often meant to be that.
  const isLenient = /^[A-Z_]+$/.test(name ?? "") &&
    /^os\.(?:environ\.get|getenv)/.test(text.slice(start, end));
  if (!test) return isLenient ? "blank" : "required";
  const rest = after.slice(test.index + test[0].length);
  return (test[1] || ABSENT_AFTER.test(rest)) && givesUp(rest) ? "insisted" : "optional";
}
