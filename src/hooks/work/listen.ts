import { join } from "node:path";
import { userFolder } from "../../core/project/home.ts";
import type { Location } from "../../core/project/location.ts";
import { loadScan } from "../../journal/mod.ts";
import { readProjectText, readTextIfPresent } from "../../lib/files.ts";
import { decodeLossily } from "../../lib/text/decode.ts";
import { hideLikelySecrets } from "../../lib/text/likely_secrets.ts";
import { excerpt, unstyled } from "../../lib/text/phrases.ts";
import { tellingLines } from "../../lib/text/telling_lines.ts";
import { readCommand } from "../events/commands.ts";
import type { HookEvent } from "../events/event.ts";
import { intentOf, withoutContext } from "../events/intent.ts";
import { surroundingsOf } from "./surroundings.ts";
import { addToTalk, dropTalk, type Ran, readTalk } from "./talk.ts";
import { verdictOf } from "./verdict.ts";

/** How much is redacted. Far less is kept, so no cut falls inside a secret that is. */
const READ_CHARACTERS = 50_000;
const PROMPT_CHARACTERS = 300;
const GIST_CHARACTERS = 160;
const COMMAND_CHARACTERS = 80;

/** Whether the user lets ordinary work be recorded. */
export async function recordsWork({ root }: Location): Promise<boolean> {
  const configs = [
    readTextIfPresent(join(userFolder(), "config.json"), decodeLossily),
    readProjectText(root, ".graphyloop/config.json"),
  ];
  // The config's schema takes as long to load as a hook takes, so only who sets this waits for it.
  if (!configs.some((text) => text?.includes("recordWork"))) return true;
  return (await import("../../core/config.ts")).loadConfig(root).memory.recordWork;
}

/** Notes what the user asked for. Without a prompt, nothing else of a conversation is noted. */
export async function notePrompt(location: Location, { conversation, prompt }: HookEvent) {
  if (["approve", "worker", "machine"].includes(intentOf(prompt).kind)) return;
  if (!await recordsWork(location)) return dropTalk(location, conversation);
  const [redact, head] = await Promise.all([
    redactorOf(location),
    loadScan().then(({ headOf }) => headOf(location)),
  ]);
  const text = excerpt(redact(withoutContext(prompt).slice(0, READ_CHARACTERS)), PROMPT_CHARACTERS);
  await addToTalk(location, conversation, { kind: "asked", at: Date.now(), text, head });
}

/** Notes how things stand as a command that failed is run again. */
export async function noteRetry(location: Location, { conversation, command }: HookEvent) {
  const { key } = readCommand(command);
  const last = readTalk(location, conversation)
    .findLast((said): said is Ran => said.kind === "ran" && said.key === key);
  if (!last?.failure) return;
  const surroundings = await surroundingsOf(location);
  await addToTalk(location, conversation, { kind: "retried", at: Date.now(), key, surroundings });
}

/** Notes how a command ended. Only of one that failed is any text kept. */
export async function noteCommand(location: Location, event: HookEvent) {
  const { conversation } = event;
  const command = readCommand(event.command);
  if (!command.core || readTalk(location, conversation).length === 0) return;
  if (!await recordsWork(location)) return dropTalk(location, conversation);
  const verdict = event.goesOn ? undefined : verdictOf(event, command);
  await addToTalk(location, conversation, {
    kind: "ran",
    at: Date.now(),
    key: command.key,
    isTest: command.runsTests,
    passed: verdict === "passed",
    failure: verdict === "failed" ? await failureOf(location, event) : undefined,
  });
}

async function failureOf(location: Location, { command, output }: HookEvent) {
  const [redact, surroundings] = await Promise.all([
    redactorOf(location),
    surroundingsOf(location),
  ]);
  // Before it is taken apart, since a secret may hold what a shell takes for punctuation.
  const { core } = readCommand(redact(command));
  return {
    command: excerpt(core, COMMAND_CHARACTERS),
    gist: excerpt(tellingLines(redact(output).slice(-READ_CHARACTERS)), GIST_CHARACTERS),
    surroundings,
  };
}

async function redactorOf(location: Location) {
  const { redact } = (await import("../../core/project/bare_project.ts")).openBareProject(location);
  // A colour may start in the middle of a secret, as where a diff or a search marks part of it.
  return (text: string) => hideLikelySecrets(redact(unstyled(text)));
}
