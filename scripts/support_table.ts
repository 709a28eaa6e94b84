import type { Harness, HarnessLayout } from "../src/harnesses/profile/harness.ts";
import { HARNESSES, LAUNCHES } from "../src/harnesses/list.ts";

function table(header: string[], rows: string[][]): string {
  const lines = [header, header.map(() => "---"), ...rows];
  return lines.map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}

function features(
  { server, rules, agents, commands, skills, noLibrary, hooks, plugin }: HarnessLayout,
) {
  const otherwise = skills && !agents && !noLibrary ? "in one skill" : "no";
  return [
    server ? "yes" : "no",
    rules ? "yes" : "no",
    agents ? "yes" : otherwise,
    commands?.format === "skill" ? "as skills" : commands ? "yes" : otherwise,
    skills ? "yes" : "no",
    hooks ? "yes" : plugin ? "as a plugin" : "no",
  ];
}

function places({ name, folder, user, project }: Harness): string[] {
  const code = (path?: string) => path ? `\`${path}\`` : "none";
  const server = (layout: HarnessLayout) => code(layout.server?.files.at(-1));
  return [name, code(folder), server(user), server(project)];
}

/** The generated part of docs/harnesses.md. */
export function supportTables(): string {
  return [
    "## What each harness gets",
    table(
      ["Harness", "`--harness`", "Tools", "Rules", "Agents", "Commands", "Skills", "Hooks", "Crew"],
      HARNESSES.map((
        { name, id, user },
      ) => [name, `\`${id}\``, ...features(user), id in LAUNCHES ? "yes" : "no"]),
    ),
    "## What was run",
    table(
      ["Harness", "Seen with the real client, on Linux", "Paths and formats from"],
      HARNESSES.map(({ name, tested, source }) => [name, tested ?? "Not run", source]),
    ),
    "## Where the files go",
    table(
      ["Harness", "Settings folder", "Server entry", "Server entry with `--project`"],
      HARNESSES.map(places),
    ),
  ].join("\n\n");
}
