import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import * as z from "zod";
import { ensureStateDir } from "../../core/engine/state_files.ts";
import { type Operation, operation } from "../../core/operation.ts";
import { projectPath, statIfPresent } from "../../lib/files.ts";
import { bold, cyan, dim, yellow } from "../../lib/terminal/colours.ts";
import { alignColumns } from "../../lib/terminal/layout.ts";
import { count, grouped, listed } from "../../lib/text/phrases.ts";
import { writeMapPage } from "../../pages/mod.ts";
import type { Impact, ImpactItem } from "../engine/impact/impact.ts";
import { changesTo } from "../listing/committed_text.ts";
import { requestFor } from "../index_request.ts";

const CYCLES_SHOWN = 3;
const LINES_SHOWN = 6;
const WIDEST_COLUMN = 48;

const impact = operation({
  tool: "code_impact",
  command: "impact",
  summary:
    "List what depends on files or symbols, and the tests to run. Default: uncommitted changes",
  details: `Examples:
  graphyloop impact
  graphyloop impact src/upload.ts src/retry/
  graphyloop impact Uploader.retry src/upload.ts:40`,
  input: z.object({
    targets: z.array(z.string().max(4096)).max(1000).default([]),
    limit: z.int().min(1).max(100_000).default(20),
    depth: z.int().min(1).optional(),
  }),
  positionals: ["targets"],
  cliOnly: ["depth"],
  help: {
    targets: "Files, folders, symbols, Type.method, path:symbol or path:line",
    limit: "The most files, and the most tests, to list",
    depth: "The most steps to follow from a target",
  },
  effect: "read",
  run: async ({ targets, limit, depth }, call) => {
    const { project } = call;

    const given = targets.map((it) => call.surface === "cli" ? fromHere(project.root, it) : it);
    const [request, changed] = await Promise.all([
      requestFor(call),
      changesTo(project, given),
    ]);
    return await project.engine.impact.impact(request, { targets: given, changed, limit, depth });
  },
  text: impactText,
});

/** A shell completes paths from the working directory, which may be below the root. */
function fromHere(root: string, target: string): string {
  const [, path = "", within = ""] = /^(.+?)((?:[:#][^\\/]*)?)$/s.exec(target) ?? [];
  const isPath = /[./\\]/.test(path) && statIfPresent(path);
  const local = isPath ? projectPath(root, Deno.realPathSync(path)) : undefined;
  return local === undefined ? target : (local || ".") + within;
}

function impactText(answer: Impact): string {
  const { targets, changed = [], files, tests, callees, omitted = {}, coverage } = answer;
  const section = (title: string, lines: string[], more = 0) =>
    lines.length === 0 ? [] : [
      `${bold(title)} ${dim(`(${grouped(lines.length + more)})`)}`,
      ...lines.map((line) => `  ${line}`),
      ...more > 0 ? [dim(`  and ${grouped(more)} more; --limit lists more`)] : [],
      "",
    ];
  return [
    ...section("Targets", targets, omitted.targets),
    ...section("Changed", changed, omitted.changed),
    ...section("Affected files, nearest first", table(files), omitted.files),
    ...section("Tests to run", tests, omitted.tests),
    ...section("Relies on", table(callees), omitted.callees),
    ...section("Memories", answer.memories ?? []),
    ...[...unlistedText(answer), ...coverage].map((note) =>
      files.length > 0 ? dim(`${note}.`) : `${note}.`
    ),
  ].join("\n");
}

function unlistedText({ unlisted: { mentions, namesakes, generated } = {} }: Impact): string[] {
  const parts = [
    mentions && `${count(mentions, "line")} of comments and prose`,
    namesakes && `${count(namesakes, "line")} where the name means something else`,
    generated && `${count(generated, "line")} in bundles`,
  ].filter(Boolean);
  return parts.length > 0 ? [`Not listed: ${parts.join("; ")}`] : [];
}

function linesText({ lines = [], possibleLines = [] }: ImpactItem): string {
  if (lines.length + possibleLines.length < 2) return "";
  const some = (label: string, all: number[]) =>
    all.length > 0 ? `; ${label} ${listed(all.map(String), LINES_SHOWN)}` : "";
  return some("at", lines) + some("possibly at", possibleLines);
}

function table(items: ImpactItem[]): string[] {
  const rows = items.map((item) => [
    `${dim(String(item.depth))} ${item.symbol ? `${item.path}:${item.symbol}` : item.path}`,
    dim(item.reason + linesText(item)) + (item.guessed ? yellow(" guessed") : ""),
  ]);
  return alignColumns(rows, "1 ".length + WIDEST_COLUMN);
}

const map = operation({
  command: "map",
  summary: "Draw the architecture as one offline HTML page",
  details:
    "The page shows folders in layers, their dependencies and cycles, with search and drill-down.",
  input: z.object({ output: z.string().min(1).optional() }),
  help: { output: "Where to write the page (default: map.html in the state folder)" },
  effect: "write",
  run: async ({ output }, call) => {
    const { project } = call;
    const data = await project.engine.impact.map(await requestFor(call));
    const path = output ? resolve(output) : join(project.stateDir, "map.html");
    if (!output) ensureStateDir(project);
    writeMapPage(path, data);
    const pathOf = (id: number) => data.files[id]!.path;
    return {
      path,
      files: data.files.length,
      dependencies: data.files.reduce((sum, { uses }) => sum + uses.length, 0),
      cycles: data.cycles.map(({ files, loop }) => ({
        files: files.length,
        loop: loop.map(pathOf),
      })),
    };
  },
  text: ({ path, files, dependencies, cycles }) =>
    [
      `${bold(`Mapped ${count(files, "source file")}`)}: ${
        count(dependencies, "dependency", "dependencies")
      }, ${count(cycles.length, "cycle")}`,
      ...cycles.slice(0, CYCLES_SHOWN).map(({ files, loop }) =>
        `  ${[...loop, loop[0]].join(" → ")}${
          files > loop.length ? dim(` (${files} files in all)`) : ""
        }`
      ),
      `Open ${cyan(pathToFileURL(path).href)}`,
    ].join("\n"),
});

export const operations: Operation[] = [impact, map];
