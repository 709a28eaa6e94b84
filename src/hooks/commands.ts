const READS =
  /^(?:cat|cd|cut|diff|echo|file|find|grep|head|ls|nl|pwd|rg|sleep|stat|tail|true|wc|which|git (?:blame|diff|grep|log|ls-files|rev-parse|show|status)|sed -n ['"]?[\d,_$]+p['"]?)(?:\s|$)/;
const WRITES_ANYWAY = /[>`]|[$<]\(|\s-(?:exec|ok|delete|fprint|fls|-output|-pre)/;
const HARMLESS_REDIRECTION = /\d?>&\d|[\d&]?> ?\/dev\/null/g;
const QUOTED = /'[^']*'|"(?:[^"$`\\]|\\.)*"/g;

/** What comes before a program without changing what it is. */
const PREAMBLE =
  /^(?:\w+=\S*\s+|(?:time|env|npx|bunx|timeout \d+\w?|(?:uv|poetry|pipenv) run|(?:bundle|pnpm|npm) exec|python[\d.]* -m)\s+(?:-\S+\s+)*)*(?:\S*\/)?/;
const TESTS =
  /^(?:pytest|unittest|tox|nox|jest|vitest|mocha|ava|rspec|phpunit|ctest|node\b.* --test|(?:npm|pnpm|yarn|bun|deno|go|cargo|dotnet|make|just|mix|swift|rake|mvnw?|gradlew?|playwright)\b.*[\s:](?:test|nextest|verify|check))\b/;
const MAX_WORDS = 200;

/** What can be told of a shell command from its text. */
export interface ShellCommand {
  /** Whether it is made only of programs that are known to write nothing. */
  onlyReads: boolean;
  runsTests: boolean;
  /** The words that may be files that it reads, and those that may be files that it writes. */
  read: string[];
  written: string[];
}

/** Reads a command as far as that is safe. What is not understood may write anything. */
export function readCommand(command: string): ShellCommand {
  const parts = command.replace(QUOTED, (text) => text.replace(/[;&|<>\n`$]/g, "_"))
    .replace(HARMLESS_REDIRECTION, "").split(/[;&|\n]+/).map((part) => part.trim()).filter(Boolean);
  const { reads = [], tests = [], writes = [] } = Object.groupBy(parts, kindOf);
  return {
    onlyReads: reads.length === parts.length,
    runsTests: tests.length > 0,
    read: wordsOf(reads),
    written: wordsOf(writes),
  };
}

function kindOf(whole: string): "reads" | "tests" | "writes" {
  // A line of a here-document can be of any length.
  const part = whole.slice(0, 300);
  if (READS.test(part) && part === whole && !WRITES_ANYWAY.test(part)) return "reads";
  return TESTS.test(part.replace(PREAMBLE, "")) ? "tests" : "writes";
}

function wordsOf(parts: string[]): string[] {
  const words = parts.flatMap((part) => part.match(/[^\s'"`=<>(),:]+/g)?.slice(1) ?? []);
  return [...new Set(words)].slice(0, MAX_WORDS).map((word) => word.replace(/^\.\//, ""));
}
