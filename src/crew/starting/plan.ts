import * as z from "zod";
import { projectChecks } from "../../checks/mod.ts";
import { messageOf, Refusal } from "../../core/errors.ts";
import type { Project } from "../../core/project/project.ts";
import { normalisePattern } from "../../lib/globs.ts";
import { clip, count, oneLine, quoteList } from "../../lib/text/phrases.ts";
import { spending } from "../../pages/mod.ts";
import { assignWaves, type TaskSpec } from "../../runs/engine/mod.ts";
import { taskInput, toSpec } from "../../runs/mod.ts";
import { consult } from "../workers/consult.ts";
import { type RoleList, roleNamed, writes } from "../workers/roles.ts";
import type { CrewSettings } from "../workers/staffing.ts";
import { roleListFault, splitPrompt, tasksIn } from "./split.ts";

const MAX_PLANNED = 60;

/** A goal, and who is to work on it. */
export interface SplitRequest {
  goal: string;
  roleList: RoleList;
  /** Whether the user asked for exactly one worker, who then needs no plan. */
  alone: boolean;
  settings: CrewSettings;
  signal: AbortSignal;
  say(text: string): void;
}

/** Splits a goal with one model call. A plan that cannot run is refused, never patched. */
export async function planTasks(project: Project, request: SplitRequest): Promise<TaskSpec[]> {
  const { goal, roleList, settings, signal, say } = request;
  const whole = { id: "task", description: goal, agent: roleList.roles?.[0] };
  if (request.alone) return await validate(project, [whole], roleList);
  say("Splitting the goal");
  try {
    const prompt = await splitPrompt(project, goal, roleList);
    const { answer, by, usage } = await consult(project, {
      tier: "smart",
      prompt,
      settings,
      signal,
    });
    const raw = tasksIn(answer);
    if (!raw) throw new Error(`${by} answered with no plan: "${clip(oneLine(answer), 300)}"`);
    const tasks = await validate(project, raw, roleList);
    const planned = `${by} planned ${count(tasks.length, "task")}`;
    say([planned, spending(usage ?? {})].filter(Boolean).join(": "));
    return tasks;
  } catch (error) {
    throw new Refusal(
      "unavailable",
      `Cannot split the goal, so no worker started: ${messageOf(error)}`,
    );
  }
}

async function validate(project: Project, raw: unknown, roleList: RoleList): Promise<TaskSpec[]> {
  const parsed = z.array(taskInput).min(1).max(MAX_PLANNED).safeParse(raw);
  if (!parsed.success) throw new Error(oneLine(z.prettifyError(parsed.error)));
  const known = Object.keys(await projectChecks(project));
  const tasks = parsed.data.map((task) => {
    const spec = toSpec(task);
    const role = roleNamed(spec.agent);
    const owns = writes(role) ? spec.owns.map((path) => normalisePattern(project.root, path)) : [];
    return { ...spec, agent: role.name, owns, checks: writes(role) ? task.checks ?? known : [] };
  });
  assignWaves(tasks);
  const unknown = tasks.flatMap(({ checks }) => checks).filter((name) => !known.includes(name));
  const fault = unknown.length > 0
    ? `unknown check ${quoteList(unknown)}`
    : roleListFault(tasks, roleList);
  if (fault) throw new Error(fault);
  return tasks;
}
