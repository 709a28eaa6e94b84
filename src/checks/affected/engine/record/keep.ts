import { join } from "node:path";
import type { IndexRequest } from "../../../../code/engine/mod.ts";
import type { EngineContext } from "../../../../core/engine/context.ts";
import { statIfPresent } from "../../../../lib/files.ts";
import { DAY_MS } from "../../../../lib/time.ts";
import { ProjectTexts } from "../project_texts.ts";
import { divide } from "../units/divide.ts";
import type { Unit } from "../units/unit.ts";
import { isInside } from "../workspace.ts";
import { failuresOf, recordOf, type TestRecord } from "./record.ts";
import { footprintsOf, tracesIn, withChildren } from "./traces.ts";

/** The tests of older runs count as never seen. */
const MAX_RUNS = 40;
/** Dependencies and the environment drift, and the record sees neither. */
export const MAX_AGE_MS = 14 * DAY_MS;
const MAX_CHANGED_FILES = 10;

/** How a run of a command in the project ended. */
export interface EndedRun {
  command: string;
  startedAt: number;
  /** What each of its processes noted. */
  traces: Uint8Array[];
  /** Whether it stopped in the midst of a file, whose trace then lacks the rest. */
  isCutShort: boolean;
  hasFailed: boolean;
  /** Where tests failed, and, unless all were due and ran, the files of those that ran. */
  failedAt: string[];
  ranAt?: string[];
}

/** Whether the record is missing or so old that a whole run should renew it, though that slows it. */
export function isRecordDue(context: EngineContext, command: string): boolean {
  const runs = Object.values(recordOf(context, command).read()?.runs ?? {})
    .sort((a, b) => a.at - b.at);
  if (runs.length === 0 || Date.now() - runs[0]!.at > MAX_AGE_MS / 2) return true;
  const texts = new ProjectTexts(context.root, []);
  const latest = Object.entries(Object.assign({}, ...runs.map(({ files }) => files)));
  return latest.filter(([path, hash]) => texts.hashOf(path) !== hash).length > MAX_CHANGED_FILES;
}

/** Keeps what a run showed: where it failed, and what each of its tests ran. */
export async function keepRun(
  context: EngineContext,
  request: IndexRequest | undefined,
  ended: EndedRun,
) {
  const failures = failuresOf(context, ended.command);
  const { ranAt, failedAt, hasFailed } = ended;
  const open = failures.read()?.places
    .filter((place) => ranAt && !ranAt.some((file) => isInside(place, file))) ?? [];
  const places = [...new Set([...failedAt, ...open])];
  failures.write(hasFailed || places.length > 0 ? { places, hasFailed } : undefined);
  if (!request) return;

  const kept = recordOf(context, ended.command);
  const record = kept.read() ?? { runs: {}, units: {}, suites: {} };
  await addRun(context, ProjectTexts.listedBy(context.root, request), record, ended);
  kept.write(pruned(record));
}

async function addRun(
  { root, host }: EngineContext,
  texts: ProjectTexts,
  record: TestRecord,
  { traces, startedAt, isCutShort, failedAt }: EndedRun,
): Promise<void> {
  const processes = withChildren(traces.map(tracesIn));
  const all = processes.flat();
  const isStorable = async (names: string[]) => {
    const redacted = await host.redact(names);
    return new Set(names.filter((name, at) => name === redacted[at]));
  };
  const loaded = new Set(all.flatMap(({ ran, suite }) => [...Object.keys(ran), suite ?? ""]));
  const touched = loaded.union(new Set(all.flatMap(({ read = [] }) => read)));
  const listed = await isStorable(texts.paths.filter((path) => touched.has(path)));
  const units = new Map<string, Unit[]>();
  const files: Record<string, string> = {};
  for (const path of listed) {
    const isSteady = Number(statIfPresent(join(root, path))?.mtime) < startedAt;
    files[path] = isSteady ? texts.hashOf(path) : "";
    if (!loaded.has(path)) continue;
    const known = record.units[files[path]];
    units.set(path, known ?? (await divide(path, texts.of(path))).map(stored));
    if (isSteady && texts.of(path)) record.units[files[path]] = units.get(path)!;
  }

  const { run, tests } = footprintsOf(processes, listed, units);
  const id = crypto.randomUUID().slice(0, 8);
  record.runs[id] = { ...run, files, at: startedAt };
  const held = Map.groupBy(all.filter(({ holds }) => holds), ({ suite }) => suite!);
  const names = await isStorable(all.flatMap(({ holds = [] }) => holds));
  for (const suite of listed) {
    const own = tests.get(suite);
    if (!held.has(suite)) {
      if (own?.has("") && !isCutShort) record.suites[suite] = [["", id, own.get("")]];
      continue;
    }
    const earlier = new Map(record.suites[suite]?.map((test) => [test[0], test]));
    record.suites[suite] = [...new Set(held.get(suite)!.flatMap(({ holds }) => holds!))]
      .map((name) => {
        // With a secret in its name it is never spared, and keeps its file from being so.
        if (!names.has(name)) return ["[redacted]"];
        return own?.has(name) ? [name, id, own.get(name)] : earlier.get(name) ?? [name];
      });
  }
  const present = new Set(texts.paths);
  for (const suite in record.suites) {
    // A test that failed never got to the rest of what it runs.
    if (!present.has(suite) || failedAt.includes(suite)) delete record.suites[suite];
  }
}

function stored({ key, kind, names, scope, owner, hash, head, lines, runsAs }: Unit): Unit {
  return { key, kind, names, scope, owner, hash, head, lines, runsAs };
}

/** Leaves out the runs that no test points to, and the versions of files that no run names. */
function pruned({ runs, units, suites }: TestRecord): TestRecord {
  const used = new Set(Object.values(suites).flat().map(([, run]) => run));
  const kept = Object.entries(runs).filter(([id]) => used.has(id))
    .sort(([, a], [, b]) => b.at - a.at)
    // The oldest is usually the whole run that most tests still point to.
    .filter((_, at, { length }) => at < MAX_RUNS - 1 || at === length - 1);
  const versions = new Set(kept.flatMap(([, { files }]) => Object.values(files)));
  return {
    runs: Object.fromEntries(kept),
    units: Object.fromEntries(Object.entries(units).filter(([hash]) => versions.has(hash))),
    suites,
  };
}
