import type { Lane } from "../model.ts";

/** The kinds of work that get a builder of their own. */
export const BUILDER_KINDS = ["data", "pipeline", "docs", "backend", "frontend"] as const;

/** A kind of work with a builder of its own. */
export type BuilderKind = (typeof BUILDER_KINDS)[number];

/** English words that suggest each kind. A goal in another language names its kinds instead. */
const KIND_WORDS = {
  fullstack: /\b(full[- ]?stack|end[- ]to[- ]end feature|crud|web ?app|saas)\b/,
  data:
    /\b(database|db|schema|migrations?|sql|postgres(ql)?|mysql|sqlite|supabase|prisma|drizzle|orm|persist\w*|storage|add an? \w+ (column|field) to)\b/,
  backend:
    /\b(api|endpoints?|routes?|server|back[- ]?end|handlers?|graphql|grpc|rpc|webhooks?|cron|middleware)\b/,
  frontend:
    /\b(ui|ux|front[- ]?end|pages?|screens?|components?|forms?|buttons?|dashboard|modal|css|layout|dark mode)\b/,
  pipeline:
    /\b(ci|ci\/cd|github actions?|docker(file)?|kubernetes|helm|terraform|(build|release) pipeline)\b/,
  auth:
    /\b(auth|authenticat\w+|authori[sz]\w+|oauth2?|sso|jwt|log[- ]?in|sign[- ]?(in|up)|passwords?|permissions?|rbac|2fa|mfa)\b/,
  payments: /\b(payments?|billing|stripe|checkout|invoic\w+|refunds?|paypal)\b/,
  uploads: /\b(upload\w*|attachments?)\b/,
  realtime: /\b(real[- ]?time|web ?sockets?|live updates?)\b/,
  performance: /\b(performance|latency|slow|faster|speed up|optimi[sz]e|throughput)\b/,
  deploy: /(^|\b(and|then) |, )(deploy|ship)( it)?( to\b|[.!]?$)/,
  docs: /\b(docs|documentation|readme|changelog|tutorial)\b/,
};

/** Anything that a plan can be told to cover. */
export type WorkKind = keyof typeof KIND_WORDS;

/** Every kind of work. */
export const WORK_KINDS = Object.keys(KIND_WORDS) as WorkKind[];

const SENSITIVE: WorkKind[] = ["auth", "payments", "uploads"];
const IMPLIED: Partial<Record<WorkKind, BuilderKind[]>> = {
  fullstack: ["data", "backend", "frontend"],
  auth: ["backend"],
  payments: ["backend"],
  uploads: ["backend"],
  realtime: ["backend"],
};
const WORDING =
  /\b(typos?|spelling|misspel\w+|reword|wording|whitespace|broken link|copyright year)\b/;
const COSMETIC =
  /^(fix|change|update|correct|rename)\b.{0,40}\b(label|comment|caption|title|heading|colou?r)\b/;
const REPAIR = /^(fix|repair|debug|correct|resolve|refactor|remove|rename)\b/;
const IRREVERSIBLE =
  /\b(data migration|migrate (the |all )?(data|users)|backfill|(drop|remove) (the )?\w* ?(table|column)|(delete|wipe|purge) all|breaking change|encrypt\w*)\b/;
const NO_DEPLOY = /\b(don'?t|not|no|never|without)\b[^.,]{0,20}\b(deploy|ship)/;

/** What a goal asks for, and which parts of that were guessed from its words. */
export type GoalReading = ReturnType<typeof readGoal>;

/** Reads a goal. What the caller states outranks what its words suggest, but cannot make it safe. */
export function readGoal(
  goal: string,
  stated: { size?: Lane; lanes?: WorkKind[]; includeDeploy?: boolean },
) {
  const words = goal.trim().toLowerCase();
  const named = stated.lanes ?? WORK_KINDS.filter((kind) => KIND_WORDS[kind].test(words));
  const kinds = [...new Set([...named, ...named.flatMap((kind) => IMPLIED[kind] ?? [])])];
  const sensitive = kinds.some((kind) => SENSITIVE.includes(kind));
  const trivial = !stated.lanes && (WORDING.test(words) || COSMETIC.test(words)) &&
    words.length < 120 &&
    !/ and /.test(words);
  const risky = sensitive || IRREVERSIBLE.test(words);
  const guessed: Lane = trivial && (!risky || WORDING.test(words))
    ? "trivial"
    : risky
    ? "heavy"
    : "standard";
  const size = guessed === "heavy" ? guessed : stated.size ?? guessed;
  return {
    size,
    kinds,
    /** Empty when the goal names no kind of work, so that the code must tell. */
    builders: BUILDER_KINDS.filter((kind) => kinds.includes(kind)),
    sensitive: sensitive && size !== "trivial",
    /** Whether it mends what exists, which one person does better than a team. */
    repair: !stated.lanes && !stated.size && REPAIR.test(words),
    deploy: stated.includeDeploy ?? (kinds.includes("deploy") && !NO_DEPLOY.test(words)),
  };
}
