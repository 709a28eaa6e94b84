import { isIn, type PackageFolder, packagesOf } from "./packages.ts";
import {
  type Commands,
  namedScripts,
  Place,
  rootScriptFor,
  type Toolchain,
  TOOLCHAINS,
} from "./toolchains.ts";
import { checksFromCi } from "./workflows.ts";

/** A name that can stand in a check's name and, unquoted, in any shell. */
const PLAIN_FOLDER = /^[\w./@-]{1,52}$/;

/** Finds a project's checks from its manifests and its CI workflows. It runs nothing. */
export async function detectChecks(
  root: string,
  packages: PackageFolder[] = packagesOf(root),
): Promise<Commands> {
  const checks: Commands = {};
  const testing: { place: Place; toolchain: Toolchain }[] = [];
  const places = packages.filter(({ folder }) => PLAIN_FOLDER.test(folder)).map((at) =>
    new Place(root, at)
  );
  for (const place of places) {
    const { folder } = place.at;
    const own: Commands = {};
    for (const toolchain of TOOLCHAINS) {
      const commands = toolchain.checks(place);
      const isCovered = testing.some((outer) =>
        outer.toolchain === toolchain && isIn(outer.place.at.folder, folder) &&
        (toolchain.covers?.(outer.place, place) ?? true)
      );
      if (!commands || isCovered) continue;
      if (commands.test) testing.push({ place, toolchain });
      for (const [name, command] of Object.entries(commands)) {
        own[name in own ? `${name}:${toolchain.name}` : name] = command;
      }
    }
    // Make usually wraps one of the tools above, so it only fills gaps.
    const made = namedScripts(place.scripts("make"), (name) => `make ${name}`);
    if (own.test) delete made.check;
    const isBelowATest = folder !== "." && Object.keys(checks).some((name) => name === "test");
    for (const [name, command] of Object.entries(isBelowATest ? own : { ...made, ...own })) {
      if (folder === ".") checks[name] = command;
      else if (name.startsWith("test") || !isMadeAtRoot(name, checks, place)) {
        const fromRoot = name === "test" ? rootScriptFor(places[0]!, place) : undefined;
        checks[`${name}:${folder}`] = fromRoot ?? `cd ./${folder} && ${command}`;
      }
    }
  }
  return { ...checks, ...await checksFromCi(root, checks, places[0]!.manifests) };
}

/** A workspace's root is taken to lint and build its members, if it does that at all. */
function isMadeAtRoot(name: string, checks: Commands, place: Place): boolean {
  return name === "check"
    ? Object.keys(checks).some((other) => other.startsWith("test"))
    : place.at.isMember && place.has("package.json") && name in checks;
}
