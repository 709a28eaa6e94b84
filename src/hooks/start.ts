import { keepConversationBase } from "../checks/mod.ts";
import type { BareProject } from "../core/project/project.ts";
import { keepUpWithTeam } from "../team/mod.ts";
import type { HookEvent } from "./events/event.ts";

/** Readies a project for a conversation that begins, and returns what its agent is told. */
export async function start(project: BareProject, { conversation, dialect }: HookEvent) {
  const { briefing, deferBriefing } = project.engine.hooks;
  const [context] = await Promise.all([
    keepUpWithTeam(project)
      .then(async () => await (dialect.briefsAtPrompt ? deferBriefing : briefing)(conversation)),
    keepConversationBase(project, conversation),
  ]);
  return { context: context ?? undefined };
}
