import { join } from "node:path";
import { readTextIfPresent } from "../../lib/files.ts";
import { userFolder } from "../../core/project/home.ts";
import { parseJsonc } from "../../lib/jsonc.ts";
import type { Manifest } from "./manifest.ts";

/** Where the manifest of a home or a project is. */
export function manifestPath(root: string): string {
  return join(userFolder(root), "manifest.json");
}

/** The harnesses wired in a home or a project, and by which version. It loads no profile. */
export function installedHarnesses(root: string): { ids: string[]; version?: string } {
  const path = manifestPath(root);
  const manifest = parseJsonc(readTextIfPresent(path) ?? "", path) as Partial<Manifest> | undefined;
  const ids = Object.values(manifest?.installations ?? {}).map(({ harness }) => harness);
  return { ids: [...new Set(ids)], version: manifest?.version };
}
