import type { Checks } from "../../../checks/engine/mod.ts";
import { type IndexRequest, withIndex } from "../../../code/engine/mod.ts";
import type { EngineContext } from "../../../core/engine/context.ts";
import type { Stack } from "../../../core/project/stack.ts";
import { isStopWord } from "../../../lib/text/analyser.ts";
import { clip, quoteList } from "../../../lib/text/phrases.ts";
import { recallFor } from "../../../memory/engine/mod.ts";
import { slugOf } from "../create_run.ts";
import type { Lane } from "../model.ts";
import { riskOf, SENSITIVE } from "../risk.ts";
import { changeClaim, wordingClaim } from "./owning/change_paths.ts";
import { checkChooser } from "./owning/checks.ts";
import { divideFeature } from "./owning/feature_paths.ts";
import { splitGoal } from "./parts.ts";
import { BUILDER_KINDS, readGoal, type WorkKind } from "./reading/goal.ts";
import { readRequest, type Request } from "./reading/request.ts";
import { ProjectWords } from "./reading/vocabulary.ts";
import { type Survey, surveyOf } from "./survey.ts";
import { buildersFor } from "./team.ts";
import {
  changeStep,
  DEPLOY,
  judgeStep,
  numbered,
  partWaves,
  teamWaves,
  trivialWaves,
  wavesOf,
} from "./waves.ts";

const FILLER = /^(add|build|create|implement|make|support|write|new|want|need|page|feature)$/;
/** A team plan's name, by its number of builders. */
const SHAPES = ["no-fanout", "single-service", "two-lane", "fullstack"];

/** What a caller says of the plan that it wants. */
export interface PlanWishes {
  goal: string;
  size?: Lane;
  lanes?: WorkKind[];
  includeDeploy?: boolean;
  maxParallel: number;
}

/** The same, with what the host found out for it. */
export interface PlanRequest extends PlanWishes {
  checks: Checks;
  index: IndexRequest;
  /** What `recentHistory` gives. */
  history: string;
}

/** Proposes tasks for a goal, from this project's code and history. It starts no run. */
export async function planFeature(context: EngineContext, call: PlanRequest) {
  const plan = await withIndex(
    context,
    call.index,
    ({ index }) => planIn(surveyOf(context, index, call.history), call),
  );
  const topic = { text: call.goal, paths: plan.tasks.flatMap(({ owns }) => owns) };
  const memories = await recallFor(context, topic, 3);
  return {
    ...plan,
    memories: memories.map((own) => ({ ...own, content: clip(own.content, 400) })),
  };
}

