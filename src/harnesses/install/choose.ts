import { VERSION } from "../../../embedded.ts";
import { Refusal } from "../../core/errors.ts";
import { statIfPresent } from "../../lib/files.ts";
import { didYouMean } from "../../lib/text/suggest.ts";
import type { InstallScope } from "./installer.ts";
import type { Installation, Manifest, Skippable } from "./manifest.ts";
import { harnessFolder, type Machine, relocations } from "../profile/paths.ts";
import { layoutAt } from "./plan/pieces.ts";
import type { Harness } from "../profile/harness.ts";
import { HARNESSES } from "../list.ts";

/** An installation under its name in the manifest. */
export type Named = [owner: string, installation: Installation];

/** The harnesses whose settings are on this machine. */
export function detect(machine: Machine): Harness[] {
  return HARNESSES.filter((harness) => {
    const { layout: { server }, locate } = layoutAt({ harness, machine });
    return statIfPresent(harnessFolder(harness, machine))?.isDirectory ||
      server?.files.some((file) => statIfPresent(locate(file)));
  });
}

/** The harnesses to wire if none is named: those in use, else the commonest. */
export function suggest(machine: Machine): Harness[] {
  const detected = detect(machine);
  return detected.length > 0 ? detected : HARNESSES.filter(({ fallback }) => fallback);
}

/** The profile with this id. */
export function harnessNamed(id: string): Harness {
  const harness = HARNESSES.find((known) => known.id === id);
  if (harness) return harness;
  const ids = HARNESSES.map((known) => known.id);
  const hint = didYouMean(id, ids) || `: choose from ${ids.join(", ")}`;
  throw new Refusal("usage", `Unknown harness "${id}"${hint}`);
}

/** Reads `--harness` values: ids, lists of them with commas, or `all`. */
export function harnessesNamed(words: string[]): Harness[] {
  const ids = words.flatMap((word) => word.toLowerCase().split(",")).map((id) => id.trim());
  const wirable = HARNESSES.filter(({ byHand }) => !byHand);
  return [...new Set(ids.flatMap((id) => id === "all" ? wirable : harnessNamed(id)))];
}

/** A new installation. A relocated one has its own name, so a work profile can sit beside another. */
export function installationOf(harness: Harness, scope: InstallScope, skip: Skippable[]): Named {
  const { machine, project } = scope;
  const variables = project ? {} : relocations(harness, machine);
  const folder = harnessFolder(harness, { ...machine, variables });
  const moved = folder !== harnessFolder(harness, { ...machine, variables: {} });
  const owner = moved ? `${harness.id} (${folder})` : harness.id;
  return [owner, { harness: harness.id, version: VERSION, variables, skip }];
}

/** The recorded installations of these harnesses, or all of them if none is named. */
export function installationsOf({ installations }: Manifest, harnesses: Harness[]): Named[] {
  return Object.entries(installations).filter(([, { harness }]) =>
    harnesses.length === 0 || harnesses.some(({ id }) => id === harness)
  );
}

/** Below zero if `version` is older than this program, above if newer. */
export function compareToRunning(version: string): number {
  return version.localeCompare(VERSION, "en", { numeric: true });
}

/** Refuses to replace a newer release by accident. */
export function checkNotNewer({ version }: Manifest, force = false): void {
  if (force || compareToRunning(version) <= 0) return;
  throw new Refusal(
    "conflict",
    `Cannot replace GraphyLoop ${version} with ${VERSION}: pass --force to go back to it`,
  );
}
