import { stripVTControlCharacters } from "node:util";
import type { GateResult } from "./judge.ts";

/** The gate's verdict as Markdown. All text from the project is in code spans, so it stays text. */
export function gateSummary({ passed, tree, conditions }: GateResult): string {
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
      `For the tree \`${tree.slice(0, 12)}\`.`,
      ["| Result | Condition | Detail |", "|---|---|---|", ...rows].join("\n"),
      ...outputs,
    ].join("\n\n")
  }\n\n`;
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
