import { posix } from "node:path";
import { nameMatches } from "../../../../lib/globs.ts";
import { tryJson } from "../../../../lib/json.ts";
import type { RunnerJob } from "../../runner.ts";
import { type Argument, flagged, operands, wordsOf } from "../arguments.ts";
import { upwards } from "../layout.ts";
import type { Call } from "../shim.ts";
import type { RustSources } from "./modules.ts";
import { type CargoTarget, type Target, targetOf } from "./targets.ts";

/** The flags of `cargo test` that choose packages. */
export const CHOOSES_PACKAGES = /^(-p|--package|--workspace|--all|--exclude)$/;
/** The flags of `cargo test` that choose among a package's targets. */
export const CHOOSES_TARGETS = /^--(lib|doc|all-targets|(bin|test|example)s?|bench(es)?)$/;

/** What `cargo metadata` says of a workspace. */
export interface Workspace {
  packages: { id: string; name: string; manifest_path: string; targets: CargoTarget[] }[];
  workspace_default_members?: string[];
  workspace_root: string;
  target_directory: string;
}

/** A target that a command would run, with its package's name. */
export type Selected = Target & { package: string };

/** The workspace that a call works on, or `undefined` if Cargo cannot read it. */
export async function workspaceOf(call: Call, toolchain: string[], args: Argument[]) {
  const where = wordsOf(flagged(args, /^(--manifest-path|--config|-Z)$/));
  const { output } = await call.run(
    [...toolchain, "metadata", "--no-deps", "--offline", "--format-version=1", ...where],
  );
  return tryJson(/^\{.*/m.exec(output)?.[0]) as Workspace | undefined;
}

/** The targets that `cargo test` runs with these arguments. */
export function selectedTargets(
  job: RunnerJob,
  workspace: Workspace,
  args: Argument[],
): Selected[] {
  const has = (flag: RegExp) => flagged(args, flag).length > 0;
  const names = (flag: RegExp, name: string) =>
    flagged(args, flag).some(({ value = "" }) =>
      nameMatches(value.replace(/^.*#|[@:].*/g, ""), name)
    );
  const packages = workspace.packages.filter(({ id, name }) => {
    if (has(/^--(workspace|all)$/)) return !names(/^--exclude$/, name);
    if (has(/^(-p|--package)$/)) return names(/^(-p|--package)$/, name);
    return workspace.workspace_default_members?.includes(id) ?? true;
  });
  const isDefault = !has(CHOOSES_TARGETS);
  // Given a test's name, Cargo leaves doc tests out.
  const withDocs = has(/^--doc$/) || (isDefault && operands(args).length === 0);
  return packages.flatMap(({ name, manifest_path: manifest, targets }) =>
    targets.flatMap((described) => {
      const target = targetOf(job, manifest, described);
      const { kind } = target;
      const runs = (described.test && (isDefault || has(/^--tests$/))) ||
        (kind !== "custom-build" && has(/^--all-targets$/)) ||
        (kind !== "test" && has(new RegExp(`^--${kind}${kind === "lib" ? "" : "e?s"}$`))) ||
        names(new RegExp(`^--${kind}$`), target.name);
      const hasDocs = withDocs && kind === "lib" && described.doctest;
      return [
        ...runs ? [target] : [],
        ...hasDocs ? [targetOf(job, manifest, described, "doc")] : [],
      ];
    }).map((target) => ({ ...target, package: name }))
  );
}

/** Those of the targets that hold one of the files, or whose package has it as data. */
export function targetsHolding(targets: Selected[], files: string[], sources: RustSources) {
  const owners = files.filter((file) => !file.endsWith(".rs")).map((file) =>
    upwards(posix.dirname(file)).find((folder) => sources.read(`${folder}/Cargo.toml`))
  );
  return targets.filter(({ kind, folder, source }) => {
    if (owners.includes(folder)) return true;
    const held = sources.filesOf(source).filter((file) => files.includes(file));
    return held.some((file) => kind !== "doc" || mayHaveDocTests(sources.read(file)!));
  });
}

function mayHaveDocTests(text: string): boolean {
  return /```|~~~|^\s*\/\/[/!] {5}|\bdoc\s*=\s*[a-z]/m.test(text);
}
