import { isTestPath, walk } from "../../code/engine/mod.ts";
import { gitListing } from "../../core/project/listing.ts";
import type { Location } from "../../core/project/location.ts";
import { readProjectText } from "../../lib/files.ts";
import { nulSeparated } from "../../lib/text/nul_separated.ts";
import type { CheckDefinition } from "../engine/definition.ts";
import { isIn, type PackageFolder } from "./packages.ts";
import { FANS_OUT, Place, TOOLCHAINS } from "./toolchains.ts";

/** Commands that may run anything, anywhere. */
const OPAQUE =
  /\b(?:make|just|task|tox|nox|bazel|docker|sh|bash|dotnet|mix|ctest)\b|\.sh\b|--workspace\b/;
const NOT_ITS_OWN =
  /(?:^|\/)(?:e2e|examples?|samples?|templates?|docs?|vendor|third[-_]?party|bench(?:marks?|es)?|\.\w+)\//;
const RUST_FILES_READ = 40;

/** A check that may run tests, and the files of those that it last ran, if it says. */
export interface Reaching {
  check: CheckDefinition;
  ranFiles?: string[];
}

/** The packages, each with its language, that have tests which none of these checks reaches. */
export async function unreachedPackages(
  location: Location,
  packages: PackageFolder[],
  checks: Reaching[],
) {
  const { root } = location;
  const units = packages.flatMap((at) => {
    const place = new Place(root, at);
    return TOOLCHAINS.filter((toolchain) => toolchain.checks(place)).map(({ name, sources }) => ({
      folder: at.folder,
      name,
      sources,
    }));
  });
  // With one package there is nothing else that its checks could be testing.
  if (units.length < 2) return [];
  const owns = (unit: (typeof units)[number], path: string) =>
    unit.sources.test(path) && isIn(unit.folder, path) &&
    !units.some(({ folder, sources }) =>
      folder !== unit.folder && isIn(unit.folder, folder) && isIn(folder, path) &&
      sources.test(path)
    );
  const doubtful = units.filter((unit) =>
    !checks.some(({ check, ranFiles = [] }) => {
      // Where a check's runners told of this language, they told of all that it ran of it.
      if (ranFiles.some((path) => unit.sources.test(path))) {
        return ranFiles.some((path) => owns(unit, path));
      }
      const text = [check.command, ...Object.values(check.scripts)].join("\n");
      if (unit.folder !== ".") {
        return text.includes(unit.folder) || (ranFiles.length === 0 && FANS_OUT.test(text)) ||
          OPAQUE.test(text);
      }
      return OPAQUE.test(text) ||
        (!check.command.startsWith("cd ") && (ranFiles.length === 0 || text.includes("&&")));
    })
  );
  if (doubtful.length === 0) return [];
  const paths = location.git ? nulSeparated(await gitListing(location)) : walk(root);
  return doubtful.filter((unit) => {
    const own = paths.filter((path) =>
      owns(unit, path) && !NOT_ITS_OWN.test(path.slice(unit.folder.length - 1))
    );
    return own.some((path) => isTestPath(path) || /_test\.(?:exs|dart)$/.test(path)) ||
      (unit.name === "rust" &&
        own.slice(0, RUST_FILES_READ).some((path) =>
          readProjectText(root, path)?.includes("#[test]")
        ));
  });
}
