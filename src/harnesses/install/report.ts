import { relative } from "node:path";
import { structuredPatch } from "diff";
import { projectPath } from "../../lib/files.ts";
import { bold, cyan, dim, green, red, yellow } from "../../lib/terminal/colours.ts";
import { fitToTerminal } from "../../lib/terminal/wrap.ts";
import { redactCredentials } from "../../lib/text/credentials.ts";
import { count } from "../../lib/text/phrases.ts";
import type { Summary } from "./lifecycle.ts";
import type { InstallOutcome, InstallScope } from "./installer.ts";
import type { FileChange } from "./plan/draft.ts";

/** A summary as it is shown: it names files, and holds their text only as a dry run's diff. */
export interface Report extends Omit<Summary, "outcomes"> {
  ok: boolean;
  verb: "install" | "update" | "uninstall";
  dryRun: boolean;
  home: string;
  project?: string;
  harnesses: (Omit<InstallOutcome, "changes"> & { changes: ShownChange[] })[];
}

interface ShownChange {
  path: string;
  action: "create" | "edit" | "remove";
  /** Whether the file is the user's rather than ours. */
  shared: boolean;
  diff?: string;
}

const KEPT = {
  edited: "you edited it; --force replaces it",
  foreign: "it is not ours; --force replaces it",
  skill: "your own skill",
};
/** A quoted string, with the colon that makes it a name and not a value. */
const VALUE = /(?:"[^"\\]*(?:\\.[^"\\]*)*"|'[^']*')(?:\s*:)?/g;
/** The value of a variable, header or address. We write none, so it is the user's. */
const PERSONAL =
  /(\b(?:[A-Z][\w-]*|url|\w+Url)["']?\s*[:=]\s*)(?:"[^"\\]*(?:\\.[^"\\]*)*"|'[^']*')/g;

/** Prepares a summary for `--json` and for `installReportText`. */
export function toReport(verb: Report["verb"], scope: InstallScope, summary: Summary): Report {
  const { outcomes, ...rest } = summary;
  const { machine: { home }, project, dryRun = false } = scope;
  const show = (change: FileChange): ShownChange => ({
    path: change.path,
    action: change.before === undefined ? "create" : change.after === undefined ? "remove" : "edit",
    shared: change.precious === true,
    diff: dryRun ? diffOf(change) : undefined,
  });
  const harnesses = outcomes.map((outcome) => ({ ...outcome, changes: outcome.changes.map(show) }));
  return {
    ok: !outcomes.some(({ error }) => error),
    verb,
    dryRun,
    home,
    project,
    harnesses,
    ...rest,
  };
}

function diffOf({ before = "", after = "", precious }: FileChange): string {
  // Configs hold keys, so there are no lines of context.
  const { hunks } = structuredPatch("", "", before, after, "", "", { context: 0 });
  return hunks.flatMap(({ oldStart, oldLines, newStart, newLines, lines }) => {
    const changed = lines.filter((line) => !line.startsWith("\\")).map((line) => line.trimEnd());
    const shown = precious ? withoutUnchangedValues(changed) : changed;
    return [`@@ -${oldStart},${oldLines} +${newStart},${newLines} @@`, ...shown];
  }).join("\n");
}

/** A line that only gains a comma may hold a password. */
function withoutUnchangedValues(lines: string[]): string[] {
  const valuesOn = (side: string) =>
    new Set(lines.filter((line) => line[0] === side).flatMap((line) => line.match(VALUE) ?? []));
  const unchanged = valuesOn("-").intersection(valuesOn("+"));
  return lines.map((line) =>
    redactCredentials(
      line.replace(VALUE, (value) => unchanged.has(value) && !value.endsWith(":") ? '"…"' : value)
        .replace(PERSONAL, '$1"…"'),
    )
  );
}

/** Shortens a path for people: relative to the project, or starting with `~`. */
function shortPath(path: string, { home, project }: { home: string; project?: string }) {
  if (project && projectPath(project, path)) return relative(project, path);
  const inHome = projectPath(home, path);
  return inHome ? `~/${inHome}` : path;
}

/** One harness's changes in a line, such as "64 files added, 1 edited". */
function tally(changes: ShownChange[], dryRun: boolean): string {
  const words = dryRun
    ? { create: "to add", edit: "to edit", remove: "to remove" }
    : { create: "added", edit: "edited", remove: "removed" };
  const counts = [...Map.groupBy(changes, ({ action }) => action)]
    .map(([action, { length }], at) => `${at ? length : count(length, "file")} ${words[action]}`);
  return counts.join(", ") || "nothing to change";
}

/** What happened to each harness, without diffs, to be shown beside a margin. */
export function changesOverview(report: Report, margin = 0): string[] {
  const short = (path: string) => shortPath(path, report);
  const placeOf = ({ path }: { path?: string }) => path ? short(path) : "its MCP settings";
  const width = Math.max(0, ...report.harnesses.map(({ name }) => name.length));
  return report.harnesses.flatMap(({ name, changes, kept, notes, error, paste }) => [
    ...[
      error
        ? `${red("✗")} ${bold(name.padEnd(width))}  not changed\n    ${error}`
        : `${green("✓")} ${bold(name.padEnd(width))}  ${tally(changes, report.dryRun)}`,
      ...changes.filter(({ shared }) => shared).map(({ path }) => dim(`    ${short(path)}`)),
      ...kept.map(({ path, reason }) => {
        const why = report.verb === "uninstall" ? "you edited it" : KEPT[reason];
        return `    ${yellow("Kept")} ${short(path)}: ${why}`;
      }),
      ...notes.map((note) => `    ${note}`),
      ...paste ? [`    To add the server by hand, put this in ${placeOf(paste)}:`] : [],
    ].map((line) => fitToTerminal(line, margin)),
    ...paste ? [paste.text.trimEnd().replace(/^/gm, "      ")] : [],
  ]);
}

/** A dry run's diffs. With `sharedOnly`, only those of the user's own files. */
export function diffs(report: Report, sharedOnly = false): string[] {
  const colours = { "+": green, "-": red, "@": cyan };
  return report.harnesses.flatMap(({ changes }) => changes)
    .filter(({ shared }) => shared || !sharedOnly)
    .flatMap(({ path, action, shared, diff = "" }) => {
      const name = shortPath(path, report);
      const heading = [
        bold(`--- ${action === "create" ? "/dev/null" : name}`),
        bold(`+++ ${action === "remove" ? "/dev/null" : name}`),
      ];
      // Hundreds of whole prompts would bury the lines that touch the user's own files.
      if (!shared && action !== "edit") {
        const lines = count(diff.split("\n").length - 1, "line");
        return dim(`${action === "create" ? "new" : "removed"} file ${name} (${lines})`);
      }
      return [
        ...heading,
        ...diff.split("\n").map((line) => colours[line[0] as "+"]?.(line) ?? line),
      ];
    });
}

/** A report for a person. */
export function installReportText(report: Report): string {
  const { verb, dryRun, executable, backups, harnesses } = report;
  if (harnesses.length === 0 && !executable) return "Nothing was changed";
  const short = (path: string) => shortPath(path, report);
  const changed = harnesses.some(({ changes }) => changes.length > 0);
  const closing = dryRun
    ? "This was a dry run: nothing was written"
    : verb === "uninstall"
    ? "Your projects' runs and memories, your config and your secrets were kept"
    : changed && "Next: restart your harness and run /chadi-init in a project";
  const program = executable && !(dryRun && executable.action === "unchanged") &&
    `${executable.action === "removed" ? dryRun ? "To remove" : "Removed" : "Program"}: ${
      short(executable.path)
    }`;
  const footer = [program, backups && `Backups: ${short(backups)}`, ...report.notes, closing];
  return paragraphs(
    dryRun ? diffs(report) : [],
    changesOverview(report),
    footer.flatMap((line) => line ? fitToTerminal(line) : []),
  );
}

/** Joins groups of lines with blank lines, skipping empty groups. */
export function paragraphs(...groups: string[][]): string {
  return groups.filter((lines) => lines.length > 0).map((lines) => lines.join("\n")).join("\n\n");
}
