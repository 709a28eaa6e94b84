import { LAYERS } from "../owning/layers.ts";

/** The kinds of work that get a builder of their own. */
export const BUILDER_KINDS = [...LAYERS, "pipeline", "docs"] as const;

/** A kind of work with a builder of its own. */
export type BuilderKind = (typeof BUILDER_KINDS)[number];

/** Words that suggest each kind. They are hints, which count where the project bears them out. */
const KIND_WORDS = {
  fullstack: /\b(full[- ]?stack|end[- ]to[- ]end feature|crud|web ?app|saas)\b/,
  data:
    /\b(database|db|schema|migrations?|sql|postgres(ql)?|mysql|sqlite|supabase|prisma|drizzle|orm|persist\w*|columns?)\b/,
  backend: /\b(api|endpoints?|routes?|server|back[- ]?end|graphql|webhooks?|cron|middleware)\b/,
  frontend: /\b(ui|ux|front[- ]?end|pages?|screens?|components?|forms?|buttons?|dashboard|modal)\b/,
  pipeline:
    /\b(ci|ci\/cd|github actions?|docker(file)?|kubernetes|helm|terraform|(build|release) pipeline)\b/,
  auth:
    /\b(auth|authenticat\w+|authori[sz]\w+|oauth2?|sso|jwt|log[- ]?in|sign[- ]?(in|up)|passwords?|rbac|2fa|mfa)\b/,
  payments: /\b(payments?|billing|stripe|invoic\w+|refunds?|paypal)\b/,
  uploads: /\bupload\w*\b/,
  realtime: /\b(real[- ]?time|web ?sockets?|live updates?)\b/,
  performance: /\b(performance|latency|slow|faster|speed up|optimi[sz]e|throughput)\b/,
  deploy: /(^|\b(and|then) |, )(deploy|ship)( it)?( to\b| in\b|\s*[.!]?$)/,
  docs: /\b(docs|documentation|readme|changelog|tutorial)\b/,
};

/** Anything that a plan can be told to cover. */
export type WorkKind = keyof typeof KIND_WORDS;

/** Every kind of work. */
export const WORK_KINDS = Object.keys(KIND_WORDS) as WorkKind[];

const WORDING =
  /\b(typos?|spelling|misspel\w+|reword|wording|trailing whitespace|broken link|copyright year)\b/;
const COSMETIC =
  /^(fix|change|update|correct|rename)\b.{0,40}\b(label|comment|caption|title|heading|colou?r)\b/;
const NO_DEPLOY = /\b(don'?t|not|no|never|without)\b[^.,]{0,20}\b(deploy|ship)/;
const SHORT_GOAL = 120;

/** What the words of an English goal suggest. */
export function readGoal(goal: string) {
  const words = goal.trim().toLowerCase();
  const kinds = WORK_KINDS.filter((kind) => KIND_WORDS[kind].test(words));
  const isSmall = words.length < SHORT_GOAL && !/ and /.test(words);
  return {
    kinds,
    /** Whether it changes only what people read, whatever that is about. */
    wording: isSmall && WORDING.test(words),
    /** Whether it changes only how something looks. */
    cosmetic: isSmall && COSMETIC.test(words),
    deploy: kinds.includes("deploy") && !NO_DEPLOY.test(words),
  };
}
