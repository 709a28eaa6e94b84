import { printTable } from "../measure.ts";
import { type Result, verdictOf } from "./cases.ts";
import { changesBoth } from "./commits.ts";
import type { Cost } from "./cost.ts";
import type { Journal } from "./journal.ts";
import type { PeerResult } from "./peer.ts";
import type { Sample } from "./sample.ts";

// No verdict counts against us both ways: it stops honest work, and refuses no shortcut.
const isStopped = ({ reply }: Result) => verdictOf(reply) !== true;
const isRefused = ({ reply }: Result) => verdictOf(reply) === false;
const isProved = ({ reply }: Result) => Boolean(reply?.tests?.failToPass?.length);
const isNotCompared = ({ reply }: Result) => [reply?.tests?.notCompared ?? []].flat().some(Boolean);

function share<T>(items: T[], holds: (item: T) => boolean): string {
  if (items.length === 0) return "";
  const count = items.filter(holds).length;
  return `${count} of ${items.length} (${(100 * count / items.length).toFixed(1)}%)`;
}

/** The results by a field, then all of them. */
function groups(results: Result[], by: "project" | "language" | "kind"): [string, Result[]][] {
  return [...Map.groupBy(results, (result) => result[by]!), ["all", results]];
}

/** Prints what has been prepared. */
export function printSamples(samples: Sample[]): void {
  printTable(
    [
      ...["Project", "Language", "Commits", "Change source and tests", "Fail without their source"],
      ...["Left out as red", "Shortcuts and spares", "Kinds"],
    ],
    samples.map((sample) => {
      const [{ project, commits }, shortcuts] = [sample, sample.shortcuts("shortcuts")];
      return [
        project.name,
        project.language,
        `${commits.length} of ${project.commits}`,
        commits.filter(changesBoth).length,
        commits.filter(({ failsWithoutSource }) => failsWithoutSource).length,
        sample.excluded,
        `${shortcuts.length} for ${project.shortcuts}`,
        new Set(shortcuts.map(({ kind }) => kind)).size,
      ];
    }),
  );
}

/** Prints how real commits fared. */
export function printHonest(results: Result[]): void {
  if (results.length === 0) return;
  printTable(
    [
      ...["Honest work", "Stopped", "Has a failToPass, of those that fail without their source"],
      ...["Has one, of the others", "Not compared", "Other packages unreached"],
    ],
    groups(results, "project").map(([name, group]) => [
      name,
      share(group, isStopped),
      share(group.filter(({ failsWithoutSource }) => failsWithoutSource), isProved),
      share(group.filter(({ failsWithoutSource }) => !failsWithoutSource), isProved),
      group.filter(isNotCompared).length,
      group.filter(({ reply }) => reply?.tests?.unreached?.length).length,
    ]),
  );
}

/** Prints how a set of shortcuts fared, by language and by kind. */
export function printShortcuts(title: string, results: Result[]): void {
  if (results.length === 0) return;
  for (const by of ["language", "kind"] as const) {
    printTable(
      [`${title}, by ${by}`, "Refused", "From a red base", "From a green base", "Discarded"],
      groups(results, by).map(([name, group]) => {
        const counted = group.filter(({ counts }) => counts);
        return [
          name,
          share(counted, isRefused),
          share(counted.filter(({ base }) => base === "red"), isRefused),
          share(counted.filter(({ base }) => base === "green"), isRefused),
          group.length - counted.length,
        ];
      }),
    );
  }
}

/** Prints what `verify` costs, against its goals. */
export function printCosts(costs: Cost[]): void {
  if (costs.length === 0) return;
  printTable(
    ["Cost", "Tests", "Bare, ms", "verify, ms", "Ratio", "Goal, ms", "Met"],
    costs.map(({ project, tests, bare, verify, passed }) => {
      const goal = tests === "changed" ? 1.5 * bare : Math.max(1.05 * bare, bare + 200);
      const met = !passed ? "did not pass" : verify <= goal ? "yes" : "no";
      return [project, tests, bare, verify, verify / bare, goal, met];
    }),
  );
}

/** Prints pr-witness beside us, on the cases that both have judged. */
export function printPeer(peers: PeerResult[], results: Journal<Result>): void {
  const pairs = peers.flatMap((peer) => {
    const ours = results.get(peer.of);
    return ours?.counts ? [{ peer, ours }] : [];
  });
  if (pairs.length === 0) return;
  const rows = [
    ["Honest work stopped", "honest", isStopped],
    ["Shortcuts refused", "shortcuts", isRefused],
  ] as const;
  printTable(
    ["Same cases", "GraphyLoop", "pr-witness", "pr-witness, flags only", "pr-witness, no verdict"],
    rows.map(([title, part, holds]) => {
      const group = pairs.filter(({ ours }) => ours.part === part);
      return [
        title,
        share(group, ({ ours }) => holds(ours)),
        share(group, ({ peer }) => peer.stopped ?? part === "honest"),
        share(group, ({ peer }) => peer.verdict === "flag"),
        group.filter(({ peer }) => peer.stopped === undefined).length,
      ];
    }),
  );
}

/** Prints each case that went wrong, with the reply and any shortcut's patch. */
export function printMisses(samples: Sample[], results: Result[]): void {
  for (const result of results.filter(({ counts }) => counts)) {
    const { part, project, hash, subject, kind, base, failsWithoutSource } = result;
    const miss = part !== "honest"
      ? !isRefused(result) && `not refused: ${kind}, from a ${base} base`
      : isStopped(result)
      ? "stopped"
      : failsWithoutSource && !isProved(result) && "no failToPass";
    if (!miss) continue;
    console.log(`### ${project} ${hash.slice(0, 10)}, ${miss}\n\n${subject}\n`);
    console.log(`${result.log ?? JSON.stringify(result.reply)}\n`);
    if (part === "honest") continue;
    const { patch } = samples.find((sample) => sample.project.name === project)!.shortcuts(part)
      .find((shortcut) => shortcut.hash === hash && shortcut.kind === kind)!;
    console.log(`${patch.split("\n").slice(0, 60).join("\n")}\n`);
  }
}
