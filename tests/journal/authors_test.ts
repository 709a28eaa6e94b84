import { assertEquals } from "@std/assert";
import { join } from "node:path";
import { readCommand } from "../../src/hooks/events/commands.ts";
import { dayFile, journalFolder, keyOf } from "../../src/journal/engine/entries.ts";
import { authorsOfChanges } from "../../src/journal/engine/mod.ts";

const FILE = keyOf("f");
const seen = (mark?: string) => mark === undefined ? {} : { [FILE]: mark };
const tie = (kind = "works", mark?: string) => ({ kind, of: keyOf("run"), seen: seen(mark) });
const edit = (kind: string, mark: string, by = "one") => (
  { kind, by, of: "edit", named: [FILE], seen: seen(mark) }
);
const edits = (
  from: string,
  to: string,
  by?: string,
) => [edit("opens", from, by), edit("closes", to, by)];
const opens = (mark?: string) => ({
  kind: "opens",
  of: "sh",
  anywhere: "surely",
  seen: seen(mark),
});
const closes = (mark?: string, more = {}) => ({
  kind: "closes",
  of: "sh",
  seen: seen(mark),
  ...more,
});
const [LOOKS, RESTS] = [{ kind: "looks" }, { kind: "rests" }];

/** Each journal takes a file from version "0" to version "9". */
const CASES = {
  "an edit": ["agent", tie(), ...edits("0", "9")],
  "no call": ["user", tie(), LOOKS],
  "an edit after the user's": ["both", tie(), ...edits("1", "9")],
  "the user's after an edit": ["both", tie(), ...edits("0", "1")],
  "an edit that changed nothing": ["user", tie(), ...edits("9", "9")],
  "the user's edit, undone": ["agent", tie(), ...edits("0", "9"), opens("1"), closes()],
  "an edit after the user undid theirs": ["agent", tie(), opens("1"), closes(), ...edits("0", "9")],
  "an edit that first sees a running command's": [
    "agent",
    tie(),
    opens(),
    ...edits("1", "9"),
    closes(),
  ],
  "a long command": ["unknown", tie(), opens(), closes("9", { later: 60_000 })],
  "a long command that names it": [
    "agent",
    tie(),
    opens(),
    closes("9", { later: 60_000, named: [FILE] }),
  ],
  "a command left running": ["unknown", tie(), LOOKS, opens()],
  "a turn after a command that never ended": ["user", tie(), LOOKS, opens(), RESTS],
  "a command whose start was missed": ["unknown", tie(), closes("9")],
  "another conversation's edit": ["unknown", tie(), LOOKS, ...edits("0", "9", "two")],
  "hooks that see no call end": ["unknown", tie(), edit("opens", "0")],
  "a conversation that only reads beside the run": ["unknown", LOOKS],
  "a command with no time to look": ["unknown", tie(), { ...opens(), isBlind: true }, closes("9")],
  "a change after such a command": [
    "unknown",
    tie(),
    opens(),
    closes(undefined, { isBlind: true }),
  ],
  "a handoff": ["unknown", tie(), LOOKS, tie("leaves")],
  "a run begun elsewhere": ["unknown", tie("resumes", "1"), ...edits("1", "9")],
  "a file too large to read": ["unknown", tie(), ...edits("0", "?5")],
};

Deno.test("authorsOfChanges() tells whose a change is, and says when it cannot", async () => {
  const stateDir = await Deno.makeTempDir();
  const found = Object.entries(CASES).map(([root, [, ...entries]]) => {
    const [since, folder] = [Date.now(), journalFolder({ root, stateDir })];
    const lines = entries.map((entry, at) =>
      JSON.stringify({ at: since + at + (entry.later ?? 0), by: "one", ...entry })
    );
    Deno.mkdirSync(folder, { recursive: true });
    Deno.writeTextFileSync(join(folder, dayFile(since)), ['{"at":', ...lines].join("\n"));
    const changes = [{ path: "f", before: "0", after: "9" }];
    return [root, authorsOfChanges({ root, stateDir }, changes, { since, run: "run" }).authors.f];
  });
  await Deno.remove(stateDir, { recursive: true });
  assertEquals(found, Object.entries(CASES).map(([name, [author]]) => [name, author]));
});

Deno.test("readCommand() takes a command for a reader only if no part of it can write", () => {
  const readers = [
    "ls -la && git diff HEAD 2>&1 | head -20",
    String.raw`grep -rn "a\|b > c" src 2>/dev/null`,
    "sed -n '10,20p' src/a.js; cat 'a;b'",
  ];
  const writers = [
    "cat a > b",
    "cat <<EOF >> b\nls\nEOF",
    'echo "$(touch a)"',
    "find . -name '*.tmp' -delete",
    "git diff --output=a",
    "sed -i s/a/b/ c",
    "sed -n '1w out' a",
    "ls | xargs rm",
    "catalogue",
  ];
  assertEquals([...readers, ...writers].filter((text) => readCommand(text).onlyReads), readers);
});

Deno.test("readCommand() knows tests, and keeps their words from the files written", () => {
  const tests = [
    "npm test",
    "CI=1 npx -y vitest run",
    "uv run python -m pytest -x",
    "./gradlew :a:test",
  ];
  const others = ["npm run build", "rm test", "node test.js", "git commit -m 'npm test'"];
  assertEquals([...tests, ...others].filter((text) => readCommand(text).runsTests), tests);
  assertEquals(readCommand("cat a; rm ./b && pytest c").written, ["b"]);
});
