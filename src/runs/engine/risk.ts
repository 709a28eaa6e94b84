import type { Store } from "../../core/engine/store.ts";
import { currentScope } from "./approval/scope.ts";
import type { Run } from "./model.ts";
import { layerOf, ROUTES } from "./planning/owning/layers.ts";
import { inEnglish } from "./planning/reading/english.ts";
import { readGoal, type WorkKind } from "./planning/reading/goal.ts";
import { tasksOf } from "./rows.ts";
import { onlyReads } from "./tasks/reviews.ts";

/** The kinds of work in which a mistake lets someone in, or costs money. */
export const SENSITIVE: WorkKind[] = ["auth", "payments", "uploads"];

const SENSITIVE_PATH =
  /(?:^|[/(*])(?:o?auth(?:entication|ori[sz]ation|[nz])?|log-?in|sign-?(?:in|up)|payments?|billing|stripe|uploads?)(?:$|[/)*._-])/i;
const MIGRATION_PATH = /(?:^|\/)(?:migrations?|migrate)(?:$|[/._-])/i;
const HARMLESS_PATH = /(?:^|\/)(?:docs?|_*tests?_*|spec)\/|[._](?:test|spec)\.|\.md$/i;
const IRREVERSIBLE =
  /\b(data migration|migrat\w+ (of )?(the |all )?(data|users?)|backfill|(drop|remove|delete) (the )?\w* ?(table|column)|(delete|wipe|purge) all|breaking change|encrypt\w*)\b/;
/** In an application these mean uploads, payments and access. In a library they seldom do. */
const TWO_SENSES = /\b(attachments?|checkout|permissions?)\b/;

/** Whether changing a path makes a run heavy. */
export function isRiskyPath(path: string): boolean {
  return (SENSITIVE_PATH.test(path) || MIGRATION_PATH.test(path)) && !HARMLESS_PATH.test(path);
}

/** What is at stake in a goal of any language, given the paths that it may change. */
export function riskOf(goal: string, paths: string[]): { heavy: boolean; sensitive: boolean } {
  const english = inEnglish(goal).text;
  const { wording, cosmetic } = readGoal(english);
  if (wording) return { heavy: false, sensitive: false };
  // A goal that mixes languages is read both ways.
  const words = `${goal}\n${english}`.toLowerCase();
  const product = paths.filter((path) => !HARMLESS_PATH.test(path));
  const touched = cosmetic ? [] : product;
  const sensitive = readGoal(words).kinds.some((kind) => SENSITIVE.includes(kind)) ||
    touched.some((path) => SENSITIVE_PATH.test(path)) ||
    (TWO_SENSES.test(words) && (paths.length === 0 || product.some(mayServePeople)));
  return { sensitive, heavy: sensitive || IRREVERSIBLE.test(words) || touched.some(isRiskyPath) };
}

/** Whether a path is an application's, is named for a risk, or is too wide to tell. */
function mayServePeople(path: string): boolean {
  return layerOf(path, "source") !== "backend" || ROUTES.test(path) ||
    TWO_SENSES.test(path.toLowerCase().replaceAll("_", " ")) ||
    !/\.\w+$|\/\*[^*/]+\*$/.test(path);
}

/** Whether a run's goal, scope or paths make it heavy, whatever lane its caller gave. */
export function isRisky(store: Store, { id, goal }: Run): boolean {
  const [scope, tasks] = [currentScope(store, id), tasksOf(store, id)];
  if (tasks.length > 0 && tasks.every(onlyReads)) return false;
  const paths = [...scope?.paths ?? [], ...tasks.flatMap(({ owns }) => owns)];
  // A typo in `auth/` is still a typo if its scope says so in other words.
  const behaviorIsRisky = (text: string) => riskOf(text, []).heavy && riskOf(text, paths).heavy;
  return riskOf(goal, paths).heavy || behaviorIsRisky(scope?.behavior ?? "");
}
