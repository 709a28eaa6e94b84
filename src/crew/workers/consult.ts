import { Refusal } from "../../core/errors.ts";
import type { Project } from "../../core/project/project.ts";
import { complete, directModelConfigured } from "../../models/mod.ts";
import { AGENT_OF_TYPE, type Usage } from "../../runs/engine/mod.ts";
import { BRIEF_HEADING } from "./prompt.ts";
import { roleNamed } from "./roles.ts";
import { type CrewSettings, harnessFor, workerEnvironment } from "./staffing.ts";
import { runWorker } from "./worker.ts";

/** One question for a model that can change nothing. */
interface Consultation {
  tier: "smart" | "economy";
  prompt: string;
  settings: CrewSettings;
  signal: AbortSignal;
}

/** Asks the user's direct model if there is one, and else a read-only worker in the project. */
export async function consult(
  project: Project,
  { tier, prompt, settings, signal }: Consultation,
): Promise<{ answer: string; by: string; usage?: Usage }> {
  if (directModelConfigured(project)) {
    const { text, model } = await complete(project, { tier, prompt, signal });
    return { answer: text, by: model };
  }
  const harness = harnessFor(settings, roleNamed(AGENT_OF_TYPE.architect));
  const { answer, usage, fault } = await runWorker({
    ...{ harness, settings, signal, cwd: project.root, rights: "read", commands: [], log() {} },
    prompt: project.redact(`${BRIEF_HEADING}\n\n${prompt}`),
    env: workerEnvironment(project, settings).env,
    budgetUsd: settings.maxCostUsd,
  });
  if (fault) throw new Refusal("unavailable", fault);
  return { answer, usage, by: harness };
}
