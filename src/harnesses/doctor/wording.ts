import { bold, dim, green, red, yellow } from "../../lib/terminal/colours.ts";
import { fitToTerminal } from "../../lib/terminal/wrap.ts";
import type { Diagnosis, HarnessHealth } from "./diagnose.ts";
import { paragraphs } from "../install/report.ts";

function healthLines(
  { name, written, connected, trusted, problems }: HarnessHealth,
  width: number,
) {
  const mark = (state: boolean | null, word: string, fault = red("✗")) =>
    state === null ? [] : state ? `${green("✓")} ${word}` : `${fault} not ${word}`;
  const marks = [
    mark(written, "written"),
    mark(connected, "connected"),
    mark(trusted, "trusted", yellow("!")),
  ];
  return [
    [bold(name.padEnd(width)), ...marks.flat()].join("  "),
    ...problems.flatMap(({ problem, repair }) => [`    ${problem}`, `    → ${repair}`]),
  ];
}

/** A diagnosis for a person. */
export function diagnosisText(diagnosis: Diagnosis): string {
  const { version, executable, harnesses, notWired, notes, models } = diagnosis;
  const width = Math.max(0, ...harnesses.map(({ name }) => name.length));
  const advice = harnesses.length === 0
    ? [`Nothing is installed: run "graphyloop install"`]
    : notWired.map((id) => `Not wired: run "graphyloop install --harness ${id}"`);
  const endpoints = (models ?? []).map(({ endpoint, url, ok, detail }) =>
    `${ok ? green("✓") : red("✗")} ${bold(endpoint)} ${dim(url)}: ${detail}`
  );
  return fitToTerminal(paragraphs(
    [`GraphyLoop ${version}${executable ? ` at ${executable}` : ""}`],
    harnesses.flatMap((health) => healthLines(health, width)),
    models?.length === 0 ? ["No model endpoint is configured"] : endpoints,
    [...advice, ...notes],
  ));
}
