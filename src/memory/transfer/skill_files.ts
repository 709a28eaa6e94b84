import { basename, dirname, join, resolve } from "node:path";
import { Refusal } from "../../core/errors.ts";
import type { Project } from "../../core/project/project.ts";
import {
  entriesIfPresent,
  ifPresent,
  isWithin,
  projectPath,
  statIfPresent,
} from "../../lib/files.ts";
import { mapStrings } from "../../lib/map_strings.ts";
import { createFile, replaceFile } from "../../lib/replace_file.ts";
import { decodeText } from "../../lib/text/decode.ts";
import type { SkillFile } from "../engine/transfer/skill_sync.ts";
import { parseSkill, renderSkill, skillName } from "./skill_format.ts";
import { auditImport, type ImportCounts } from "./transfer.ts";

/** No harness loads skills from here, so what a teammate pushes waits for its trial. */
const SKILLS_FOLDER = ".graphyloop/skills";
const MAX_DEPTH = 3;
const MAX_SKILL_BYTES = 1024 * 1024;

/** Writes skills as SKILL.md files, leaving alone any that changed since they were last synced. */
export async function exportSkillFiles(
  project: Project,
  { folder: named, proven }: { folder?: string; proven: boolean },
): Promise<{ folder: string; written: string[]; unchanged: number; edited: string[] }> {
  const folder = placeOf(project, named);
  const { transfer } = project.engine;
  const files = readSkills(project, folder);
  const { write, ...left } = await transfer.planSkillExport(files, { provenOnly: proven });
  const written = mapStrings(write, project.redact).map((skill) => {
    const path = skill.path
      ? resolve(project.root, skill.path)
      : join(folder, skillName(skill), "SKILL.md");
    refuseLinks(folder, path);
    Deno.mkdirSync(dirname(path), { recursive: true });
    const text = renderSkill(skill, basename(dirname(path)));
    if (skill.path === undefined) createFile(path, text);
    else replaceFile(path, text);
    return shown(project, path);
  });
  if (write.length > 0) await transfer.noteSkillsWritten(write.map(({ record }) => record));
  return { folder: shown(project, folder), written, ...left };
}

/** Imports one SKILL.md, or all those below a folder. */
export async function importSkillFiles(project: Project, named?: string): Promise<ImportCounts> {
  const place = placeOf(project, named);
  const files = readSkills(project, place);
  if (files.length === 0) {
    throw new Refusal("not-found", `Cannot import from "${place}": there is no SKILL.md there`);
  }
  return await auditImport(project, place, await project.engine.transfer.importSkills(files));
}

function placeOf({ root }: Project, named?: string): string {
  if (named !== undefined) return resolve(named);
  const folder = join(root, SKILLS_FOLDER);
  refuseLinks(root, folder);
  return folder;
}

/** A repository can hold links, and would otherwise choose which of the user's files we write. */
function refuseLinks(top: string, path: string): void {
  for (let at = path; at !== top && isWithin(top, at); at = dirname(at)) {
    if (!ifPresent(() => Deno.lstatSync(at))?.isSymlink) continue;
    throw new Refusal(
      "denied",
      `Cannot use "${at}" for skills: it is a link. Name its target instead`,
    );
  }
}

function readSkills(project: Project, place: string): SkillFile[] {
  const paths = statIfPresent(place)?.isFile ? [place] : skillsBelow(place, MAX_DEPTH);
  const byId = new Map<unknown, SkillFile>();
  for (const absolute of paths.sort()) {
    const path = shown(project, absolute);
    if (Deno.statSync(absolute).size > MAX_SKILL_BYTES) {
      throw new Refusal("limit", `Cannot read "${path}": it is over 1 MB`);
    }
    const record = parseSkill(decodeText(Deno.readFileSync(absolute), path), path);
    const twin = byId.get(record.id);
    if (twin) {
      throw new Refusal(
        "conflict",
        `Cannot read "${path}": "${twin.path}" is the same skill. Remove one, or give it another name and no "graphyloop-id"`,
      );
    }
    byId.set(record.id, { path, record });
  }
  return [...byId.values()];
}

function skillsBelow(folder: string, depth: number): string[] {
  return entriesIfPresent(folder).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (entry.isFile) return entry.name.toLowerCase() === "skill.md" ? [path] : [];
    const descend = entry.isDirectory && depth > 0 && !/^(\.git|node_modules)$/.test(entry.name);
    return descend ? skillsBelow(path, depth - 1) : [];
  });
}

function shown({ root }: Project, path: string): string {
  return projectPath(root, path) || path;
}
