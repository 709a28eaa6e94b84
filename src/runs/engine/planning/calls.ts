import { posix } from "node:path";
import { type IndexRequest, purposeOf, rankFiles, withIndex } from "../../../code/engine/mod.ts";
import type { EngineContext } from "../../../core/engine/context.ts";
import { detectStack, type Stack } from "../../../core/project/stack.ts";
import { clip } from "../../../lib/text/phrases.ts";
import { recallFor } from "../../../memory/engine/mod.ts";
import { slugOf } from "../create_run.ts";
import type { Lane } from "../model.ts";
import { divideByArea, type RelevantFiles } from "./area_paths.ts";
import { type Area, areaOf, packageOf } from "./areas.ts";
import { BUILDER_KINDS, type GoalReading, readGoal, type WorkKind } from "./goal.ts";
import { type PlannedTask, soloPlan, teamPlan, trivialPlan } from "./waves.ts";

const RANKED_FILES = 40;
const JOINT =
  /^(package(-lock)?\.json|pnpm-lock\.yaml|yarn\.lock|deno\.jsonc?|go\.(mod|sum)|Cargo\.(toml|lock)|pyproject\.toml|requirements\.txt|pom\.xml|Gemfile|(src\/|cmd\/[^/]+\/)?(main|app|index|lib|server|urls|routes?r?)\.\w+)$/;
const FILLER =
  /\b(add|build|create|implement|make|support|write|new|an?|the|to|for|with|that|page|feature)\b/gi;

/** A call of `plan_feature`, with what the host found out for it. */
export interface PlanRequest {
  goal: string;
  size?: Lane;
  lanes?: WorkKind[];
  includeDeploy?: boolean;
  maxParallel: number;
  checks: string[];
  index: IndexRequest;
}

/** Proposes tasks for a goal, from this project's stack and code. It starts no run. */
export async function planFeature(context: EngineContext, request: PlanRequest) {
  const { goal, checks, maxParallel } = request;
  const reading = readGoal(goal, request);
  const { partial, paths, ...survey } = await surveyProject(context, request);
  const slug = slugOf(goal.replace(FILLER, " "));
  const contractFile = `.graphyloop/contracts/${slug}.md`;
  const areas = reading.size === "trivial" ? [] : chooseAreas(reading, survey);
  const pathsByArea = divideByArea(survey, areas, slug.split("-")[0]!);
  const builders = areas.filter((area) => area !== "tests");
  const team = !reading.repair && (builders.length > 1 || reading.size === "heavy");
  const packages = new Set([
    ".",
    ...[...pathsByArea.values()].flatMap(({ owns }) => owns)
      .map((path) => packageOf(path, survey.stack)),
  ]);
  const joints = paths.filter((path) => {
    const folder = packageOf(path, survey.stack);
    return packages.has(folder) && JOINT.test(posix.relative(folder, path));
  });
  const blueprint = { goal, reading, pathsByArea, checks, joints, contractFile, maxParallel };
  const tasks = reading.size === "trivial"
    ? trivialPlan(blueprint, likeliestFiles(survey))
    : (team ? teamPlan : soloPlan)(blueprint);

  const guessed = (["size", "lanes"] as const).filter((part) => !request[part]);
  const invented = areas.filter((area) => pathsByArea.get(area)!.invented);
  const topic = { text: goal, paths: tasks.flatMap(({ owns }) => owns!) };
  const memories = await recallFor(context, topic, 3);
  const { languages, framework, orm, packageManager } = survey.stack;
  return {
    ...{ goal, slug, lane: reading.size, sensitive: reading.sensitive, guessed, tasks },
    shape: team
      ? SHAPES[Math.min(builders.length, 3)]![Number(reading.size === "heavy")]!
      : "no-fanout",
    lanes: [...new Set([...reading.kinds, ...builders])],
    contract: team ? { file: contractFile, freeze: "before the builders start" } : undefined,
    waves: wavesOf(tasks),
    squad: [...new Set(tasks.map(({ agent }) => agent!))],
    memories: memories.map((memory) => ({ ...memory, content: clip(memory.content, 400) })),
    stack: { languages, framework, orm, packageManager },
    services: servicesOf(goal, reading, survey.stack),
    notes: [
      guessed.length > 0 &&
      `Guessed ${
        guessed.join(" and ")
      } from English words in the goal and from the code; pass them to correct it`,
      invented.length > 0 &&
      `No ${invented.join(", ")} files exist yet, so those paths are guessed`,
      survey.ranked.length === 0 && paths.length > 0 &&
      "No file matched the goal: check each task's owns",
      checks.length === 0 &&
      "This project has no checks, so the run cannot end verified until it gets one",
      partial && "The index was not finished, so some files were not considered",
    ].filter((note) => note !== false),
  };
}

