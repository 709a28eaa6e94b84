import { projectChecks } from "../../checks/mod.ts";
import type { Project } from "../../core/project/project.ts";
import { git } from "../../lib/git.ts";
import { tryJson } from "../../lib/json.ts";
import { nulSeparated } from "../../lib/text/nul_separated.ts";
import { count } from "../../lib/text/phrases.ts";
import type { TaskSpec } from "../../runs/engine/mod.ts";
import { proposePlan } from "../../runs/mod.ts";
import { allRoles, type RoleList, writes } from "../workers/roles.ts";

const LISTED_FILES = 300;

/** The question that splits a goal into tasks. */
export async function splitPrompt(project: Project, goal: string, { workers, roles }: RoleList) {
  const offered = allRoles().filter(({ name, primary }) => roles ? roles.includes(name) : !primary);
  const checks = Object.entries(await projectChecks(project));
  const size = roles
    ? `Make exactly one task for each of these agents: ${roles.join(", ")}.`
    : `${count(workers, "worker")} will run at a time. Use no more tasks than the goal needs, ` +
      "as each costs a fresh start; a small goal is one task.";
  return `Split a goal into tasks for unattended workers. Plan only: change nothing.

The goal, as a JSON string: ${JSON.stringify(goal)}

${size}
A worker sees only its own description, so each must stand alone, with the names and signatures that tasks share.
A task that writes lists in "owns" every file, folder or glob that it may change, its tests included. Anything else it changes is rejected. Tasks whose "owns" overlap run in turn.
A task starts from the merged work of those in its "dependsOn". A review depends on what it reviews.
"checks" must pass as soon as the task is merged. Leave the field out to require all of them.
Set "sensitive": true on a task that touches authentication, payments, secrets or production data; a person then approves the plan.

Agents:
${
    offered.map((role) =>
      `- ${role.name} (${writes(role) ? "writes" : "reads"}): ${role.description}`
    ).join("\n")
  }

Checks:
${checks.map(([name, { command }]) => `- ${name}: ${command}`).join("\n") || "none"}

Files:
${outline(nulSeparated(await git(project.root, ["ls-files", "-z"])))}

What the search, the code graph and git's history suggest, to correct as you see fit:
${await suggestion(project, goal, workers)}

Reply with this JSON and nothing else:
{"tasks": [{"id": "short-name", "agent": "", "description": "", "acceptance": "", "owns": [], "dependsOn": []}]}
`;
}

/** The planner's tasks that write, with their files and checks. */
async function suggestion(project: Project, goal: string, workers: number): Promise<string> {
  const { tasks } = await proposePlan(project, { goal, maxParallel: workers });
  const writing = tasks.filter(({ owns }) => owns.length > 0);
  return JSON.stringify(
    writing.map(({ id, dependsOn, owns, checks }) => ({ id, dependsOn, owns, checks })),
  );
}

/** The files, or if there are too many, the folders down to the greatest depth that fits. */
function outline(files: string[]): string {
  let names = files;
  for (let depth = 4; depth > 0 && names.length > LISTED_FILES; depth--) {
    const folderOf = (file: string) => file.split("/").slice(0, -1).slice(0, depth).join("/");
    names = [...new Set(files.map((file) => folderOf(file) ? `${folderOf(file)}/` : file))];
  }
  return JSON.stringify(names.slice(0, LISTED_FILES));
}

/** The list of tasks in a model's answer, whatever words or fences surround it. */
export function tasksIn(answer: string): unknown {
  const fenced = [...answer.matchAll(/^```\w*\n(.*?)^```/gms)].map(([, body]) => body!);
  const between = (from: number, close: string) =>
    answer.slice(from, answer.lastIndexOf(close) + 1);
  const candidates = [
    ...fenced.reverse(),
    between(answer.search(/\{\s*"tasks"/), "}"),
    between(answer.search(/\[\s*\{/), "]"),
  ];
  return candidates.map((candidate) => tryJson(candidate))
    .map((value) => Array.isArray(value) ? value : Object(value).tasks).find(Boolean);
}

/** How a plan departs from the roles that were asked for, if it does. */
export function roleListFault(tasks: TaskSpec[], { roles }: RoleList): string | undefined {
  const asked = roles?.toSorted().join(", ");
  const planned = tasks.map(({ agent }) => agent).sort().join(", ");
  return asked && asked !== planned ? `it has tasks for ${planned}, not for ${asked}` : undefined;
}
