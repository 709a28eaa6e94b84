import type { Task } from "../model.ts";

const REVIEWER = /^(?:chadi-|graphcrew-|code-)?(?:reviewer|security|performance)$/i;
const OTHER_READER =
  /^(?:chadi-|graphcrew-)?(?:explorer?|investigator|architect|plan|think|council|vision|memory)$/i;

/** The words that an agent may give as its status, the gravest first. */
const STATUSES = ["blocked", "fix", "partial", "unchanged", "pass", "done"] as const;
const SAME_AS: Record<string, Status> = {
  fail: "fix",
  failed: "fix",
  reject: "fix",
  rejected: "fix",
};

/** One of {@linkcode STATUSES}. */
export type Status = (typeof STATUSES)[number];

/** What is said of a review that gave no verdict. The next attempt's brief quotes it. */
export const NO_VERDICT =
  'The review gave no verdict. It must open with "pass", "fix" or "blocked"';

/** Whether a task is a review, which counts only with an explicit pass. */
export function isReview({ agent }: Pick<Task, "agent">): boolean {
  return REVIEWER.test(agent);
}

/** Whether a task's agent is one of those that change nothing. */
export function onlyReads(task: Pick<Task, "agent">): boolean {
  return isReview(task) || OTHER_READER.test(task.agent);
}

/** The gravest status that an answer states: as its opening, behind a label, or as a line of its own. */
export function statusOf(answer: string): Status | undefined {
  const [, word = "", next = "", after = ""] = /^[\W\d_]*([a-z]+)(.?)(.?)/i.exec(answer) ?? [];
  // "Fix applied" and "Partial updates now work" are sentences, not verdicts.
  const isSentence = next === " " && /[a-z]/.test(after) &&
    (/^(?:pass|fail|reject)/i.test(word) || (/^[A-Z][a-z]/.test(word) && word !== "Blocked"));
  const prose = answer.replace(/```[^]*?```/g, "");
  const stated = [
    ...isSentence ? [] : [word],
    ...prose.matchAll(
      /(?:^[^\w\n]*|[.!] +[*_]*)(?:(?:final|overall|my) +)?(?:status|verdict)[*_`]*\s*[:=\n][\W_]*([a-z]+)/gim,
    ).map((found) => found[1]!),
    ...prose.matchAll(
      /^\W*result\W*:\W*([a-z]+)|^#* *[*_`]{1,2}(pass|fix|blocked)[*_`]{1,2}(?::|\.?\s*$)/gm,
    ).map((found) => found[1] ?? found[2]!),
  ].map((said) => SAME_AS[said.toLowerCase()] ?? said.toLowerCase());
  return STATUSES.find((status) => stated.includes(status));
}
