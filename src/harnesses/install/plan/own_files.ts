import { dirname } from "node:path";
import { including, type Planning, release } from "./context.ts";
import { hashOf } from "./draft.ts";
import type { FilePiece } from "./pieces.ts";

/** Brings the files that are wholly ours to `wanted`, sparing edited and foreign ones. */
export function planOwnFiles(planning: Planning, wanted: FilePiece[]): void {
  const { draft, manifest, owner, skip } = planning;
  const active = wanted.filter(({ group }) => !skip.includes(group));
  const usersSkills = findUsersSkills(planning, active);
  const names = new Set<string>();
  for (const piece of active) {
    if (piece.skill && usersSkills.has(piece.skill[0]!)) continue;
    names.add(draft.name(piece.path));
    place(planning, piece);
  }
  for (const [name, record] of Object.entries(manifest.files)) {
    if (names.has(name) || skip.includes(record.group) || !record.owners.includes(owner)) continue;
    if (!release(record, owner)) continue;
    delete manifest.files[name];
    const text = draft.read(name);
    if (text === undefined) continue;
    const edited = hashOf(text) !== record.hash;
    const isSkill = record.group === "skills" || name.endsWith("/SKILL.md");
    if (!edited || (planning.force && !isSkill)) draft.write(name, undefined, { precious: edited });
    else planning.kept.push({ path: draft.real(name), reason: isSkill ? "skill" : "edited" });
  }
}

/** The skills that the user has their own version of, in any folder that the harness reads. */
function findUsersSkills({ draft, manifest, kept }: Planning, pieces: FilePiece[]): Set<string> {
  const found = new Set<string>();
  for (const { path, text, skill } of pieces) {
    if (path !== skill?.[0] || manifest.files[draft.name(path)]) continue;
    const theirs = skill.find((rival) => {
      const present = draft.read(rival);
      return present !== undefined && !manifest.files[draft.name(rival)] &&
        hashOf(present) !== hashOf(text);
    });
    if (!theirs) continue;
    found.add(path);
    kept.push({ path: dirname(draft.real(theirs)), reason: "skill" });
  }
  return found;
}

function place(planning: Planning, { path, text, group, skill }: FilePiece): void {
  const { draft, manifest, owner, force } = planning;
  const name = draft.name(path);
  const record = manifest.files[name];
  const owners = including(record?.owners, owner);
  const present = draft.read(path);
  const hash = hashOf(text);
  const found = present === text ? hash : present === undefined ? undefined : hashOf(present);
  const isUsers = found !== undefined && found !== hash && found !== record?.hash;
  if (isUsers && (skill || !force)) {
    if (record) record.owners = owners;
    const reason = skill ? "skill" : record ? "edited" : "foreign";
    planning.kept.push({ path: draft.real(path), reason });
    return;
  }
  if (found !== hash) draft.write(path, text, { precious: isUsers });
  manifest.files[name] = { owners, group, hash };
}
