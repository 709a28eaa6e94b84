import type { EngineContext } from "../../../core/engine/context.ts";
import { Refusal } from "../../../core/errors.ts";
import type { Input } from "../../../core/project/inputs/find_inputs.ts";
import { ABSENT } from "../../../lib/stamp.ts";
import { lastSnapshotOf, type Snapshot, takeSnapshot } from "../snapshot.ts";
import { entriesOfTree, type Entry, saveTree, splitIntoParts } from "../trees.ts";
import { Glimpses, type Passage } from "./glimpses.ts";

const LOOK_EVERY_MS = 25;

/** What happened to a file while a check ran. An input that ends up different was `written`. */
export type Touch = Passage | "written" | "installed";

/** What a check ran on, as stored trees. */
export interface Watched {
  tree: string;
  treeAfter: string;
  inputs: string;
  /** What the check writes by itself. */
  wrote?: string;
  /** What was touched under it, and not by itself as far as is known. */
  restored?: string;
}

interface Watch {
  before: Snapshot;
  glimpses: Glimpses;
  /** What the check was seen to write in earlier runs. */
  known: Map<string, string>;
  /** In a second run, what the first touched. */
  first?: Map<string, Touch>;
}

const watches = new Map<number, Watch>();
let nextHandle = 0;

/** Takes the snapshot before a check, unless the last one was of `tree`, and returns a handle. */
export async function beginWatch(context: EngineContext, name: string, tree?: string) {
  const before = lastSnapshotOf(context, tree) ?? await takeSnapshot(context);
  const last = context.store.get<{ wrote: string | null }>(
    `SELECT (SELECT hash FROM trees WHERE hash = wrote) AS wrote FROM evidence WHERE name = ?
     ORDER BY id DESC LIMIT 1`,
    name,
  );
  const known = entriesOfTree(context.store, last?.wrote ?? undefined);
  const handle = nextHandle++;
  watches.set(handle, { before, known, glimpses: glimpsesOf(before, known.keys()) });
  return handle;
}

/** Looks at the files until the watch is dropped. While this call lasts, the engine is kept. */
export async function keepWatch(_: EngineContext, handle: number): Promise<void> {
  while (watches.has(handle)) {
    await new Promise((resolve) => setTimeout(resolve, LOOK_EVERY_MS));
    watches.get(handle)?.glimpses.look();
  }
}

/** Forgets a watch. */
export function dropWatch(_: EngineContext, handle: number): void {
  watches.delete(handle);
}

/**
 * Says what a check ran on, now that it has ended. It returns nothing if the check must run once
 * more, which shows whether the files that were touched meanwhile are its own doing.
 */
export async function judgeWatch(
  context: EngineContext,
  handle: number,
  mayRepeat: boolean,
): Promise<Watched | undefined> {
  const watch = watches.get(handle);
  if (!watch) {
    throw new Refusal("unavailable", "The engine stopped during the check. Repeat the call");
  }
  const { before, glimpses, known, first } = watch;
  const after = await takeSnapshot(context);
  const { outputs, suspect } = inputsTouched(before.inputs, after.inputs);
  const files = [
    ...after.stamps.keys().filter((path) =>
      before.stamps.has(path) && before.stamps.get(path) !== after.stamps.get(path)
    ),
    ...glimpses.seen(),
  ];
  const found = [
    ...files.map((path): [string, Touch] => [path, glimpses.passageOf(path)]),
    ...suspect,
  ];
  // What is known has come out of the store, where names are redacted.
  const names = await context.host.redact(found.map(([path]) => path));
  const touched = new Map(found.map(([, touch], at) => [names[at]!, touch]));

  // A run that failed early did not get to the files that the check rewrites.
  const isKept = ([path]: Entry) => after.stamps.has(path);
  const isOwn = ([path, touch]: [string, Touch]) =>
    touch !== "swapped" &&
    (first?.has(path) || known.get(path) === touch || (touch === "rewritten" && known.has(path)));
  const strange = [...touched].filter((entry) => !isOwn(entry));
  const isVoidAnyway = before.tree !== after.tree ||
    strange.some(([, touch]) => touch === "swapped");
  if (strange.length > 0 && mayRepeat && !first && !isVoidAnyway) {
    const suspects = [...known.keys(), ...files];
    const carried = new Map([...known.entries().filter(isKept), ...outputs]);
    watches.set(handle, {
      before: after,
      known: carried,
      first: touched,
      glimpses: glimpsesOf(after, suspects),
    });
    return undefined;
  }
  const wrote = new Map(first ? known : known.entries().filter(isKept));
  for (const [path, touch] of [...outputs, ...touched.entries().filter(isOwn)]) {
    if (touch !== "rewritten" || wrote.get(path) !== "rebuilt") wrote.set(path, touch);
  }
  const save = async (kind: "wrote" | "restored", entries: Entry[]) =>
    entries.length > 0 ? await saveTree(context, kind, splitIntoParts(entries)) : undefined;
  return {
    // A long check may outlast the keeping of a tree that nothing refers to yet.
    tree: await saveTree(context, "files", before.parts),
    treeAfter: after.tree,
    inputs: after.inputsTree,
    wrote: await save("wrote", [...wrote]),
    restored: await save("restored", strange),
  };
}

/** A file that is absent before and after leaves no stamp, so only looking can find it. */
function glimpsesOf({ root, stamps }: Snapshot, suspects: Iterable<string>): Glimpses {
  const absent = stamps.keys().filter((path) => stamps.get(path) === ABSENT);
  return new Glimpses(root, stamps, [...suspects, ...absent]);
}

/** The inputs that were touched: those taken for the check's outputs, and those in doubt. */
function inputsTouched(before: Input[], after: Input[]) {
  const [old, now] = [before, after].map((inputs) =>
    new Map(inputs.map((input) => [input.path, input]))
  );
  const outputs: [string, Touch][] = [];
  const suspect: [string, Touch][] = [];
  for (const [path, { kind }] of new Map([...old!, ...now!])) {
    const [from, to] = [old!.get(path), now!.get(path)];
    if (from?.stamp === to?.stamp) continue;
    if (kind === "ignored") outputs.push([path, "written"]);
    if (kind === "packages") outputs.push([path, "installed"]);
    if (kind === "setting") suspect.push([path, from?.mark === to?.mark ? "rewritten" : "written"]);
  }
  return { outputs, suspect };
}
