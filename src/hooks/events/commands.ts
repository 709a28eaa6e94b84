import { keyOf } from "../../journal/engine/mod.ts";

const READS =
  /^(?:cat|cd|cut|diff|echo|file|find|grep|head|ls|nl|pwd|rg|sleep|stat|tail|true|wc|which|git (?:blame|diff|grep|log|ls-files|rev-parse|show|status)|sed -n ['"]?[\d,_$]+p['"]?)(?:\s|$)/;
const WRITES_ANYWAY = /[>`]|[$<]\(|\s-(?:exec|ok|delete|fprint|fls|-output|-pre)/;
const EDITS = /^(?:apply_patch|cat|echo|patch|perl -\w*i\S*|printf|sed|tee|git apply)(?:\s|$)/;
const BRINGS = /^git (?:-\S+ )*(?:checkout|cherry-pick|merge|pull|rebase|reset|stash|switch)\b/;
const HARMLESS_REDIRECTION = /\d?>&\d|[\d&]?> ?\/dev\/null/g;
const QUOTED = /'[^']*'|"(?:[^"$`\\]|\\.)*"/g;
const HERE_DOCUMENT = /<<-?\s*(['"]?)(\w+)\1([^\n]*)\n(.*?)^\s*\2$/gms;

/** What comes before a program without changing what it is. */
const PREAMBLE =
  /^(?:\w+=\S*\s+|(?:time|env|npx|bunx|timeout \d+\w?|(?:uv|poetry|pipenv) run|(?:bundle|pnpm|npm) exec|python[\d.]* -m)\s+(?:-\S+\s+)*)*(?:\S*\/)?/;
const TESTS =
  /^(?:pytest|unittest|tox|nox|jest|vitest|mocha|ava|rspec|phpunit|ctest|node\b.* --test|(?:npm|pnpm|yarn|bun|deno|go|cargo|dotnet|make|just|mix|swift|rake|mvnw?|gradlew?|playwright)\b.*[\s:](?:test|nextest|verify|check))\b/;
const MAX_CHARACTERS = 100_000;
const MAX_WORDS = 200;

/** What can be told of a shell command from its text. */
export interface ShellCommand {
  /** Whether it is made only of programs that are known to write nothing. */
  onlyReads: boolean;
  runsTests: boolean;
  /** Whether it has git bring in files, which others may have written. */
  bringsFiles: boolean;
  /** The command without the parts that only read or edit files. It is "" if nothing else is left. */
  core: string;
  /** The same for two commands that do the same, a script in a here-document included. */
  key: string;
  /** Whether the exit code is that of the core, and not of a filter or of whatever follows it. */
  endsWithCore: boolean;
  /** The words that may be files that it reads, and those that may be files that it writes. */
  read: string[];
  written: string[];
}

/** Reads a command as far as that is safe. What is not understood may write anything. */
export function readCommand(command: string): ShellCommand {
  const documents: string[] = [];
  const parts = command.slice(0, MAX_CHARACTERS)
    .replace(HERE_DOCUMENT, (_, _quote, _end, rest, body) => (documents.push(body), `<<${rest}`))
    .replace(QUOTED, (text) => text.replace(/[;&|<>\n`$]/g, "_"))
    .replace(HARMLESS_REDIRECTION, "").split(/[;&|\n]+/).map((part) => part.trim()).filter(Boolean);
  const { reads = [], tests = [], edits = [], others = [] } = Object.groupBy(parts, kindOf);
  const core = parts.filter((part) => tests.includes(part) || others.includes(part));
  return {
    onlyReads: reads.length === parts.length && command.length <= MAX_CHARACTERS,
    runsTests: tests.length > 0,
    bringsFiles: others.some((part) => BRINGS.test(part)),
    core: core.join(" && "),
    key: keyOf([core, core.some((part) => part.includes("<<")) ? documents : []].join()),
    endsWithCore: core.at(-1) === parts.at(-1),
    read: wordsOf(reads),
    written: wordsOf([...edits, ...others, ...documents]),
  };
}

function kindOf(part: string): "reads" | "edits" | "tests" | "others" {
  if (READS.test(part) && !WRITES_ANYWAY.test(part)) return "reads";
  if (EDITS.test(part)) return "edits";
  return TESTS.test(part.slice(0, 300).replace(PREAMBLE, "")) ? "tests" : "others";
}

function wordsOf(parts: string[]): string[] {
  const words = parts.flatMap((part) => part.match(/[^\s'"`=<>(),:]+/g)?.slice(1) ?? []);
  return [...new Set(words)].slice(0, MAX_WORDS).map((word) => word.replace(/^\.\//, ""));
}
