import { dirname } from "node:path";
import type { RunnerJob } from "../../runner.ts";
import { inProject } from "../layout.ts";

/** A target as Cargo's JSON describes it. */
export interface CargoTarget {
  name: string;
  kind: string[];
  src_path: string;
  test: boolean;
  doctest: boolean;
}

/** What Cargo builds and runs as one: a target's tests, or a library's doc tests. */
export interface Target {
  kind: string;
  name: string;
  /** Its package's manifest, as Cargo gave it. */
  manifest: string;
  /** Its package's folder, and the root of its crate, in the project. */
  folder: string;
  source: string;
  suite: string;
}

const NAMED_KINDS = ["bin", "test", "example", "bench", "custom-build"];

/** A target of the package with this manifest. With `kind` "doc", its doc tests. */
export function targetOf(
  job: RunnerJob,
  manifest: string,
  { name, kind: [own], src_path }: CargoTarget,
  kind = NAMED_KINDS.includes(own!) ? own! : "lib",
): Target {
  const folder = inProject(job, dirname(manifest)) ?? name;
  const suite = `${folder}#${NAMED_KINDS.includes(kind) ? `${kind}:${name}` : kind}`;
  return { kind, name, manifest, folder, source: inProject(job, src_path) ?? "", suite };
}

/** The words that make `cargo test` run a target, and its namesakes in other packages. */
export function selector({ kind, name }: Target): string {
  return NAMED_KINDS.includes(kind) ? `--${kind}=${name}` : `--${kind}`;
}
