import { parse } from "jsonc-parser";
import { posix } from "node:path";
import type { ChangedFile } from "../base/base.ts";
import { textOfVersion } from "../base/file_version.ts";

/** Lists of packages that are installed in the project, and so are borrowed by its copy. */
const LISTS_PACKAGES =
  /^(?:(?:package|pnpm)-lock\.\w+|(?:yarn|bun|uv|poetry|Pipfile|Gemfile|composer)\.lock|requirements.*\.txt)$/;

/**
 * Whether a change replaces or drops an installed package. The base then runs on packages that it
 * was not written for, and a failure there does not show that it failed before.
 */
export function replacesPackages(changes: ChangedFile[]): boolean {
  return changes.some(({ path, before, after }) => {
    const name = posix.basename(path);
    if (name !== "package.json" && !LISTS_PACKAGES.test(name)) return false;
    const [old, now] = [textOfVersion(before), textOfVersion(after)];
    if (name === "package.json") {
      const kept = packagesIn(now);
      return Object.entries(packagesIn(old)).some(([name, version]) => kept[name] !== version);
    }
    const lost = new Set(old.split("\n")).difference(new Set(now.split("\n")));
    return lost.values().some((line) => /\d/.test(line));
  });
}

function packagesIn(manifest: string): Record<string, unknown> {
  const { dependencies, devDependencies } = Object(parse(manifest));
  return { ...dependencies, ...devDependencies };
}
