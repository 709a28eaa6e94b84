import { parse } from "jsonc-parser";
import { isRecord } from "./json.ts";

/** Where the manifests that are not JSON list a workspace's members. */
const MEMBER_LISTS: Record<string, RegExp> = {
  "pnpm-workspace.yaml": /^packages:(.*(?:\r?\n(?![a-z]).*)*)/m,
  "Cargo.toml": /^members\s*=\s*\[([^\]]*)/m,
  "pyproject.toml": /^members\s*=\s*\[([^\]]*)/m,
  "go.work": /^use\s*\(([^)]*)/m,
};

/** As much of a JSON manifest as parses: one that is in the middle of an edit must stop nothing. */
export function parseManifest(text = ""): Record<string, unknown> {
  const value = parse(text);
  return isRecord(value) ? value : {};
}

/** The patterns by which the manifest of this name lists a workspace's packages. */
export function workspaceMembers(name: string, text = ""): string[] {
  const list = MEMBER_LISTS[name];
  if (name === "go.work" && !list!.test(text)) return text.match(/(?<=^use +)\S+/gm) ?? [];
  if (list) return list.exec(text.replace(/#.*/g, ""))?.[1]?.match(/[!\w.*@][^\s"',\]]*/g) ?? [];
  const { workspaces, workspace, packages } = parseManifest(text);
  const listed = name === "lerna.json" ? packages : workspaces ?? workspace;
  const members = isRecord(listed) ? listed.packages ?? listed.members : listed;
  return Array.isArray(members) ? members.map(String) : [];
}
