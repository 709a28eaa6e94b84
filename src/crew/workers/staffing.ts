import { dirname, isAbsolute } from "node:path";
// @ts-types="@types/which"
import which from "which";
import type { Config } from "../../core/config.ts";
import { Refusal } from "../../core/errors.ts";
import type { Project } from "../../core/project/project.ts";
import { type Agent, LAUNCHES } from "../../harnesses/mod.ts";
import { GIT_REDIRECTIONS } from "../../lib/git.ts";
import { clip, count } from "../../lib/text/phrases.ts";
import { didYouMean } from "../../lib/text/suggest.ts";
import { secretKeyNames } from "../../secrets/mod.ts";
import { roleNamed } from "./roles.ts";

/** These would point a worker at the user's own tree, or at the conversation that started it. */
const NOT_INHERITED = Object.values(LAUNCHES).flatMap(({ notInherited = [] }) => notInherited)
  .concat("GRAPHYLOOP_PROJECT_ROOT", GIT_REDIRECTIONS);

/** Our own credentials, for which no worker has a use. */
const OUR_SECRETS = /^GRAPHYLOOP_(TEAM_.*|HTTP_TOKEN|BUNDLE_PASSPHRASE|SECRET_VALUE)$/;

/** The `crew` settings, with those of the command line over them. */
export type CrewSettings = Config["crew"];

/** Applies `--harness` values, each `HARNESS` or `ROLE=HARNESS`, and checks every name in use. */
export function withHarnesses(settings: CrewSettings, choices: string[]): CrewSettings {
  const pairs = choices.flatMap((choice) => choice.split(",")).map((choice) => choice.split("="));
  const plain = pairs.filter((pair) => pair.length === 1).flat();
  if (plain.length > 1) {
    const fault = `give one client, and others by role, such as "code-reviewer=${plain[1]}"`;
    throw new Refusal("usage", `Cannot use --harness: ${fault}`);
  }
  const harness = plain[0] ?? settings.harness;
  const byRole = [...Object.entries(settings.roles), ...pairs.filter((pair) => pair.length > 1)];
  return {
    ...settings,
    harness: harness === undefined ? undefined : workerHarness(harness),
    roles: Object.fromEntries(
      byRole.map(([role, id]) => [roleNamed(role!).name, workerHarness(id!)]),
    ),
    models: Object.fromEntries(
      Object.entries(settings.models).map(([id, model]) => [workerHarness(id), model]),
    ),
  };
}

function workerHarness(name: string): string {
  const [id, known] = [name.trim().toLowerCase(), Object.keys(LAUNCHES)];
  if (known.includes(id)) return id;
  const hint = didYouMean(id, known) || `: choose ${known.join(", ")}`;
  throw new Refusal("usage", `Cannot use "${clip(name, 60)}" as a worker${hint}`);
}

/** The harness that works in a role. It refuses one that is not installed. */
export function harnessFor(settings: CrewSettings, role: Agent): string {
  const named = settings.roles[role.name] ?? settings.harness;
  const candidates = named ? [named] : Object.keys(LAUNCHES);
  const found = candidates.find((id) => programPath(LAUNCHES[id]!.program));
  if (found) return found;
  const fault = named ? `"${named}" is not` : `none of ${candidates.join(", ")} is`;
  throw new Refusal(
    "unavailable",
    `Cannot start a worker: ${fault} on PATH. Install it and log in`,
  );
}

/** Where a program is on PATH. A repository's own file of that name, which Windows prefers, is not. */
export function programPath(program: string): string | undefined {
  return which.sync(program, { all: true, nothrow: true })
    ?.find((path) => isAbsolute(path) && dirname(path) !== Deno.cwd());
}

/** Our environment without the project's secrets, which a harness might take for its own key. */
export function workerEnvironment(project: Project, { passEnv }: CrewSettings) {
  const env = Deno.env.toObject();
  const secrets = secretKeyNames(project).filter((name) => name in env && !passEnv.includes(name));
  const ours = Object.keys(env).filter((name) => OUR_SECRETS.test(name));
  for (const name of [...NOT_INHERITED, ...ours, ...secrets]) delete env[name];
  return { env, withheld: secrets };
}

/** How many workers the free memory allows, up to the number wanted. */
export function affordableWorkers({ workers, workerMemoryMb }: CrewSettings): number {
  const { available, free } = Deno.systemMemoryInfo();
  const fitting = Math.floor(Math.max(available, free) / (workerMemoryMb * 2 ** 20));
  return Math.max(1, Math.min(workers, fitting));
}

/** What the user should know before these harnesses start. */
export function staffingWarnings(project: Project, settings: CrewSettings, harnesses: string[]) {
  const { env, withheld } = workerEnvironment(project, settings);
  const fitting = affordableWorkers(settings);
  return [
    ...harnesses.flatMap((id) =>
      (LAUNCHES[id]!.billingKeys ?? []).filter((key) => env[key])
        .map((key) => `${key} is set, so ${id} bills that key and not a subscription`)
    ),
    withheld.length > 0 &&
    `Workers do not get the project's secrets (${
      withheld.join(", ")
    }). "crew.passEnv" lets one through`,
    fitting < settings.workers && `Free memory allows only ${count(fitting, "worker")} at a time`,
    settings.bypassPermissions && "Writers run without permission checks",
  ].filter((warning) => typeof warning === "string");
}
