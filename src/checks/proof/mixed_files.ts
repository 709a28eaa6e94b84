import { parse } from "jsonc-parser";
import { posix } from "node:path";
import { changedLines } from "./hunks.ts";

/** A kind of file that holds both sides. */
export interface Mixture {
  /** What its tests' side is: tests, the scripts of any check, or the settings of a runner. */
  holds: "tests" | "scripts" | "settings";
  /** The file with one side as it was. A side that did not change gives `now` itself. */
  divide(old: string, now: string): { oldTests: string; oldCode: string };
}

const RUNNER_KEYS = "scripts tasks test jest mocha vitest ava tap nyc c8 babel config workspaces"
  .split(" ");

const JSON_MANIFEST: Mixture = {
  holds: "scripts",
  divide(oldText, nowText) {
    const [old, now] = [oldText, nowText].map((text) => Object(parse(text)));
    const mix = (code: object, tests: Record<string, unknown>) => {
      const mixed = { ...code, ...Object.fromEntries(RUNNER_KEYS.map((key) => [key, tests[key]])) };
      const text = JSON.stringify(mixed, null, 2);
      return text === JSON.stringify(now, null, 2) ? nowText : text;
    };
    return { oldTests: mix(now, old), oldCode: mix(old, now) };
  },
};

/** A line that gives a version or names a dependency cannot decide which tests run. */
const NAMES_A_VERSION =
  /^[+-]\s*(?:$|#|<!--|<\/?(?:dependency|groupId|artifactId|scope)>|<[\w.-]*version>|[\w.-]+\s*=\s*(?:\{.*\b(?:version|path|workspace)\s*=|["'][<>=~^v ]*\d[^"']*["'],?\s*$)|["'][\w.[\],-]+\s*[<>=~!]=?\s*\d[^"']*["'],?\s*$)/;

/** Too many of its settings bear on tests to list them, so it is all on one side or the other. */
const BUILD_MANIFEST: Mixture = {
  holds: "settings",
  divide: (old, now) =>
    changedLines(old, now).every((line) => NAMES_A_VERSION.test(line))
      ? { oldTests: now, oldCode: old }
      : { oldTests: old, oldCode: now },
};

const RUST_TEST_ITEM = /^#\[(?:cfg\((?:all\(.*)?\btest\b.*|(?:\w+::)*test\b.*)\]/;

/** A Rust file's test modules and functions, by their first line, and the text around them. */
function rustParts(
  text: string,
): { code: (string | { item: string })[]; tests: Map<string, string> } {
  const lines = text.split("\n");
  const parts: ReturnType<typeof rustParts> = { code: [], tests: new Map() };
  for (let at = 0; at < lines.length; at++) {
    if (!RUST_TEST_ITEM.test(lines[at]!) || /not\(test\)/.test(lines[at]!)) {
      parts.code.push(lines[at]!);
      continue;
    }
    let head = at;
    while (/^#\[.*\]\s*$|^\/\//.test(lines[head] ?? "")) head++;
    const end = rustItemEnd(lines, head);
    parts.tests.set(lines[head] ?? "", lines.slice(at, end + 1).join("\n"));
    parts.code.push({ item: lines[head] ?? "" });
    at = end;
  }
  return parts;
}

/** Brackets and semicolons, and the comments and literals in which those mean nothing. */
const RUST_TOKEN =
  /\/\/.*|\/\*[^]*?(?:\*\/|$)|\b[bc]?r(#*)"[^]*?(?:"\1|$)|"(?:[^"\\]|\\[^])*"?|'(?:\\.[^'\n]*|[^\\])'|[[\]{}();]/gu;

// By its brackets: were it by layout, one misplaced brace would move tests to the code's side.
function rustItemEnd(lines: string[], head: number): number {
  const text = lines.slice(head).join("\n");
  let depth = 0;
  for (const { 0: token, index } of text.matchAll(RUST_TOKEN)) {
    if ("[{(".includes(token)) depth++;
    if ("]})".includes(token)) depth--;
    if (depth === 0 && "};".includes(token)) {
      return head + text.slice(0, index).split("\n").length - 1;
    }
  }
  return lines.length - 1;
}

const RUST_SOURCE: Mixture = {
  holds: "tests",
  divide(oldText, nowText) {
    const [old, now] = [rustParts(oldText), rustParts(nowText)];
    const mix = ({ code, tests: replaced }: typeof old, { tests }: typeof old) =>
      [
        ...code.flatMap((part) => typeof part === "string" ? part : tests.get(part.item) ?? []),
        ...[...tests].flatMap(([item, text]) => replaced.has(item) ? [] : text),
      ].join("\n");
    const codeOf = ({ code }: typeof old) =>
      code.filter((part) => typeof part === "string").join("\n").trim();
    return {
      oldTests: mix(now, old),
      oldCode: codeOf(old) === codeOf(now) ? nowText : mix(old, now),
    };
  },
};

/** How to divide a file that may hold both code and what bears on tests. */
export function mixtureOf(path: string): Mixture | undefined {
  const name = posix.basename(path);
  if (/^(?:package\.json|composer\.json|deno\.jsonc?)$/.test(name)) return JSON_MANIFEST;
  if (
    /^(?:pyproject\.toml|setup\.cfg|Cargo\.toml|pom\.xml|.*\.gradle(?:\.kts)?|.*\.csproj)$/.test(
      name,
    )
  ) {
    return BUILD_MANIFEST;
  }
  return name.endsWith(".rs") ? RUST_SOURCE : undefined;
}