/** A team plan's name, by its number of builders and by whether it is heavy. */
const SHAPES = [[], ["single-service", "single-service"], ["two-lane", "two-lane"], [
  "fullstack",
  "heavy-fullstack",
]];

/** The providers whose keys the plan will need. */
function servicesOf(goal: string, { kinds, deploy }: GoalReading, stack: Stack): string[] {
  const supabase = /supabase/i.test(goal) ||
    (kinds.includes("data") && stack.packages.some((inside) => inside.supabase));
  const vercel = deploy && (stack.deployTarget === "vercel" || /vercel/i.test(goal));
  return [...supabase ? ["supabase"] : [], ...vercel ? ["vercel"] : []];
}

function surveyProject(context: EngineContext, request: PlanRequest) {
  const stack = detectStack(context.root);
  return withIndex(context, request.index, ({ index }) => {
    const areas = new Map<string, Area>();
    for (const file of index.files) {
      const area = areaOf(file.path, purposeOf(file), stack);
      if (area) areas.set(file.path, area);
    }
    const named = filesNamed(request.goal, index.paths());
    const matches = rankFiles(index, request.goal, RANKED_FILES);
    // A file that the goal names outweighs any that merely shares its words.
    const score = 2 * (matches[0]?.score ?? 1);
    const ranked = [
      ...named.map((path) => ({ path, score, purpose: purposeOf(index.file(path)!) })),
      ...matches.filter(({ path }) => !named.includes(path)),
    ];
    // Another package's tests are no place for this feature's.
    const touched = new Set([
      ".",
      ...ranked.slice(0, 10).filter(({ purpose }) => purpose === "source")
        .map(({ path }) => packageOf(path, stack)),
    ]);
    for (const [path, area] of areas) {
      if (area === "tests" && !touched.has(packageOf(path, stack))) areas.delete(path);
    }
    return { stack, areas, ranked, paths: index.paths(), partial: index.partial };
  });
}

/** The goal's own kinds of work, or else those of the files that match it best. */
function chooseAreas({ builders, repair }: GoalReading, { areas, ranked }: RelevantFiles): Area[] {
  const present = new Set(areas.values());
  const matched = ranked.filter(({ path }) => areas.has(path) && areas.get(path) !== "tests");
  const cutoff = repair ? 0.8 : 0.6;
  const strong = matched.slice(0, 5).filter(({ score }) => score >= matched[0]!.score * cutoff)
    .map(({ path }) => areas.get(path)).filter((area) => area !== "docs" && area !== "pipeline");
  // "Fix the page count" names no page: in a repair, the code's word outranks the goal's.
  const named = builders.filter((kind) => !repair || present.has(kind));
  const chosen = new Set([...named, ...named.length === 0 || repair ? strong : []]);
  const kinds = BUILDER_KINDS.filter((kind) => chosen.has(kind));
  if (kinds.length === 0) {
    kinds.push(present.has("frontend") && !present.has("backend") ? "frontend" : "backend");
  }
  const writesCode = kinds.some((kind) => kind !== "docs" && kind !== "pipeline");
  return writesCode && (present.has("tests") || areas.size === 0) ? [...kinds, "tests"] : kinds;
}

/** The files that a goal names, by path or by the end of one. Of namesakes, the outermost. */
function filesNamed(goal: string, paths: string[]): string[] {
  const words = goal.match(/[\p{L}\p{N}_./-]+/gu)?.map((word) => word.replace(/\.$/, "")) ?? [];
  return [...new Set(words)].flatMap((word) => {
    if (word === "README") return paths.filter((path) => /^README\b/.test(path));
    if (!/[./]/.test(word)) return [];
    return paths.filter((path) => `/${path}`.endsWith(`/${word}`))
      .sort((a, b) => a.length - b.length).slice(0, 1);
  });
}

/** For a trivial change: the files that match the goal about as well as the best does. */
function likeliestFiles({ ranked }: RelevantFiles): string[] {
  return ranked.slice(0, 3).filter(({ score }) => score >= ranked[0]!.score * 0.7)
    .map(({ path }) => path);
}

function wavesOf(tasks: PlannedTask[]) {
  return [...Map.groupBy(tasks, ({ wave }) => wave)].map(([wave, members]) => ({
    wave,
    name: members.length === 1
      ? members[0]!.lane
      : members[0]!.lane === "review"
      ? "verify"
      : "build",
    parallel: members.length > 1,
    taskIds: members.map(({ id }) => id),
  }));
}
