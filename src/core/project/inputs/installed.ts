import { join } from "node:path";
import { ifReadable } from "../../../lib/files.ts";
import { sha256 } from "../../../lib/hash.ts";

/** What installers and generators rewrite in `node_modules` whenever they change it. */
const NODE_MARKERS = [
  ".package-lock.json",
  ".pnpm/lock.yaml",
  ".yarn-state.yml",
  ".yarn-integrity",
  ".prisma/client/schema.prisma",
];
const VENDOR_MARKERS = ["composer/installed.json", "modules.txt"];

/**
 * A mark of what is installed in a folder of packages, which holds too many files to look at each.
 * `undefined` if the folder is not one.
 */
export function markOfInstalled(folder: string, name: string): string | undefined {
  const infoOf = (path: string) => ifReadable(() => Deno.statSync(join(folder, path)));
  const namesIn = (path: string) =>
    (ifReadable(() => Array.from(Deno.readDirSync(join(folder, path)), ({ name }) => name)) ?? [])
      .filter((name) => name[0] !== "." && name !== "__pycache__").sort();
  // Not the whole stamp: a copy made of hard links moves the change time.
  const markersOf = (paths: string[]) =>
    paths.flatMap((path) => infoOf(path) ?? []).map(({ size, mtime }) =>
      `${size} ${Number(mtime)}`
    );
  const markOf = (facts: string[]) => facts.length > 0 ? sha256(facts.join("/")) : "";

  if (name === "node_modules") return markOf([...markersOf(NODE_MARKERS), ...namesIn(".")]);
  if (name === "vendor") return markOf(markersOf(VENDOR_MARKERS)) || undefined;
  if (!infoOf("pyvenv.cfg")) return undefined;
  // Each package has a folder there that is named for its version.
  const sites = ["Lib", ...namesIn("lib").map((python) => `lib/${python}`)];
  return markOf(sites.flatMap((site) => namesIn(`${site}/site-packages`)));
}
