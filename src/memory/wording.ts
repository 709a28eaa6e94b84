import { bold, dim, green, red, yellow } from "../lib/terminal/colours.ts";
import { clip, count, oneLine } from "../lib/text/phrases.ts";
import type { CheckResult } from "./check_citations.ts";
import type { CheckReport, Finding } from "./engine/citations/check.ts";
import type { LearnedSkill, reportSkills } from "./engine/learning/skills.ts";
import type { Remembered } from "./engine/remember.ts";
import type { Hit } from "./engine/search/hits.ts";
import type { TidyStep } from "./engine/tidy.ts";
import type { ImportCounts } from "./transfer/transfer.ts";

const SHOWN_CHARACTERS = 1200;
const SHOWN_STEPS = 200;

/** A count of memories, in words. */
export function memories(amount: number): string {
  return count(amount, "memory", "memories");
}

/** What `memory store` did. */
export function storedText({ id, merged, replaced, refuted = [], evicted }: Remembered): string {
  return lines(
    `${merged ? "Already stored as" : "Stored"} ${bold(id)}${
      replaced ? `, replacing ${replaced}` : ""
    }`,
    ...refuted.map((statement) => yellow(`The code says otherwise: "${statement}" is not so`)),
    evicted !== undefined && `Retired ${memories(evicted)} to stay within your cap`,
  );
}

/** Memories, each under a line of what is known about it. */
export function hitsText(hits: Hit[]): string {
  return hits.map((hit) =>
    lines(
      fields(
        bold(hit.id),
        hit.type,
        dim(hit.age === "0m" ? "just now" : `${hit.age} ago`),
        hit.stale && yellow("stale"),
        hit.avoid && red("avoid"),
        hit.shared && "shared",
        hit.untrusted && yellow(`untrusted, ${hit.untrusted}`),
        hit.retired && dim(`retired: ${hit.retired}`),
      ),
      indented(clip(hit.content, SHOWN_CHARACTERS)),
      ...(hit.files ?? []).map((cited) => `  ${dim("cites")} ${citedText(cited)}`),
    )
  ).join("\n\n");
}

/** What `memory search` found. */
export function searchText(
  { results, searched, note }: { results: Hit[]; searched: number; note?: string },
): string {
  const found = hitsText(results) || `No match among ${memories(searched)}`;
  return note ? `${found}\n\n${yellow(note)}` : found;
}

/** A list that may be cut, with how to see the rest. */
export function withTotal(list: string, shown: number, total: number): string {
  return total > shown ? `${list}\n\n${dim(`${shown} of ${total}; --limit shows more`)}` : list;
}

/** What `memory check` found. */
export function checkText({ passed, memories, documents, note }: CheckResult): string {
  const findings = [...memories.findings, ...documents.findings];
  const stale = memories.findings.some(({ state }) =>
    state !== "relocated" && state !== "elsewhere"
  );
  return lines(
    ...findings.map(findingText),
    findings.length > 0 && "",
    tally("Memories", memories),
    tally("Markdown", documents),
    note && dim(note),
    stale && `Confirm or correct a memory with "graphyloop memory store --replaces ID --files ..."`,
    passed ? green("Passed") : red("Failed"),
  );
}

/** What `memory tidy` did or would do. */
export function tidyText({ dryRun, steps }: { dryRun: boolean; steps: TidyStep[] }): string {
  if (steps.length === 0) return "Nothing to tidy";
  const byAction = [...Map.groupBy(steps, ({ action }) => action)];
  const summary = byAction.map(([action, done]) => `${done.length} ${action}`).join(", ");
  return lines(
    ...steps.slice(0, SHOWN_STEPS).map(({ action, id, content, detail }) =>
      `${fields(action.padEnd(10), bold(id), detail)}\n${dim(indented(oneLine(content)))}`
    ),
    steps.length > SHOWN_STEPS && dim(`and ${steps.length - SHOWN_STEPS} more; --json shows all`),
    "",
    dryRun ? `Would be ${summary}. Nothing was changed` : summary,
    !dryRun && steps.some(({ action }) => action === "retired") &&
      `"graphyloop memory restore ID" brings a retired memory back`,
  );
}

/** What an import did, and what is left to do before briefs use it. */
export function importText(result: ImportCounts & { trusted: boolean }): string {
  const { added, updated, unchanged, duplicate, trusted } = result;
  return lines(
    `${added} added, ${updated} updated, ${unchanged + duplicate} already here`,
    added + updated > 0 && !trusted &&
      `New text stays out of briefs. Read it with "graphyloop memory list --untrusted", then try it with "graphyloop skills trial ID"`,
  );
}

/** Skills, each under its class and record. */
export function skillsText(skills: LearnedSkill[]): string {
  const colours = { "proven": green, "correctable": String, "anti-pattern": red, "noise": dim };
  return skills.map((skill) =>
    lines(
      fields(
        bold(skill.id),
        colours[skill.class](skill.class),
        skill.offered === 0 ? dim("not used yet") : dim(
          `score ${skill.score}: ${count(skill.verified, "run")} verified, ${skill.failed} failed`,
        ),
        skill.stale && yellow("stale"),
        skill.trust !== "trusted" && yellow(`${trialState(skill)}, from ${skill.origin}`),
        skill.author && dim(`by ${skill.author}`),
      ),
      indented(clip(oneLine(skill.content), 300)),
    )
  ).join("\n\n");
}

/** The totals of `skills report`. */
export function skillReportText(
  { classes, imports, tasks }: ReturnType<typeof reportSkills>,
): string {
  return lines(
    `Skills   ${Object.entries(classes).map(([name, amount]) => `${amount} ${name}`).join(", ")}`,
    `Imports  ${imports.untrusted} untrusted, ${imports.onTrial} on trial, ${imports.failedTrial} failed trial`,
    `Tasks    ${tasks.verified} verified, ${tasks.failed} failed, ${tasks.reported} only reported done, ${tasks.open} open (those given a skill)`,
  );
}

function trialState({ trust, inBriefs, failed, class: skillClass }: LearnedSkill): string {
  if (trust === "untrusted") return "untrusted";
  if (!inBriefs && failed > 0) return "failed its trial";
  return skillClass === "proven" ? "passed its trial" : "on trial";
}

function findingText({ source, content, ...cited }: Finding): string {
  return lines(fields(bold(source), citedText(cited)), content && dim(indented(oneLine(content))));
}

function citedText({ cites, state, now }: Omit<Finding, "source">): string {
  if (state === "fresh") return cites;
  if (state === "elsewhere") return `${cites} ${dim("(elsewhere: not checked out here)")}`;
  if (state === "relocated") return `${cites} (relocated to ${now})`;
  return `${cites} ${yellow(`(${state}${now ? `, now in ${now}` : ""})`)}`;
}

function tally(heading: string, { counts }: CheckReport): string {
  const parts = Object.entries(counts).filter(([, amount]) => amount > 0);
  const summary = parts.map(([state, amount]) => `${amount} ${state}`).join(", ");
  return `${heading}: ${summary || "no citations"}`;
}

function lines(...parts: (string | false | undefined)[]): string {
  return parts.filter((part) => typeof part === "string").join("\n");
}

function fields(...parts: (string | false | undefined)[]): string {
  return parts.filter(Boolean).join("  ");
}

function indented(text: string): string {
  return text.replace(/^(?=.)/gm, "  ");
}
