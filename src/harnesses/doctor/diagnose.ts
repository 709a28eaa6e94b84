import { VERSION } from "../../../embedded.ts";
import { messageOf } from "../../core/errors.ts";
import { count } from "../../lib/text/phrases.ts";
import type { ModelHealth } from "../../models/mod.ts";
import { detect, installationsOf } from "../install/choose.ts";
import { Document } from "../install/edit/document.ts";
import { type Key, same, valueAt } from "../install/edit/editor.ts";
import { pathAdvice } from "../install/executable.ts";
import { Installer, type InstallOutcome, type InstallScope } from "../install/installer.ts";
import type { Manifest, Part } from "../install/manifest.ts";
import { Draft } from "../install/plan/draft.ts";
import { findPart } from "../install/plan/parts.ts";
import { type InstallTarget, layoutAt } from "../install/plan/pieces.ts";
import { probeHook, probeServer } from "./probe.ts";
import type { Harness, TrustStep } from "../profile/harness.ts";
import { loadSquad } from "../squad/prompts.ts";

/** One harness's health. `null` means that the question does not arise or cannot be answered. */
export interface HarnessHealth {
  id: string;
  name: string;
  /** Its files and settings are as this version writes them, apart from the user's edits. */
  written: boolean;
  /** The registered server completed a handshake, and the registered hook ran. */
  connected: boolean | null;
  /** The user has given the approval that the harness asks for. */
  trusted: boolean | null;
  problems: { problem: string; repair: string }[];
}

/** The health of an install. */
export interface Diagnosis {
  ok: boolean;
  version: string;
  executable?: string;
  harnesses: HarnessHealth[];
  /** Harnesses that are on this machine but not wired. */
  notWired: string[];
  notes: string[];
  /** Present if the model endpoints were asked. */
  models?: ModelHealth[];
}

/** One of our parts, as the user's file has it now. */
interface Registered {
  part: Part;
  path: string;
  at: Key;
  value: unknown;
}

/** Examines the installations of these harnesses, or all. It writes nothing. */
export async function diagnose(scope: InstallScope, harnesses: Harness[]): Promise<Diagnosis> {
  using installer = new Installer({ ...scope, dryRun: true });
  const { manifest } = installer;
  const squad = loadSquad();
  const probes = new Map<string, Promise<string | undefined>>();
  const health = await Promise.all(
    installationsOf(manifest, harnesses).map(([owner, found]) => {
      const outcome = installer.wire(owner, found, squad);
      const parts = outcome.error ? [] : registered(manifest, owner, scope);
      return examine(installer.siteOf(found), outcome, parts, probes);
    }),
  );
  const notWired = (harnesses.length > 0 ? harnesses : detect(scope.machine))
    .map(({ id }) => id).filter((id) => !health.some((wired) => wired.id === id));
  const works = health.every(({ written, connected }) => written && connected !== false);
  return {
    ok: works && health.length > 0 && (harnesses.length === 0 || notWired.length === 0),
    version: VERSION,
    executable: manifest.executable?.path,
    harnesses: health,
    notWired,
    notes: manifest.executable ? pathAdvice(manifest.executable) : [],
  };
}

function registered(
  manifest: Manifest,
  owner: string,
  { machine, project }: InstallScope,
): Registered[] {
  const draft = new Draft(project ?? machine.home, project !== undefined);
  return Object.entries(manifest.shared).flatMap(([name, { format, parts }]) => {
    const own = parts.filter(({ owners }) => owners.includes(owner));
    if (own.length === 0) return [];
    const document = new Document(draft.real(name), format, draft.read(name));
    return own.flatMap((part) => {
      const at = findPart(document, part);
      return at ? { part, path: document.path, at, value: document.get(at) } : [];
    });
  });
}

async function examine(
  site: InstallTarget,
  { id, name, changes, error }: InstallOutcome,
  parts: Registered[],
  probes: Map<string, Promise<string | undefined>>,
): Promise<HarnessHealth> {
  const written = !error && changes.length === 0;
  const health: HarnessHealth = { id, name, written, connected: null, trusted: null, problems: [] };
  const command = `graphyloop update${site.project ? " --project ." : ""}`;
  const complain = (problem: string, repair: string) => health.problems.push({ problem, repair });
  if (error) complain(error, `Correct that, then run "${command}"`);
  else if (!written) {
    const files = count(changes.length, "file is", "files are");
    complain(`${files} missing or out of date, such as "${changes[0]!.path}"`, `Run "${command}"`);
  }

  const reinstall = site.project
    ? `Run "graphyloop install", and put "graphyloop" on your PATH`
    : `Run "${command}", with --force if you changed that command yourself`;
  const server = parts.find(({ part }) => part.group === "server");
  const start = server && startOf(server.value);
  if (start && site.project && !same(start, { words: [site.bin, "mcp"], variables: {} })) {
    complain("The repository registers a command of its own, which was not run", "Read it first");
  } else if (start) {
    const probe = () => probeServer(start.words, start.variables);
    const fault = await probes.getOrInsertComputed(JSON.stringify(start), probe);
    health.connected = !fault;
    if (fault) complain(`Cannot connect to "${start.words.join(" ")}": ${fault}`, reinstall);
    if (start.disabled) {
      health.connected = false;
      complain(`The server is disabled in "${server.path}"`, "Enable it there");
    }
  }
  const hooks = parts.filter(({ part }) => part.group === "hooks" && part.kind === "item");
  if (hooks[0] && !site.project) {
    const { value, part } = hooks[0];
    const handlers = (valueAt(value, ["hooks"]) ?? [value]) as { command: string }[];
    const handler = handlers.find((one) => JSON.stringify(one).includes(part.identity!))!;
    const fault = await probeHook(handler);
    if (fault) {
      health.connected = false;
      complain(`Cannot run the hook "${handler.command}": ${fault}`, reinstall);
    }
  }
  const trust = site.project && site.harness.projectTrust || site.harness.trust;
  if (!trust) return health;
  try {
    health.trusted = isTrusted(site, trust, hooks);
    if (!health.trusted) complain(trust.problem, trust.repair);
  } catch (error) {
    complain(messageOf(error), "Correct that file");
  }
  return health;
}

/** The command line of a server's entry, in whichever shape and at whichever depth it is. */
function startOf(
  entry: unknown,
): { words: string[]; variables: Record<string, string>; disabled?: true } | undefined {
  if (typeof entry !== "object" || !entry) return undefined;
  const { command, args = [], env, environment, ...rest } = entry as Record<string, unknown>;
  if (!command) return Object.values(entry).map(startOf).find(Boolean);
  return {
    words: [command, args].flat().map(String),
    variables: (env ?? environment ?? {}) as Record<string, string>,
    ...(rest.enabled === false || rest.disabled === true) && { disabled: true },
  };
}

function isTrusted(
  { harness, machine, project }: InstallTarget,
  { files, format = "jsonc", granted }: TrustStep,
  hooks: Registered[],
): boolean {
  const { locate, layout } = layoutAt({ harness, machine });
  const path = locate(files[0]!);
  const config = new Document(path, format, new Draft(machine.home, false).read(path)).get([]);
  const places = hooks.map(({ at: [, event, position] }) => (
    { file: locate(layout.hooks!.files[0]!), event: String(event), position: Number(position) }
  ));
  return granted(config, { project: project ?? Deno.cwd(), hooks: places });
}
