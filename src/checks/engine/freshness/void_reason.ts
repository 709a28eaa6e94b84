import type { EngineContext } from "../../../core/engine/context.ts";
import { records } from "../../../core/engine/records.ts";
import type { Store } from "../../../core/engine/store.ts";
import { actsByPresence } from "../../../core/project/inputs/names.ts";
import { quoteList } from "../../../lib/text/phrases.ts";
import { type Change, changesBetween, entriesOfTree, isStored } from "../trees.ts";
import type { Touch, Watched } from "./watch.ts";

/** Where evidence is judged. `inRetrospect`, what became of its inputs afterwards does not count. */
export type Viewpoint = EngineContext & { inRetrospect?: boolean };

/**
 * Why a result does not hold although its tree does: a file was changed and restored under the
 * check, or one of its inputs was different at the worktree's last snapshot.
 */
export function voidReason(
  context: Viewpoint,
  id: number,
  ignored: (path: string) => boolean = () => false,
): string | undefined {
  const { store, inRetrospect } = context;
  const { inputs, restored } = watchedFor(context, id);
  if ([inputs, restored].some((tree) => tree && !isStored(store, tree))) return "ran too long ago";
  const touched = [...entriesOfTree(store, restored).keys()].filter((path) => !ignored(path));
  if (touched.length > 0) {
    return `is void: ${
      quoteList(touched.sort(), 3)
    } changed while it ran, even if only for a moment`;
  }
  const changed = inRetrospect ? [] : inputsChangedAfter(context, id).filter((p) => !ignored(p));
  return changed.length > 0 ? `ran before ${quoteList(changed.sort(), 3)} changed` : undefined;
}

/** The inputs of a result that were different at the worktree's last snapshot. */
export function inputsChangedAfter(context: EngineContext, id: number): string[] {
  const { store, root } = context;
  const { inputs, now } = watchedFor(context, id);
  const isKnown = inputs && now && isStored(store, inputs);
  return isKnown ? inputsChanged(store, root, id, [inputs, now]) : [];
}

function watchedFor({ store, root }: EngineContext, id: number) {
  return records<Partial<Watched> & { now?: string }>(
    store,
    `SELECT inputs, restored, (SELECT inputs FROM worktree_inputs WHERE worktree = ?) AS now
     FROM evidence WHERE id = ?`,
    root,
    id,
  )[0] ?? {};
}

/** The inputs that differ between those of result `id` and later ones, but for checks' own doings. */
export function inputsChanged(store: Store, root: string, id: number, trees: [string, string]) {
  const changes = changesBetween(store, ...trees);
  if (changes.length === 0) return [];
  const partial = trees.flatMap((tree) => [...entriesOfTree(store, tree)])
    .filter(([, mark]) => mark.startsWith("partial")).map(([folder]) => folder);
  return changes.filter(mattersGiven(writtenByChecks(store, root, id), partial))
    .map(({ path }) => path);
}

/** Whether a check's latest result in this worktree is void, on whichever tree it ran. */
export function isLastResultVoid(context: EngineContext, name: string): boolean {
  const last = context.store.get<{ id: number }>(
    "SELECT id FROM evidence WHERE worktree = ? AND name = ? ORDER BY id DESC LIMIT 1",
    context.root,
    name,
  );
  return last !== undefined && voidReason(context, last.id) !== undefined;
}

/** The inputs that checks wrote since this result, or when each of them last ran. */
function writtenByChecks(store: Store, root: string, since: number): Set<string> {
  const rows = store.all<{ wrote: string; id: number }>(
    `SELECT wrote, max(id) AS id FROM evidence WHERE worktree = ?1 AND wrote IN (SELECT hash FROM trees)
       AND (id >= ?2 OR id IN (SELECT max(id) FROM evidence WHERE worktree = ?1 GROUP BY name))
     GROUP BY wrote`,
    root,
    since,
  );
  return new Set(rows.flatMap(({ wrote, id }) => {
    // What a check installed before it ran, it then read.
    const excused: Touch[] = id > since ? ["written", "installed"] : ["written"];
    return [...entriesOfTree(store, wrote)].filter(([, touch]) => excused.includes(touch as Touch))
      .map(([path]) => path);
  }));
}

function mattersGiven(written: Set<string>, partial: string[]) {
  const outputs = written.values().map((path) => path.slice(0, path.lastIndexOf("/") + 1));
  // Names come and go where checks write, and where a folder was only partly looked at.
  const unsteady = [...new Set([...outputs.filter((folder) => /[^./]/.test(folder)), ...partial])];
  return ({ path, before, after }: Change) => {
    const kind = (before ?? after)!.split(" ")[0];
    if (written.has(path) || kind === "partial") return false;
    if (kind !== "ignored" || (before && after)) return true;
    return !unsteady.some((folder) => path.startsWith(folder)) && (!after || actsByPresence(path));
  };
}