function planIn(survey: Survey, call: PlanRequest) {
  const { goal, size, lanes, checks } = call;
  const words = new ProjectWords(survey);
  const request = readRequest(survey, words, goal, lanes);
  const { kinds, english } = request;
  const slug = slugOf(english.toLowerCase().replace(/\w+/g, (word) => isFiller(word) ? "" : word));
  const contractFile = `.graphyloop/contracts/${slug}.md`;
  const work = workFor(survey, words, request, call, contractFile);
  const { team, unmatched } = work;
  const steps = work.waves.flat();

  // What the caller states can make a plan heavier, and never lighter.
  const risk = riskOf(goal, steps.flatMap(({ owns }) => owns!));
  const sensitive = risk.sensitive || !!lanes?.some((kind) => SENSITIVE.includes(kind));
  const heavy = risk.heavy || sensitive || size === "heavy";
  const lane: Lane = heavy ? "heavy" : work.trivial ? "trivial" : "standard";
  const judges = [
    (team || heavy) && judgeStep("review", goal),
    team && { ...judgeStep("test", goal), checks: steps.at(-1)!.checks },
    (heavy || (team && steps.some(({ id }) => id === "data"))) && judgeStep("security", goal),
    (team || !!lanes) && kinds.includes("performance") && judgeStep("performance", goal),
  ].filter((step) => step !== false);
  const deploy = call.includeDeploy ?? lanes?.includes("deploy") ?? readGoal(english).deploy;
  const tasks = numbered([...work.waves, judges, deploy ? [DEPLOY] : []], call.maxParallel, heavy);

  const builders = BUILDER_KINDS.filter((kind) => steps.some(({ lane }) => lane === kind));
  const shape = SHAPES[team ? Math.min(builders.length, 3) : 0]!;
  const hints = kinds.filter((kind) => !BUILDER_KINDS.some((own) => own === kind));
  const { languages, framework, orm, packageManager } = survey.stack;
  return {
    ...{ goal, slug, lane, sensitive, tasks },
    /** Set if the goal could not be placed in the code, so that no run should start from this. */
    unmatched: unmatched || undefined,
    guessed: (["size", "lanes"] as const).filter((part) => !call[part]),
    shape: heavy && shape === "fullstack" ? "heavy-fullstack" : shape,
    lanes: [...builders, ...hints],
    contract: team ? { file: contractFile, freeze: "before the builders start" } : undefined,
    waves: wavesOf(tasks),
    squad: [...new Set(tasks.map(({ agent }) => agent))],
    stack: { languages, framework, orm, packageManager },
    services: servicesOf(goal, builders.includes("data"), deploy, survey.stack),
    notes: [
      unmatched && "Too little of this goal matches the code to say which files it needs. " +
        "Call again with the goal in the code's own language and names",
      !unmatched && request.unread.length > 0 &&
      `Could not read ${
        quoteList(request.unread.slice(0, 5))
      }. If that matters, call again in English`,
      team && survey.code.size === 0 && "There is no code yet, so the paths are guessed",
      Object.keys(checks).length === 0 &&
      "This project has no checks, so the run cannot end verified until it gets one",
      survey.index.partial && "The index was not finished, so some files were not considered",
    ].filter((note) => note !== false),
  };
}

/** The tasks that change files: one, several side by side, or a team under a contract. */
function workFor(
  survey: Survey,
  words: ProjectWords,
  request: Request,
  { goal, size, lanes, checks }: PlanRequest,
  contractFile: string,
) {
  const checksFor = checkChooser(survey, checks);
  const { wording, cosmetic } = readGoal(request.english);
  const trivial = size ? size === "trivial" : !lanes && (wording || cosmetic);
  const builders = trivial ? [] : buildersFor(survey, request, !!lanes);
  const team = builders.length > 0;
  const unmatched = !team && survey.code.size > 0 && isUnmatched(request);
  const waves = () => {
    if (team) {
      return teamWaves(goal, divideFeature(survey, request, builders), contractFile, checksFor);
    }
    if (trivial && unmatched) return trivialWaves(goal, [], checksFor);
    if (trivial) {
      const owns = wording ? wordingClaim(request) : changeClaim(survey, request).owns;
      return trivialWaves(goal, owns, checksFor);
    }
    if (unmatched) return [[changeStep(goal, { kind: "backend", files: [], owns: [] }, checksFor)]];
    const split = splitGoal(survey, words, goal);
    if (split) return partWaves(goal, split, checksFor);
    return [[changeStep(goal, changeClaim(survey, request), checksFor)]];
  };
  return { trivial, team, unmatched, waves: waves() };
}

/** Whether the code has none of a goal's words, or fewer than the goal has words that are unread. */
function isUnmatched({ subject, named, unread, kinds }: Request): boolean {
  if (named.length > 0 || subject.exact) return false;
  if (kinds.includes("docs") || kinds.includes("pipeline")) return false;
  return subject.known === 0 || subject.known < unread.length;
}

function isFiller(word: string): boolean {
  return isStopWord(word) || FILLER.test(word);
}

/** The providers whose keys the plan will need. */
function servicesOf(goal: string, hasData: boolean, deploys: boolean, stack: Stack): string[] {
  const supabase = /supabase/i.test(goal) ||
    (hasData && stack.packages.some((own) => own.supabase));
  const vercel = deploys && (stack.deployTarget === "vercel" || /vercel/i.test(goal));
  return [...supabase ? ["supabase"] : [], ...vercel ? ["vercel"] : []];
}
