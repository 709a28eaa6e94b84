import { posix } from "node:path";
import type { Division } from "./by_modules.ts";
import type { Workspace } from "./workspace.ts";

/** Each of these is a program of its own, unless another declares it as a module. */
const OWN_TARGET = /^(?:tests|examples|benches)\/[^/]+\.rs$/;

/**
 * Divides Cargo's crates. A manifest stands for all of its crate's targets: within a crate, traits
 * and macros hide who calls what, and it is compiled as one anyway.
 */
export function divideCrates(
  workspace: Workspace,
  changed: string[],
  failed: string[],
): Division | string {
  const manifestOf = (folder: string) => posix.join(folder, "Cargo.toml");
  const crates = workspace.folders.filter((folder) =>
    /^\[package\]/m.test(workspace.texts.of(manifestOf(folder)))
  );
  const distances = new Map(
    failed.map((place) => [place.endsWith(".rs") ? place : manifestOf(place), -1]),
  );
  for (const path of changed) {
    const owner = workspace.ownerOf(path);
    if (!crates.includes(owner)) return `${path} is in no crate that is known`;
    if (OWN_TARGET.test(posix.relative(`/${owner}`, `/${path}`))) {
      distances.getOrInsert(path, 0);
      continue;
    }
    for (const [folder, distance] of workspace.reachOf(path)) {
      const manifest = manifestOf(folder);
      if (crates.includes(folder)) {
        distances.set(manifest, Math.min(distance, distances.get(manifest) ?? distance));
      }
    }
  }
  // A workspace may have members in folders where no package is looked for.
  const unknown = workspace.texts.paths.filter((path) =>
    posix.basename(path) === "Cargo.toml" && !workspace.folders.includes(posix.dirname(path))
  );
  const due = [...distances.keys()].sort((a, b) => distances.get(a)! - distances.get(b)!);
  const spared = crates.map(manifestOf).filter((manifest) => !distances.has(manifest));
  return {
    due: [...due, ...unknown],
    nearest: due.filter((path) => distances.get(path)! <= 0),
    spared: Object.fromEntries(spared.map((manifest) => [manifest, true])),
  };
}
