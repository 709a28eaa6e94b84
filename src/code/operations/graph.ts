import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import * as z from "zod";
import { ensureStateDir } from "../../core/engine/state_files.ts";
import { Refusal } from "../../core/errors.ts";
import { type Operation, operation } from "../../core/operation.ts";
import type { Project } from "../../core/project/project.ts";
import { projectPath, statIfPresent } from "../../lib/files.ts";
import { bold, cyan, dim, yellow } from "../../lib/terminal/colours.ts";
import { alignColumns } from "../../lib/terminal/layout.ts";
import { count, grouped } from "../../lib/text/phrases.ts";
import { writeMapPage } from "../../pages/mod.ts";
import type { Impact, ImpactItem } from "../engine/impact/impact.ts";
import { requestFor } from "../index_request.ts";
import { uncommittedThroughout } from "../listing/uncommitted.ts";

const CYCLES_SHOWN = 3;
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
      targets.length > 0 ? [] : changedFiles(project),
    ]);
    return await project.engine.impact.impact(request, { targets: given, changed, limit, depth });
  },
  text: impactText,
});

async function changedFiles(project: Project): Promise<string[]> {
  if (!project.git) {
    throw new Refusal(
      "usage",
      `Cannot tell what changed in "${project.root}": it is not a git repository. Name the files or symbols`,
    );
  }
  return await uncommittedThroughout(project);
}

/** A shell completes paths from the working directory, which may be below the root. */
function fromHere(root: string, target: string): string {
  const [, path = "", within = ""] = /^(.+?)((?:[:#][^\\/]*)?)$/s.exec(target) ?? [];
  const isPath = /[./\\]/.test(path) && statIfPresent(path);
  const local = isPath ? projectPath(root, Deno.realPathSync(path)) : undefined;
  return local === undefined ? target : (local || ".") + within;
}

function impactText({ targets, files, tests, callees, omitted = {}, coverage }: Impact): string {
  const section = (title: string, lines: string[], more = 0) =>
    lines.length === 0 ? [] : [
      `${bold(title)} ${dim(`(${grouped(lines.length + more)})`)}`,
      ...lines.map((line) => `  ${line}`),
      ...more > 0 ? [dim(`  and ${grouped(more)} more; --limit lists more`)] : [],
      "",
    ];
  return [
    ...section("Targets", targets, omitted.targets),
    ...targets.length > 0 && files.length === 0 ? ["Nothing is known to depend on this.", ""] : [],
    ...section("Affected files, nearest first", table(files), omitted.files),
    ...section("Tests to run", tests, omitted.tests),
    ...section("Relies on", table(callees), omitted.callees),
    ...coverage.map((note) => dim(`${note}.`)),
  ].join("\n");
}

function table(items: ImpactItem[]): string[] {
  const rows = items.map(({ depth, path, symbol, reason, guessed }) => [
    `${dim(String(depth))} ${symbol ? `${path}:${symbol}` : path}`,
    dim(reason) + (guessed ? yellow(" guessed") : ""),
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
