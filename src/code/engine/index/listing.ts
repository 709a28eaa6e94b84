import { join } from "node:path";
import ignore, { type Ignore } from "ignore";
import { ifReadable, readProjectText, realPathWithin } from "../../../lib/files.ts";
import type { DependOn } from "../../../lib/kept_result.ts";
import { isNeverListed } from "./skips.ts";

/** The files below a folder that git does not list for us, less those its ignore files name. */
export function walk(root: string, folder = "", dependOn?: DependOn): string[] {
  const found: string[] = [];
  const visit = (prefix: string, outer: { prefix: string; rules: Ignore }[]) => {
    // Git passes over a folder that it may not read, too.
    const entries = ifReadable(() => [...Deno.readDirSync(join(root, prefix))]) ?? [];
    const has = (name: string) => entries.some((entry) => entry.name === name);
    for (const name of has(".gitignore") ? ["", ".gitignore"] : [""]) {
      dependOn?.(join(root, prefix, name));
    }
    if (prefix && (has("pyvenv.cfg") || has("CACHEDIR.TAG"))) return;
    if (prefix && has(".git") && isWorktree(root, prefix)) return;
    const own = has(".gitignore") && readProjectText(root, `${prefix}.gitignore`);
    const layers = own ? [{ prefix, rules: rulesOf(own) }, ...outer] : outer;
    for (const { name, isDirectory } of entries) {
      const path = prefix + name + (isDirectory ? "/" : "");
      if (isNeverListed(name) || isIgnored(path, layers)) continue;
      // A folder whose name is not UTF-8 cannot be opened, so it is listed in place of its files.
      if (isDirectory && (!name.includes("\ufffd") || realPathWithin(root, path))) {
        visit(path, layers);
      } else found.push(prefix + name);
    }
  };
  dependOn?.(join(root, folder));
  if (realPathWithin(root, folder)) visit(folder && `${folder}/`, []);
  return found;
}

/** Patterns as `.gitignore` has them, ready to test paths. */
export function rulesOf(patterns: string | string[]): Ignore {
  return ignore({ ignorecase: false, allowRelativePaths: true }).add(patterns);
}

/** The nearest ignore file with an opinion decides. */
function isIgnored(path: string, layers: { prefix: string; rules: Ignore }[]): boolean {
  for (const { prefix, rules } of layers) {
    const { ignored, unignored } = rules.test(path.slice(prefix.length));
    if (ignored || unignored) return ignored;
  }
  return false;
}

/** Harnesses keep worktrees inside the project, and each would repeat all of its files. */
function isWorktree(root: string, prefix: string): boolean {
  return /[\\/]worktrees[\\/][^\\/]+$/.test(readProjectText(root, `${prefix}.git`)?.trim() ?? "");
}
