import { posix } from "node:path";
import type { Workspace } from "./workspace.ts";

/** Each of these is a program of its own, which nothing else is built from. */
const OWN_TARGET = /^(?:tests|examples|benches)\/[^/]+\.rs$/;

/**
 * What Cargo must test after a change. A manifest stands for all of its crate's targets: within a
 * crate, traits and macros hide who calls what, and it is compiled as one anyway.
 */
export function cratesReached(workspace: Workspace, changed: string[]) {
  const manifestOf = (folder: string) => posix.join(folder, "Cargo.toml");
  const crates = workspace.folders.filter((folder) =>
    /^\[package\]/m.test(workspace.texts.of(manifestOf(folder)))
  );
  const reached = new Map<string, number>();
  for (const path of changed) {
    const owner = workspace.ownerOf(path);
    if (!crates.includes(owner)) return undefined;
    if (OWN_TARGET.test(posix.relative(`/${owner}`, `/${path}`))) {
      reached.set(path, 0);
      continue;
    }
    for (const [folder, distance] of workspace.reachOf(path)) {
      const manifest = manifestOf(folder);
      if (!crates.includes(folder)) continue;
      reached.set(manifest, Math.min(distance, reached.get(manifest) ?? Infinity));
    }
  }
  return { tests: crates.map(manifestOf), reached };
}
