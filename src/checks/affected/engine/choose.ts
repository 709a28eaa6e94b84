import { posix } from "node:path";
import { CodeGraph, familyOf, type IndexRequest, withIndex } from "../../../code/engine/mod.ts";
import type { EngineContext } from "../../../core/engine/context.ts";
import { cratesReached } from "./by_crates.ts";
import { type GraphReach, reachByGraph } from "./by_graph.ts";
import { isModule, isProse } from "./file_roles.ts";
import { ProjectTexts } from "./project_texts.ts";
import { commandsRead, readersOf } from "./prose.ts";
import type { CheckFacts, Edit, Selection } from "./selection.ts";
import { isInside, Workspace } from "./workspace.ts";

/** The languages whose runners can be told to run some tests only. */
const SELECTABLE = /^(?:script|python|go|rust|jvm)$/;
const ABSTRACT_CLASS = /^(?:public )?(?:abstract class|interface) /m;

/** Decides what must run of a check after some edits. */
export async function chooseTests(
  context: EngineContext,
  request: IndexRequest,
  check: CheckFacts,
  given: Edit[],
): Promise<Selection> {
  const workspace = new Workspace(new ProjectTexts(context.root, request), check.packages);
  const distanceOf = ({ path }: Edit) =>
    Math.min(
      ...isInside(check.folder, path) ? [0] : workspace.reachOf(path).entries()
        .filter(([folder]) => isInside(check.folder, folder)).map(([, distance]) => distance),
    );
  const edits = withReaders(workspace.texts, check, given)
    .filter((edit) => distanceOf(edit) < Infinity);
  if (edits.length === 0) return { kind: "none", why: whyNone(check, given) };
  const distance = Math.min(...edits.map(distanceOf));
  const whole = (why: string): Selection => ({ kind: "whole", why, distance });
  if (check.isStatic) return whole(`it may read ${edits[0]!.path}`);
  const unknown = edits.find(({ path }) => !isModule(path) || !SELECTABLE.test(familyOf(path)!));
  if (unknown) return whole(`${unknown.path} may bear on any test`);

  const reach = await reachOf(context, request, workspace, check, edits);
  if ("whole" in reach) return whole(reach.whole);
  const { tests, reached } = reach;
  const only = [...new Set([...tests, ...reached.keys().filter((path) => path.endsWith(".rs"))])]
    .filter((test) => reached.has(test))
    .filter((test) => familyOf(test) !== "jvm" || !ABSTRACT_CLASS.test(workspace.texts.of(test)))
    .sort((a, b) => reached.get(a)! - reached.get(b)! || 0);
  const left = tests.filter((test) => !reached.has(test));
  if (left.length === 0) return whole("the change can reach every test");
  const homeOf = (path: string) =>
    familyOf(path) === "go" ? posix.dirname(path) : workspace.ownerOf(path);
  const packages = [...new Set(left.map(homeOf)).difference(new Set(only.map(homeOf)))];
  return {
    kind: "some",
    by: "graph",
    distance,
    only,
    nearest: only.filter((test) => reached.get(test)! <= 1),
    spared: Object.fromEntries(left.map((test) => [test, true])),
    leftOut: { files: left.length, ...packages.length > 0 && { packages } },
  };
}

/** Puts in the place of prose whatever may read it. */
function withReaders(texts: ProjectTexts, check: CheckFacts, edits: Edit[]): Edit[] {
  return edits.flatMap((edit) =>
    !isProse(edit.path) || commandsRead(check.commands, edit.path)
      ? [edit]
      : readersOf(texts, edit.path).map((path) => ({ path, lost: true }))
  );
}

function whyNone({ folder }: CheckFacts, edits: Edit[]): string {
  if (edits.length === 0) return "nothing changed";
  return edits.every(({ path }) => isProse(path))
    ? "only documents changed, and nothing that it runs names them"
    : `nothing changed that ${folder} uses`;
}

async function reachOf(
  context: EngineContext,
  request: IndexRequest,
  workspace: Workspace,
  check: CheckFacts,
  edits: Edit[],
): Promise<GraphReach> {
  const changed = [...new Set(edits.map(({ path }) => path))];
  const families = new Set(changed.map(familyOf));
  const others = workspace.texts.paths.filter((path) => isInside(check.folder, path));
  if (families.has("rust")) {
    const isAlone = families.size === 1 && check.commands.every((text) => /\bcargo\b/.test(text));
    return (isAlone && cratesReached(workspace, changed)) ||
      { whole: "it tests more than Cargo's crates" };
  }
  if (/\bcargo\b/.test(check.commands.join()) && others.some((path) => path.endsWith(".rs"))) {
    return { whole: "its crates may use files of other languages" };
  }
  const deleted = edits.filter(({ after, before }) => before && !after).map(({ path }) => path);
  return await withIndex(
    context,
    request,
    ({ index }) =>
      index.partial
        ? { whole: "the code index is not complete yet" }
        : reachByGraph(new CodeGraph(context.root, index, deleted), workspace, check, changed),
  );
}
