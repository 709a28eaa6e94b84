import { diffWordsWithSpace } from "diff";
import { Document, isEmpty } from "../edit/document.ts";
import { same } from "../edit/editor.ts";
import type { Part, SharedFile } from "../manifest.ts";
import { including, type Planning, release } from "./context.ts";
import { hashOf } from "./draft.ts";
import { abbreviate, putPart, takePart } from "./parts.ts";
import type { PartPiece } from "./pieces.ts";

/** Whether an install leaves this part of a file alone. */
function isSkipped(
  skip: Planning["skip"],
  { group, format }: Pick<PartPiece, "group" | "format">,
): boolean {
  return skip.includes(group) || (skip.includes("config") && format !== "markdown");
}

/** Brings our parts of the user's files to `wanted`, leaving every other byte as it is. */
export function planSharedFiles(planning: Planning, wanted: PartPiece[]): void {
  const { draft, manifest, owner, skip } = planning;
  const active = wanted.filter((piece) => !isSkipped(skip, piece));
  const byFile = Map.groupBy(active, ({ path }) => draft.name(path));
  for (const [name, { parts }] of Object.entries(manifest.shared)) {
    const involved = parts.some(({ owners }) => owners.includes(owner));
    if (involved && !byFile.has(name)) byFile.set(name, []);
  }
  for (const [name, pieces] of byFile) planFile(planning, name, pieces);
}

function planFile(planning: Planning, name: string, pieces: PartPiece[]): void {
  const { draft, manifest, owner, force, skip } = planning;
  const path = draft.real(name);
  const text = draft.read(name);
  const file = manifest.shared[name] ??
    { format: pieces[0]!.format, created: false, containers: [], parts: [] };
  if (text === undefined) file.created = true;
  const document = new Document(path, file.format, text);
  const before = structuredClone(file);

  const unwanted = file.parts.filter((part) =>
    part.owners.includes(owner) && !isSkipped(skip, { ...part, format: file.format }) &&
    !pieces.some((piece) => isSamePart(piece, part)) && release(part, owner)
  );
  file.parts = file.parts.filter((part) => !unwanted.includes(part));
  if (!takeOut(document, file, unwanted, force)) planning.kept.push({ path, reason: "edited" });
  for (const piece of pieces) put(planning, document, file, piece);

  if (file.parts.length > 0) manifest.shared[name] = file;
  else delete manifest.shared[name];
  if (document.text === (text ?? "")) return;
  const marks = { precious: true, private: file.format !== "markdown" };
  if (file.parts.length === 0) {
    const holdsNothing = /^\s*(\{\s*\}|\[\s*\])?\s*$/.test(document.text);
    const original = file.created && holdsNothing ? undefined : restored(document.text, before);
    return draft.write(name, original, marks);
  }
  // What was there before us excludes parts that we found in place and now call ours.
  const adopted = file.parts.filter((part) =>
    !part.previous && !before.parts.some((known) => isSamePart(part, known))
  );
  const residue = without(path, text, { ...before, parts: [...before.parts, ...adopted] });
  const original = restored(residue, before);
  file.restore = file.created ? undefined : wayBack(without(path, document.text, file), original);
  draft.write(name, document.text, marks);
}

function isSamePart(a: Pick<Part, "key" | "identity">, b: Part): boolean {
  return same(a.key, b.key) && a.identity === b.identity;
}

function put(planning: Planning, document: Document, file: SharedFile, piece: PartPiece): void {
  const { path: _path, format: _format, ...wanted } = piece;
  const recorded = file.parts.find((part) => isSamePart(wanted, part));
  const depth = wanted.key.length - (wanted.kind === "item" ? 0 : 1);
  const containers = Array.from({ length: depth }, (_, at) => wanted.key.slice(0, at + 1))
    .filter((key) => document.get(key) === undefined)
    .filter((key) => !file.containers.some((known) => same(known, key)));
  const outcome = putPart(document, wanted, recorded, planning.force);
  const owners = including(recorded?.owners, planning.owner);
  if (typeof outcome === "string") {
    if (recorded) recorded.owners = owners;
    const optional = wanted.kind === "default" || wanted.kind === "required";
    if (!optional) planning.kept.push({ path: document.path, reason: outcome });
    return;
  }
  file.containers.push(...containers);
  const obsolete = outcome.previous && planning.isObsolete(outcome.previous);
  const part = { owners, ...wanted, previous: obsolete ? undefined : outcome.previous };
  if (recorded) Object.assign(recorded, part);
  else file.parts.push(part);
}

/** Removes parts, last first, and the containers that they leave empty. */
function takeOut(document: Document, file: SharedFile, parts: Part[], force: boolean): boolean {
  return parts.toReversed().map((part) => {
    const taken = takePart(document, part, force);
    for (const key of file.containers.toSorted((a, b) => b.length - a.length)) {
      if (isEmpty(document.get(key))) document.remove(key);
    }
    abbreviate(document, part);
    return taken;
  }).every(Boolean);
}

function without(path: string, text: string | undefined, file: SharedFile): string {
  const document = new Document(path, file.format, text);
  takeOut(document, file, file.parts, true);
  return document.text;
}

/** Removal gives back the meaning but not always the spelling: `{ }` comes back as `{}`. */
function wayBack(residue: string, original: string): SharedFile["restore"] {
  if (residue === original) return undefined;
  const splices: [number, number, string][] = [];
  let offset = 0;
  // By words, because a team commits its manifest, and the rest of a line may be a key.
  for (const { added, removed, value } of diffWordsWithSpace(residue, original)) {
    if (added) splices.push([offset, 0, value]);
    if (removed) splices.push([offset, value.length, ""]);
    if (!added) offset += value.length;
  }
  return { hash: exactHash(residue), splices };
}

function restored(residue: string, { restore }: SharedFile): string {
  if (restore?.hash !== exactHash(residue)) return residue;
  return restore.splices.reduceRight(
    (text, [offset, length, inserted]) =>
      text.slice(0, offset) + inserted + text.slice(offset + length),
    residue,
  );
}

/** Offsets count line endings, which `hashOf` overlooks. */
function exactHash(text: string): string {
  return hashOf(`${text.length} ${text}`);
}
