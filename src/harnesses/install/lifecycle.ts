import { VERSION } from "../../../embedded.ts";
import { Refusal } from "../../core/errors.ts";
import {
  checkNotNewer,
  compareToRunning,
  installationOf,
  installationsOf,
  type Named,
} from "./choose.ts";
import { chooseExecutable, pathAdvice, removeExecutable } from "./executable.ts";
import { Installer, type InstallOutcome, type InstallScope } from "./installer.ts";
import type { Skippable } from "./manifest.ts";
import type { Harness } from "../profile/harness.ts";
import { loadSquad } from "../squad/prompts.ts";
import { leaveUnpacked, removeUnpacked } from "./unpacked.ts";

/** What `install`, `update` or `uninstall` did. */
export interface Summary {
  outcomes: InstallOutcome[];
  /** The program that harnesses start, and what became of it. */
  executable?: { path: string; action: "copied" | "unchanged" | "removed" };
  backups?: string;
  notes: string[];
}

/** Options of `install` and `update`. */
export interface InstallOptions {
  skip?: Skippable[];
  /** Where the executable goes, in place of `~/.graphyloop`. */
  folder?: string;
}

/** Wires harnesses to this program. Running it again changes nothing. */
export function install(
  scope: InstallScope,
  harnesses: Harness[],
  options: InstallOptions = {},
): Summary {
  using installer = new Installer(scope);
  const wanted = harnesses.map((harness) => installationOf(harness, scope, options.skip ?? []));
  return wireAll(installer, scope, wanted, options);
}

/** Refreshes what is installed, where and as it was installed. */
export function update(
  scope: InstallScope,
  harnesses: Harness[],
  options: InstallOptions = {},
): Summary {
  using installer = new Installer(scope);
  const wanted = installationsOf(installer.manifest, harnesses);
  if (wanted.length > 0) return wireAll(installer, scope, wanted, options);
  const absent = harnesses.length === 1 && harnesses[0];
  const advice = absent
    ? `${absent.name} is not wired, so run "graphyloop install --harness ${absent.id}"`
    : `nothing is installed, so run "graphyloop install"`;
  throw new Refusal("not-found", `Cannot update: ${advice}`);
}

function wireAll(
  installer: Installer,
  scope: InstallScope,
  wanted: Named[],
  { folder, skip }: InstallOptions,
): Summary {
  checkNotNewer(installer.manifest, scope.force);
  const squad = loadSquad();
  const wire = (all: Named[]) =>
    all.map(([owner, found]) => installer.wire(owner, found, squad, skip));
  if (scope.project) {
    const notes = [`Commit these files. Each person needs "graphyloop" on their PATH`];
    return { outcomes: wire(wanted), backups: installer.backups, notes };
  }
  const earlier = installer.manifest.executable;
  const executable = chooseExecutable(scope.machine.home, earlier, folder);
  const action = installer.useExecutable(executable) ? "copied" : "unchanged";
  // Once the program has moved, every harness must follow it.
  const moved = earlier && earlier.path !== executable.path;
  const followers = moved ? installationsOf(installer.manifest, []) : [];
  const outcomes = wire([...new Map([...followers, ...wanted])]);
  if (moved && !scope.dryRun && !outcomes.some(({ error }) => error)) removeExecutable(earlier);
  if (Object.keys(installer.manifest.installations).length === 0) {
    installer.removeExecutable();
    return { outcomes, notes: [] };
  }
  if (!scope.dryRun) leaveUnpacked(executable.path, scope.machine);
  const notes = pathAdvice(executable);
  return {
    outcomes,
    executable: { path: executable.path, action },
    backups: installer.backups,
    notes,
  };
}

/** Removes these harnesses' installations, or all, and the executable after the last. */
export function uninstall(scope: InstallScope, harnesses: Harness[]): Summary {
  using installer = new Installer(scope);
  const outcomes = installationsOf(installer.manifest, harnesses)
    .map(([owner]) => installer.unwire(owner));
  const summary: Summary = { outcomes, notes: [], backups: installer.backups };
  const { installations, executable } = installer.manifest;
  if (Object.keys(installations).length > 0 || !executable) return summary;
  installer.removeExecutable();
  if (!scope.dryRun) removeUnpacked(scope.machine);
  if (executable.copied) summary.executable = { path: executable.path, action: "removed" };
  return summary;
}

/** How an install compares with this program. */
interface UpdateCheck {
  status: "not-installed" | "incomplete" | "update-available" | "newer-than-package" | "up-to-date";
  installed?: string;
  available: string;
}

/** Says whether `update` would change anything, and writes nothing. */
export function checkForUpdate(scope: InstallScope, harnesses: Harness[]): UpdateCheck {
  const dry = { ...scope, dryRun: true, force: false };
  const versions = installationsOf(new Installer(dry).manifest, harnesses)
    .map(([, { version }]) => version)
    .sort((a, b) => compareToRunning(a) - compareToRunning(b));
  const [installed] = versions;
  const found = (status: UpdateCheck["status"]) => ({ status, installed, available: VERSION });
  if (!installed) return found("not-installed");
  if (compareToRunning(versions.at(-1)!) > 0) return found("newer-than-package");
  if (compareToRunning(installed) < 0) return found("update-available");
  const { outcomes, executable } = update(dry, harnesses);
  const differs = outcomes.some(({ changes, error }) => error || changes.length > 0);
  if (differs) return found("incomplete");
  return found(executable?.action === "copied" ? "update-available" : "up-to-date");
}
