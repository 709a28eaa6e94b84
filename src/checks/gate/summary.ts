import { stripVTControlCharacters } from "node:util";
import { abridged, clip } from "../../lib/text/phrases.ts";
import { FINDING_KINDS, FINDING_TITLES, type TestFinding } from "../engine/proof/comparison.ts";
import type { TestsSummary } from "../verify_reply.ts";
import type { GateResult } from "./judge.ts";

const MAX_LISTED = 50;
const HOW_TO_ACCEPT = "If these are as intended, a maintainer can accept them: add the label " +
  "`graphyloop:accept` to the pull request, or run the gate with `--accept-weakened` and `--accept-failing`.";

/** The gate's verdict as Markdown. All text from the project is in code spans, so it stays text. */
export function gateSummary({ passed, tree, base, conditions, tests }: GateResult): string {
  const rows = conditions.map(({ name, passed, detail }) =>
    `| ${passed ? "✅ passed" : "❌ failed"} | ${cell(name)} | ${cell(detail)} |`
  );
  const outputs = conditions.filter(({ output }) => output?.trim()).map(({ name, output }) => {
    const text = stripVTControlCharacters(output ?? "").trimEnd();
    const fence = fenceFor(text, 3);
    return `### Output of ${span(name)}\n\n${fence}text\n${text}\n${fence}`;
  });
  return `${
    [
      `## GraphyLoop gate ${passed ? "passed" : "failed"}`,
      `For the tree \`${tree.slice(0, 12)}\`${
        base ? `, compared with \`${base.slice(0, 12)}\`` : ""
      }.`,
      ["| Result | Condition | Detail |", "|---|---|---|", ...rows].join("\n"),
      ...tests ? testSections(tests) : [],
      ...outputs,
    ].join("\n\n")
  }\n\n`;
}

function testSections(tests: TestsSummary): string[] {
  const item = ({ name, place, message, lines, accepted }: TestFinding) => {
    const fence = fenceFor(lines?.join() ?? "", 3);
    return [
      `- ${span(name)}${place ? ` at ${span(place)}` : ""}${accepted ? " (accepted)" : ""}`,
      ...message ? [`  ${span(clip(message, 300))}`] : [],
      ...lines ? [`${fence}diff`, ...lines, fence].map((line) => `  ${line}`) : [],
    ].join("\n");
  };
  const waits = [...tests.weakened, ...tests.alreadyFailing].some(({ accepted }) => !accepted);
  return [
    ...FINDING_KINDS.filter((kind) => tests[kind].length > 0).map((kind) => {
      const items = abridged(
        tests[kind].slice(0, MAX_LISTED).map(item),
        MAX_LISTED,
        tests[kind].length,
      );
      return `### ${FINDING_TITLES[kind]} (${tests[kind].length})\n\n${items.join("\n")}`;
    }),
    ...tests.notCompared ? [span(tests.notCompared)] : [],
    ...tests.note ? [`${tests.note}.`] : [],
    ...waits ? [HOW_TO_ACCEPT] : [],
  ];
}

// A table is split at its bars before code spans are read, and parsers differ on a backslash there.
function cell(text: string): string {
  return span(text.replace(/\\(?=\|)/g, "\\ ").replaceAll("|", "\\|"));
}

function span(text: string): string {
  const fence = fenceFor(text, 1);
  return `${fence} ${text.replace(/\s+/g, " ")} ${fence}`;
}

function fenceFor(text: string, shortest: number): string {
  const runs = text.match(/`+/g) ?? [];
  return "`".repeat(runs.reduce((longest, run) => Math.max(longest, run.length + 1), shortest));
}
