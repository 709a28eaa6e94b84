import { isRecord } from "../../../lib/json.ts";
import { type Document, isEmpty } from "../edit/document.ts";
import { type Key, same, valueAt } from "../edit/editor.ts";
import type { Part } from "../manifest.ts";
import { NAME } from "../../profile/harness.ts";

type Wanted = Pick<Part, "kind" | "key" | "value" | "identity">;
type Table = Record<string, unknown>;

const REMOTE_FIELDS = ["url", "httpUrl", "serverUrl"];

function isOurs(item: unknown, identity: string): boolean {
  const text = JSON.stringify(item);
  return text.includes(identity) && text.toLowerCase().includes(NAME);
}

/** Where a part is in a document, if it is there. */
export function findPart(document: Document, { kind, key, identity }: Wanted): Key | undefined {
  const found = document.get(key);
  if (kind !== "item") return found === undefined ? undefined : key;
  const at = Array.isArray(found) ? found.findIndex((item) => isOurs(item, identity!)) : -1;
  return at < 0 ? undefined : [...key, at];
}

/** Whether what is there is the part as we wrote it. Fields that the user added do not count. */
function matches(found: unknown, { kind, value }: Wanted): boolean {
  if (kind !== "fields") return same(found, value);
  return Object.entries(value as Table).every(([name, field]) =>
    same(valueAt(found, [name]), field)
  );
}

/**
 * Puts a part into a document, given the record of what was written there before. Returns what it
 * replaced, or why the user's version stays.
 */
export function putPart(
  document: Document,
  wanted: Wanted,
  recorded: Part | undefined,
  force: boolean,
): Pick<Part, "previous"> | "edited" | "foreign" {
  const { kind, key, value } = wanted;
  const at = findPart(document, wanted);
  if (!at) {
    // A default that was ours and is gone is one that the user does not want.
    if (kind === "default" && recorded) return {};
    const previous = kind === "rule" ? spellOut(document, key) ?? recorded?.previous : undefined;
    document.set(kind === "item" ? [...key, document.list(key).length] : key, value);
    return { previous };
  }
  const found = document.get(at);
  const unchanged = { previous: recorded?.previous };
  if (kind === "default" || kind === "required") return recorded ? unchanged : "foreign";
  if (matches(found, wanted) && (!recorded || same(recorded.value, value))) return unchanged;
  if (recorded && !matches(found, recorded) && !matches(found, wanted) && !force) return "edited";
  if (kind === "item" && sharedGroup(document, at, wanted)) {
    takePart(document, wanted);
    return putPart(document, wanted, undefined, force);
  }
  if (kind !== "fields") {
    document.set(at, value);
    return unchanged;
  }
  if (!isRecord(found) || REMOTE_FIELDS.some((name) => name in found)) {
    if (!force) return "foreign";
    document.remove(at);
    return putPart(document, wanted, undefined, force);
  }
  const fields = value as Table;
  for (const name of Object.keys({ ...recorded?.value as Table, ...fields })) {
    if (name in fields) document.set([...at, name], fields[name]);
    else document.remove([...at, name]);
  }
  if (recorded) return unchanged;
  return { previous: Object.fromEntries(Object.entries(found).filter(([name]) => name in fields)) };
}

/** Makes room for a rule where one word on the way to it stands for all rules. */
function spellOut(document: Document, key: string[]): Part["previous"] {
  const depth = key.findIndex((_, at) => typeof document.get(key.slice(0, at)) === "string");
  if (depth < 1) return undefined;
  const word = document.get(key.slice(0, depth));
  document.set(key.slice(0, depth), { "*": word });
  return { depth, word };
}

/** Once a rule is out, brings back the word that was spelled out for it. */
export function abbreviate(document: Document, { kind, key, previous }: Part): void {
  if (kind !== "rule" || !previous) return;
  const place = key.slice(0, Number(previous.depth));
  if (same(document.get(place), { "*": previous.word })) document.set(place, previous.word);
}

/** Our entry within a group of hooks or plugins, if the user has added their own to the group. */
function sharedGroup(document: Document, at: Key, { identity }: Wanted): Key | undefined {
  const group = document.get(at);
  for (const [name, list] of Object.entries(isRecord(group) ? group : {})) {
    if (!Array.isArray(list) || list.length < 2) continue;
    const ours = list.findIndex((entry) => isOurs(entry, identity!));
    if (ours >= 0) return [...at, name, ours];
  }
  return undefined;
}

/**
 * Takes a part out of a document. Hooks and servers go even if edited, since they would start a
 * program that is gone. Returns false if the user's version stays.
 */
export function takePart(
  document: Document,
  part: Wanted & Pick<Part, "previous">,
  force = false,
): boolean {
  const at = findPart(document, part);
  if (!at) return true;
  const { kind, previous } = part;
  if (kind === "item") {
    document.remove(sharedGroup(document, at, part) ?? at);
    // A merge of dotfiles can leave it there twice.
    return takePart(document, part);
  }
  if (kind === "fields" && previous) {
    for (const name of Object.keys(part.value as Table)) {
      if (name in previous) document.set([...at, name], previous[name]);
      else document.remove([...at, name]);
    }
  } else if (kind === "required") {
    const { [part.key[0]!]: _, ...others } = document.get([]) as Table;
    if (isEmpty(others)) document.remove(at);
  } else if (
    kind === "fields" || matches(document.get(at), part) ||
    (force && (kind === "value" || kind === "rule"))
  ) {
    document.remove(at);
  } else return kind === "default";
  return true;
}
