import { posix } from "node:path";
import {
  CodeGraph,
  familyOf,
  type FileChange,
  type IndexRequest,
  type ReachedTests,
  TimeLimit,
  traceTests,
  withIndex,
} from "../../../code/engine/mod.ts";
import type { EngineContext } from "../../../core/engine/context.ts";
import { decodeLossily } from "../../../lib/text/decode.ts";
import { divideCrates } from "./by_crates.ts";
import { divideTests, type Division } from "./by_modules.ts";
import { filesRead, judgeByRuns } from "./by_runs.ts";
import { deferred } from "./deferring.ts";
import { isProse, isSample, servesTests } from "./file_roles.ts";
import { type Inputs, inputsOf } from "./inputs.ts";
import { OutOfTime, ProjectTexts } from "./project_texts.ts";
import { failuresOf, recordOf, type TestRecord } from "./record/record.ts";
import type { CheckFacts, Edit, Selection } from "./selection.ts";
import { TestGraph } from "./test_graph.ts";
import { isInside, Workspace } from "./workspace.ts";

const MAX_MILLISECONDS = 60_000;
/** The nearest tests wait for this, and a change that takes longer to follow reaches most of them. */
const SYMBOLS_MILLISECONDS = 1_000;
const ABSTRACT_CLASS = /^(?:public )?(?:abstract class|interface) /m;
/** Tests may talk to what these start, and neither imports nor traces show that. */
const STARTS_A_SERVER =
  /(?<![&>])&(?![&>\d])|\b(?:start-server-and-test|start-test|wait-on|docker[ -]compose|docker run)\b/;

/** All that one choice is made from. */
interface Question {
  context: EngineContext;
  request: IndexRequest;
  workspace: Workspace;
  check: CheckFacts;
  inputs: Inputs;
  record?: TestRecord;
  failedAt: string[];
}

/** The checks of one change share what was read for the first of them. */
let latest: { change: string; workspace: Workspace } | undefined;

const traces = new WeakMap<Workspace, Map<string, Promise<ReachedTests>>>();

/** Decides what must run of a check after some edits. `change` is the same for the same edits. */
export async function chooseTests(
  context: EngineContext,
  request: IndexRequest,
  check: CheckFacts,
  { change, edits }: { change: string; edits: Edit[] },
): Promise<Selection> {
  const workspace = latest?.change === change
    ? latest.workspace
    : new Workspace(ProjectTexts.listedBy(context.root, request), check.packages);
  latest = { change, workspace };
  workspace.texts.deadline = performance.now() + MAX_MILLISECONDS;
  try {
    return await choose(context, request, workspace, check, edits);
  } catch (error) {
    if (!(error instanceof OutOfTime)) throw error;
    return { kind: "whole", why: "choosing its tests took too long", distance: 0 };
  }
}

async function choose(
  context: EngineContext,
  request: IndexRequest,
  workspace: Workspace,
  check: CheckFacts,
  edits: Edit[],
): Promise<Selection> {
  const record = recordOf(context, check.command).read();
  const failures = failuresOf(context, check.command).read();
  const inputs = inputsOf(workspace, check, edits, filesRead(record));
  const none: Selection = { kind: "none", why: whyNone(check, edits) };
  const isReached = inputs.distance < Infinity;
  if (!isReached && !failures) return none;
  const distance = isReached ? inputs.distance : 0;
  const whole = (why: string): Selection => ({ kind: "whole", why, distance });
  if (!isReached && failures?.places.length === 0) return whole("it failed when it last ran");
  if (check.isStatic) return whole("it reads what changed");
  if (inputs.doubt) return whole(inputs.doubt);
  const editsCode = inputs.code.length > 0;
  if (editsCode && check.commands.some((command) => STARTS_A_SERVER.test(command))) {
    return whole("it starts a program beside its tests");
  }

  const failedAt = failures?.places ?? [];
  const division = await divide({ context, request, workspace, check, inputs, record, failedAt });
  if (typeof division === "string") return whole(division);
  const { due, nearest, spared, isDeferred } = division;
  if (due.length === 0 && !editsCode && !failures && edits.every(({ path }) => isProse(path))) {
    return none;
  }
  if (Object.keys(spared).length === 0) {
    return { kind: "whole", why: "the change can reach every test", distance, nearest };
  }
  const left = Object.keys(spared).filter((test) => spared[test] === true);
  const tests = Object.values(spared).flatMap((names) => names === true ? [] : names).length;
  const homeOf = (path: string) =>
    familyOf(path) === "go" ? posix.dirname(path) : workspace.ownerOf(path);
  const packages = [...new Set(left.map(homeOf)).difference(new Set(due.map(homeOf)))];
  // Maven would take a base class to mean all tests, and those that extend it are due anyway.
  const canRun = (test: string) =>
    familyOf(test) !== "jvm" || !ABSTRACT_CLASS.test(workspace.texts.of(test));
  return {
    kind: "some",
    by: Object.keys(record?.suites ?? {}).length > 0 ? "runs" : "graph",
    distance,
    only: due.filter(canRun),
    nearest: nearest.filter(canRun),
    spared,
    leftOut: {
      files: left.length,
      ...tests > 0 && { tests },
      ...packages.length > 0 && { packages },
      ...isDeferred && { deferred: true },
    },
  };
}

