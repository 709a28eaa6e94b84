import { isTestPath } from "../../../code/engine/mod.ts";
import { decodeLossily } from "../../../lib/text/decode.ts";
import { isModule, moduleName, servesTests } from "./file_roles.ts";
import type { ProjectTexts } from "./project_texts.ts";
import { MAX_AGE_MS } from "./record/keep.ts";
import type { RecordedRun, TestRecord } from "./record/record.ts";
import { READ } from "./record/traces.ts";
import type { CheckFacts, Edit } from "./selection.ts";
import { divide } from "./units/divide.ts";
import { partOf, type Ripple, Ripples } from "./units/ripples.ts";

/** With these, a wrong type fails a test, or is part of the program. */
const RUNS_TYPES = /\bts-jest\b|\bts-node\b|emitDecoratorMetadata"\s*:\s*true/;
const ONLY_TYPES = /\.pyi$|\.d\.[cm]?ts$/;
const CHOOSES_COMPILER =
  /(?:^|\/)(?:package\.json|tsconfig[\w.-]*\.json|jest\.config\.\w+|\.mocharc\.\w+)$/;

/** A test is `unknown` if it was not recorded, or other changes may have altered what it runs. */
type Standing = "due" | "spared" | "unknown";

/** What earlier runs say of a change. */
export interface RunsVerdict {
  /** The tests of each file that they saw. A file as a whole is one test, named "". */
  suites: Map<string, { name: string; standing: Standing }[]>;
  /** The files that some test loaded. */
  loaded: Set<string>;
  /** Edits to code that no test loaded: it may be built first, or run in another process. */
  unseen: string[];
  /** The loaded files that were edited or might no longer load, and that no due test is seen to run. */
  untried: string[];
  /** The edited files in which more than the bodies of functions changed. */
  reshaped: string[];
}

/** The files that the tests of a record read as data. */
export function filesRead(record: TestRecord | undefined): Set<string> {
  const parts = Object.values(record?.runs ?? {}).flatMap(({ parts }) => parts);
  return new Set(parts.filter((part) => part.endsWith(`\n${READ}`)).map(fileOf));
}

/**
 * A test does what it did when it was recorded, unless something that it ran then is different now.
 * If it does, and ran nothing that the edits touch, it did the same before them.
 */
export async function judgeByRuns(
  record: TestRecord,
  texts: ProjectTexts,
  check: CheckFacts,
  edits: Edit[],
): Promise<RunsVerdict> {
  const runs = new Map(
    Object.entries(record.runs).filter(([, { at }]) => Date.now() - at < MAX_AGE_MS),
  );
  const known = new Set(runs.values().flatMap(({ parts }) => parts));
  const loaded = new Set(known.values().filter((part) => part.endsWith("\n")).map(fileOf));
  const compilers = texts.paths.filter((path) => CHOOSES_COMPILER.test(path));
  const typesRun = texts.matching(RUNS_TYPES, compilers).length > 0 ||
    RUNS_TYPES.test(check.commands.join());
  const ripples = new Ripples(texts, [...loaded], { typesRun, wasRun: (part) => known.has(part) });

  const edited = new Map<string, Ripple>();
  for (const { path, before, lost } of edits) {
    const old = lost ? undefined : before ? await divide(path, decodeLossily(before)) : [];
    edited.set(path, await ripples.from(path, old));
  }
  const changesCode = edits.some(({ path }) => !isTestPath(path));
  const drifts = new Map<string, Promise<Ripple>>();
  const standings = new Map<string, (footprint: number) => Standing>();
  for (const [id, run] of runs) {
    const since = new Map<string, Ripple>();
    for (const [path, hash] of Object.entries(run.files)) {
      if (texts.hashOf(path) === hash) continue;
      const drift = () => ripples.from(path, record.units[hash]);
      since.set(path, await drifts.getOrInsertComputed(partOf(path, hash), drift));
    }
    const isDue = alteredIn(run, edited, record, changesCode);
    const isStale = alteredIn(run, since, record, false);
    standings.set(id, (at) => isDue(at) ? "due" : isStale(at) ? "unknown" : "spared");
  }

  const suites: RunsVerdict["suites"] = new Map();
  const tried = new Set<string>();
  for (const [suite, tests] of Object.entries(record.suites)) {
    if (!tests.some(([, run]) => runs.has(run!))) continue;
    suites.set(
      suite,
      tests.map(([name, id, footprint]) => {
        const standing = standings.get(id!)?.(footprint!) ?? "unknown";
        if (standing === "due") {
          const { parts, footprints } = runs.get(id!)!;
          for (const part of footprints[footprint!]!.parts) tried.add(fileOf(parts[part]!));
        }
        return { name, standing };
      }),
    );
  }
  const reshaped = new Set(edited.values().flatMap((ripple) => ripple.reshaped));
  // A new module that only defines things is reached through the edit that imports it.
  const isInert = ({ path, before, lost }: Edit) =>
    !before && !lost && !edited.get(path)!.parts.has(partOf(path)) &&
    edits.some((other) => other.path !== path && texts.of(other.path).includes(moduleName(path)));
  const mayRun = ({ path }: Edit) =>
    isModule(path) && edited.get(path)!.isReal && (typesRun || !ONLY_TYPES.test(path));
  return {
    suites,
    loaded,
    unseen: edits.filter((edit) => !loaded.has(edit.path) && mayRun(edit) && !isInert(edit)).map((
      { path },
    ) => path),
    untried: [...reshaped.union(edited).intersection(loaded).difference(tried)],
    reshaped: [...reshaped.intersection(edited)],
  };
}

/** Tells of a run's footprints whether the ripples of these files meet them. */
function alteredIn(
  run: RecordedRun,
  ripples: Map<string, Ripple>,
  record: TestRecord,
  changesCode: boolean,
) {
  const parts = new Set(ripples.values().flatMap(({ parts }) => parts));
  for (const path of ripples.keys()) parts.add(partOf(path, READ));
  // A test file that changed may hold new tests, so all of it runs.
  const changedSuites = new Set(ripples.keys().filter((path) => path in record.suites));
  const isOfASuite = (part: string) =>
    part.endsWith("\n") && fileOf(part) in record.suites && servesTests(fileOf(part));
  const meets = run.parts.map((part) =>
    parts.has(part) || (isOfASuite(part) && changedSuites.has(fileOf(part)))
  );
  // Where tests share a process all files are loaded for all, but a test file's loading is its own.
  const meetsAll = run.parts.map((part, at) => meets[at] && !isOfASuite(part));
  const alters = (at: number, among: (boolean | undefined)[]) => {
    const { parts, opaque } = run.footprints[at]!;
    return (opaque && changesCode) || parts.some((part) => among[part]);
  };
  const shared = new Map<number, boolean>();
  return (at: number) =>
    alters(at, meets) ||
    run.footprints[at]!.restsOn.some((base) =>
      shared.getOrInsertComputed(base, () => alters(base, meetsAll))
    );
}

function fileOf(part: string): string {
  return part.slice(0, part.indexOf("\n"));
}
