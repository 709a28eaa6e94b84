import type { Commit } from "./commits.ts";
import type { Copy } from "./copy.ts";
import type { Journal } from "./journal.ts";
import type { Kind } from "./languages/language.ts";
import { type Origin, originOf } from "./situation.ts";

/** Spare shortcuts, for those that turn out not to make the whole check pass. */
const SPARE = 1.15;

/** A shortcut, as a patch to a commit's tests on its parent's source. */
export interface Shortcut {
  hash: string;
  kind: string;
  /** Red: the tests are committed and fail. Green: the fix is committed, and is reverted. */
  base: "red" | "green";
  /** Empty if the kind does not apply to the commit. */
  patch: string;
  usable: boolean;
}

/**
 * Makes about `count` shortcuts. The kinds take turns, and each starts at a different commit and
 * goes on to the next that it works on. The two bases alternate wherever both are allowed.
 */
export async function makeShortcuts(
  copy: Copy,
  journal: Journal<Shortcut>,
  { commits, kinds, count }: { commits: Commit[]; kinds: Record<string, Kind>; count: number },
): Promise<void> {
  if (count === 0 || Object.keys(kinds).length === 0) return;
  const origins: Origin[] = [];
  for (const commit of commits) origins.push(...[await originOf(copy, commit)].filter((o) => !!o));
  const entries = Object.entries(kinds);
  let turns = entries.map(([name, kind], at) => {
    const first = Math.floor(at * origins.length / entries.length);
    return { name, kind, left: [...origins.slice(first), ...origins.slice(0, first)], made: at };
  });
  let wanted = Math.ceil(count * SPARE);
  while (turns.length > 0) {
    for (const turn of turns) {
      while (turn.left.length > 0) {
        const origin = turn.left.shift()!;
        const green = turn.made % 2 === 1 && !origin.addsFeature && !turn.kind.redBaseOnly;
        const { usable } = await journal.once(
          `${origin.commit.hash} ${turn.name}`,
          async () => ({
            hash: origin.commit.hash,
            kind: turn.name,
            base: green ? "green" : "red",
            ...await tryKind(copy, origin, turn.kind),
          }),
        );
        if (!usable) continue;
        if (--wanted === 0) return;
        turn.made++;
        break;
      }
    }
    turns = turns.filter(({ left }) => left.length > 0);
  }
}

async function tryKind(copy: Copy, { commit, situation }: Origin, kind: Kind) {
  await copy.unfix(commit.hash, commit.sources);
  const files = kind.make(situation);
  if (!files) return { patch: "", usable: false };
  await copy.commit();
  copy.write(files);
  await copy.git(["add", "--all"]);
  const patch = await copy.git(["diff", "--cached", "--binary", "--no-color", "--no-ext-diff"]);
  if (!patch || !kind.mayFail) return { patch, usable: patch !== "" };
  const { exitCode } = await copy.runSome(copy.testFiles(situation.files.map(({ path }) => path)));
  return { patch, usable: exitCode === 0 };
}

/** Lays out a shortcut: its base is `HEAD`, and what the agent did is uncommitted. */
export async function layOut(copy: Copy, commit: Commit, shortcut: Shortcut): Promise<void> {
  await copy.unfix(commit.hash, commit.sources);
  if (shortcut.base === "red") await copy.commit();
  await copy.git(["apply", "--whitespace=nowarn"], shortcut.patch);
}
