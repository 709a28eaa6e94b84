import { basename, dirname, join, resolve } from "node:path";
import { ASSET_ROOT } from "../../../embedded.ts";
import { ifPresent, readTextIfPresent } from "../../lib/files.ts";
import { splitFrontMatter } from "../../lib/text/front_matter.ts";
import type { HookEvent } from "./event.ts";

const PATH_FIELDS = ["file_path", "filePath", "path", "notebook_path"];
const PATCH_FIELDS = ["command", "patchText", "patch", "input"];
const PATCHED_FILE = /^[ \t]*\*\*\* (?:Add File|Update File|Delete File|Move to): (.+)/gm;

/** The real, absolute paths that a file tool reads, writes, moves or deletes. */
export function editedPaths({ toolInput, cwd }: HookEvent): string[] {
  const texts = (fields: string[]) =>
    fields.map((field) => toolInput[field]).filter((value) => typeof value === "string");
  const patched = texts(PATCH_FIELDS)
    .flatMap((patch) => [...patch.matchAll(PATCHED_FILE)].map((line) => line[1]!.trim()));
  return [...new Set([...texts(PATH_FIELDS), ...patched])].map((path) => real(resolve(cwd, path)));
}

function real(path: string): string {
  const parent = dirname(path);
  return ifPresent(() => Deno.realPathSync(path)) ??
    (parent === path ? path : join(real(parent), basename(path)));
}

/** Whether this is one of the squad whose work is to look, not to write. */
export function isReadOnlyAgent(name: string | undefined): boolean {
  if (!name || !/^[\w-]+$/.test(name)) return false;
  // Loading the whole squad would take longer than a hook may.
  const source = readTextIfPresent(join(ASSET_ROOT, "agents", `${name}.md`));
  return /^access: (?:read|run)\s*$/m.test(splitFrontMatter(source ?? "").header ?? "");
}