function whyNone({ folder }: CheckFacts, edits: Edit[]): string {
  if (edits.length === 0) return "nothing changed";
  return edits.every(({ path }) => isProse(path))
    ? "only documents changed, and nothing that it runs names them"
    : `nothing changed that ${folder} uses`;
}

async function divide(question: Question): Promise<Division | string> {
  const { context, request, workspace, check, inputs, record, failedAt } = question;
  const changed = [...inputs.code.map(({ path }) => path), ...inputs.readers];
  const isRust = (path: string) => familyOf(path) === "rust";
  const runsCargo = check.commands.some((command) => /\bcargo\b/.test(command));
  if (runsCargo || changed.some(isRust)) {
    const isCargoAlone = check.commands.length === 1 && runsCargo &&
      !/[;&|]/.test(check.command.replace(/^cd \S+ &&/, ""));
    return isCargoAlone && changed.every(isRust)
      ? divideCrates(workspace, changed, failedAt)
      : "it joins Rust with other code";
  }

  const readers = inputs.readers.filter((path) => !inputs.code.some((edit) => edit.path === path));
  const edits = [...inputs.code, ...inputs.data, ...readers.map((path) => ({ path, lost: true }))];
  const runs = record && await judgeByRuns(record, workspace.texts, check, edits);
  const deleted = inputs.code.filter(({ after }) => !after).map(({ path }) => path);
  return await withIndex(context, request, async (refreshed) => {
    const { index } = refreshed;
    const trace = () =>
      traces.getOrInsert(workspace, new Map()).getOrInsertComputed(
        changed.join("\n"),
        () =>
          traceTests(
            context.root,
            refreshed,
            inputs.code.map(asFileChange),
            new TimeLimit(SYMBOLS_MILLISECONDS),
          ),
      );
    if (index.partial) return "the code index is not complete yet";
    const graph = new TestGraph(new CodeGraph(context.root, index, deleted), workspace, check);
    const tests = [...graph.tests.union(runs?.suites ?? new Set<string>())];
    const failed = failedAt.flatMap((place) =>
      tests.filter((test) => isInside(place || ".", test))
    );
    const astray = failedAt.find((place) =>
      workspace.texts.of(place) && !tests.some((test) => isInside(place, test))
    );
    if (astray) return `${astray} failed when it last ran`;
    const symbols = await symbolsReached(question, graph, trace);
    const division = divideTests(graph, inputs, { runs, failed, symbols, defers: check.defers });
    const changesSupport = changed.some((path) => servesTests(path) && !graph.tests.has(path));
    if (!check.defers || typeof division === "string" || changesSupport) return division;
    const { changes } = await trace();
    return deferred(workspace.texts, division, changes, failed) ?? division;
  });
}

function asFileChange({ path, before, lost }: Edit): FileChange {
  return { path, before: lost ? undefined : decodeLossily(before ?? new Uint8Array()) };
}

/** For a package that only uses what changed: the tests that the changed symbols reach, if that is sure. */
async function symbolsReached(
  { workspace, inputs }: Question,
  graph: TestGraph,
  trace: () => Promise<ReachedTests>,
) {
  const { code, readers, distance } = inputs;
  if (distance === 0 || distance === Infinity || readers.length > 0) return undefined;
  const between = new Set(code.flatMap(({ path }) => [...workspace.reachOf(path).keys()]));
  between.delete(".");
  if (!between.values().every((folder) => graph.seesInto(folder))) return undefined;
  const reached = await trace();
  return reached.unsure.every(({ path }) => isSample(path)) ? reached : undefined;
}
