import type * as z from "zod";
import { coreOf } from "../core/input.ts";
import type { Operation } from "../core/operation.ts";
import { terminalSize } from "../lib/terminal/layout.ts";
import { wrapLines } from "../lib/terminal/wrap.ts";
import { flagsOf } from "./arguments.ts";

const WIDEST = 100;

/** A term and what it means. */
export type HelpRow = [term: string, meaning: string];

/** What the first words stand for that are not commands themselves. */
const FAMILIES: Record<string, string> = {
  plugin: "Plugin packages",
  scope: "A run's requirements",
  run: "Follow and manage runs",
  memory: "What agents remember",
  skills: "Lessons and how they fare",
  secrets: "The vault and env files",
  team: "Shared memory",
  audit: "The trail of approvals and evidence",
};

/** How a command is typed. */
export function usageOf({ command, positionals = [], input }: Operation): string {
  const words = positionals.map((field) => {
    const schema: z.ZodType = input.shape[field];
    const name = placeholder(field) + (coreOf(schema).def.type === "array" ? "..." : "");
    return schema.safeParse(undefined).success ? `[${name}]` : name;
  });
  return [command, ...words].join(" ");
}

/** A command's own arguments and flags, explained. */
export function optionRows(operation: Operation): HelpRow[] {
  const positionals = (operation.positionals ?? [])
    .map((field): HelpRow => [placeholder(field), meaningOf(operation, field)])
    .filter(([, meaning]) => meaning);
  const flags = flagsOf({ ...operation, needsProject: false }).map((flag): HelpRow => [
    `--${flag.name}${flag.kind === "switch" ? "" : ` ${placeholder(flag.field)}`}`,
    meaningOf(operation, flag.field) + (flag.kind === "list" ? " (repeatable)" : ""),
  ]);
  return [...positionals, ...flags];
}

/** What a field is for, with its choices and default. */
export function meaningOf({ input, help }: Operation, field: string): string {
  const schema: z.ZodType = input.shape[field];
  const core = coreOf(schema);
  const item = core.def.type === "array" ? coreOf((core as z.ZodArray<z.ZodType>).element) : core;
  const choices = item.def.type === "enum" ? (item as z.ZodEnum).options.join(", ") : undefined;
  const fallback = schema.safeParse(undefined).data;
  const showsDefault = typeof fallback === "number" || (typeof fallback === "string" && fallback);
  const meaning = [help?.[field] ?? schema.description ?? core.description, choices];
  return `${meaning.filter(Boolean).join(": ")}${showsDefault ? ` (default ${fallback})` : ""}`
    .trim();
}

/** The `--help` of one command. `related` are the commands below it. */
export function commandHelp(operation: Operation, related: Operation[] = []): string {
  const common: HelpRow[] = [["--json", "Print the result as JSON"], ["-h, --help", "Show this"]];
  if (operation.needsProject) common.unshift(["--project PATH", "Work on another project"]);
  return [
    `Usage: graphyloop ${usageOf(operation)} [flags]`,
    wrap(operation.summary),
    operation.details && wrap(operation.details),
    table([...optionRows(operation), ...common]),
    related.length > 0 && commandList(related),
  ].filter(Boolean).join("\n\n");
}

/** Commands with their summaries. */
export function commandList(operations: Operation[]): string {
  return table(operations.map(({ command, summary }) => [command!, firstSentence(summary)]));
}

/** The top-level `--help`. Commands that share a first word share a line. */
export function overview(sections: Map<string, Operation[]>): string {
  const blocks = [...sections].map(([heading, operations]) => {
    const families = Map.groupBy(operations, ({ command }) => command!.split(" ")[0]!);
    const rows = [...families].map(([word, members]): HelpRow => {
      const own = members.find(({ command }) => command === word);
      const below = members.filter((member) => member !== own)
        .map(({ command }) => command!.slice(word.length + 1)).join(", ");
      return [
        word,
        [own ? firstSentence(own.summary) : FAMILIES[word], below].filter(Boolean).join(": "),
      ];
    });
    return `${heading}\n${table(rows, 11)}`;
  });
  return [
    "Usage: graphyloop [COMMAND] [flags]",
    wrap("Without a command, shows this project's state and the next step."),
    ...blocks,
    wrap("Every command has --help and --json. -v prints the version."),
  ].join("\n\n");
}

function placeholder(field: string): string {
  return field.replace(/[A-Z]/g, "_$&").toUpperCase();
}

function firstSentence(summary: string): string {
  return summary.split(/\. |\.$/)[0]!;
}

function table(rows: HelpRow[], least = 0): string {
  const width = Math.min(24, Math.max(least, ...rows.map(([term]) => term.length)));
  return rows.map(([term, meaning]) => {
    const gap = term.length > width ? `\n${" ".repeat(width + 4)}` : "  ";
    return `  ${term.padEnd(width)}${gap}${wrap(meaning, width + 4)}`.trimEnd();
  }).join("\n");
}

function wrap(text: string, indent = 0): string {
  const { columns = WIDEST } = terminalSize();
  const room = Math.max(20, Math.min(columns, WIDEST) - indent - 1);
  return wrapLines(text, room).replaceAll("\n", `\n${" ".repeat(indent)}`);
}
