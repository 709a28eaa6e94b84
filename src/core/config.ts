import { join } from "node:path";
import * as z from "zod";
import { gateSettings } from "../checks/gate/settings.ts";
import { checksSettings } from "../checks/settings.ts";
import { indexSettings } from "../code/settings.ts";
import { crewSettings } from "../crew/settings.ts";
import { embeddingsSettings } from "../embeddings/settings.ts";
import { readProjectText, readTextIfPresent } from "../lib/files.ts";
import { isRecord } from "../lib/json.ts";
import { parseUnambiguous } from "../lib/jsonc.ts";
import { decodeText } from "../lib/text/decode.ts";
import { memorySettings } from "../memory/settings.ts";
import { modelsSettings } from "../models/settings.ts";
import { approvalSettings, runsSettings } from "../runs/settings.ts";
import { secretsSettings } from "../secrets/settings.ts";
import { teamSettings } from "../team/settings.ts";
import { Refusal } from "./errors.ts";
import { userFolder } from "./project/home.ts";

/** Every setting, with its default and its meaning. */
export const CONFIG = z.strictObject({
  $schema: z.string().optional(),
  checks: checksSettings,
  approval: approvalSettings,
  runs: runsSettings,
  index: indexSettings,
  memory: memorySettings,
  crew: crewSettings,
  secrets: secretsSettings,
  models: modelsSettings,
  embeddings: embeddingsSettings,
  team: teamSettings,
  gate: gateSettings,
});

/** The settings in force. */
export type Config = z.infer<typeof CONFIG>;

/** Where a project keeps its config, from its root. */
export const PROJECT_CONFIG = ".graphyloop/config.json";

/** A repository is a stranger's text: it may not widen workers' rights or say where keys go. */
export const PERSONAL_SETTINGS = [
  "models",
  "embeddings",
  "team.trustedKeys",
  ...["bypassPermissions", "allowCommands", "passEnv", "maxCostUsd", "maxTokens"].map((name) =>
    `crew.${name}`
  ),
];

type Layer = Record<string, unknown>;

/** Where the user keeps their own config. */
export function userConfigPath(): string {
  return join(userFolder(), "config.json");
}

/** Reads the user's config, overridden by that of the project at `root`, if one is given. */
export function loadConfig(root?: string): Config {
  const userPath = userConfigPath();
  const user = parseLayer(readTextIfPresent(userPath), userPath);
  if (root === undefined) return CONFIG.parse(user);
  const projectPath = join(root, PROJECT_CONFIG);
  const project = parseLayer(readProjectText(root, PROJECT_CONFIG, decodeText), projectPath);
  const personal = PERSONAL_SETTINGS.find((path) => valueAt(project, path));
  if (personal) {
    throw new Refusal(
      "denied",
      `Cannot use "${projectPath}": only your own config may set "${personal}". Move it to "${userPath}"`,
    );
  }
  const merged = overlay(user, project);
  // The user's checks are a fallback as a set: mixing two projects' commands helps nobody.
  merged.checks = project.checks ?? user.checks;
  if (user.approval === "always") merged.approval = "always";
  if (valueAt(user, "memory.recordWork") === false) {
    merged.memory = { ...merged.memory as Layer, recordWork: false };
  }
  return CONFIG.parse(merged);
}

/** The settings that one file gives, checked. */
export function parseLayer(text: string | undefined, path: string): Layer {
  const layer = text === undefined ? undefined : parseUnambiguous(text, path);
  if (layer === undefined) return {};
  const issue = CONFIG.safeParse(layer).error?.issues[0];
  if (!issue) return layer as Layer;
  const place = issue.path.length > 0 ? ` at "${issue.path.join(".")}"` : "";
  throw new Refusal("invalid", `Cannot use "${path}"${place}: ${issue.message}`);
}

function valueAt(layer: Layer, path: string): unknown {
  return path.split(".").reduce<unknown>((at, key) => isRecord(at) ? at[key] : undefined, layer);
}

function overlay(base: Layer, top: Layer): Layer {
  const merged = { ...base };
  for (const [key, value] of Object.entries(top)) {
    const below = merged[key];
    merged[key] = isRecord(below) && isRecord(value) ? overlay(below, value) : value;
  }
  return merged;
}
