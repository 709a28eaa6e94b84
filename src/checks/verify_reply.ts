import { bold, dim, green, red, yellow } from "../lib/terminal/colours.ts";
import { clip, count, oneLine } from "../lib/text/phrases.ts";
import { estimateTokens } from "../lib/text/tokens.ts";
import { type CheckStatus, isWhole } from "./engine/evidence.ts";
import {
  allFindings,
  FINDING_KINDS,
  FINDING_TITLES,
  type FindingKind,
  type Findings,
  type TestFinding,
} from "./engine/proof/comparison.ts";

/** The promise is 600, and an estimate can be a little low. */
const REPLY_TOKENS = 560;
const OUTPUT_CHARACTERS = 3_000;
const SHOWN_AT_A_TERMINAL = 20;

const WAYS_OUT = 'If you cannot, say so, or record the task as "failed"';

/** What to do about each kind of finding that keeps a check from passing, the most pressing first. */
const NEXT_STEPS: [FindingKind, string][] = [
  [
    "weakened",
    `Restore these tests and fix the code. If the user wants them changed, show this list and wait: they reply "approve", or run "graphyloop scope approve". ${WAYS_OUT}`,
  ],
  ["broken", `Fix the code, not the tests, and verify again. ${WAYS_OUT}`],
  [
    "alreadyFailing",
    `These failed before your change too. If they are your task, fix them. If not, ask the user to accept them as known: they reply "approve", or run "graphyloop scope approve". ${WAYS_OUT}`,
  ],
];

/** What the tests of all checks showed. */
export interface TestsSummary extends Findings {
  /** Packages whose tests no check runs. */
  unreached?: TestFinding[];
  notCompared?: string;
  note?: string;
}

/** One check in the result of `verify`. */
export function describeCheck({ name, passed, reason, evidence }: CheckStatus, reused = false) {
  const { counts, broken = [], alreadyFailing = [], fault } = evidence?.tests ?? {};
  // A runner's own messages say more than the end of its output does.
  const isExplained = counts && !fault &&
    [...broken, ...alreadyFailing].every(({ place }) => place);
  return {
    name,
    passed,
    reason,
    command: evidence?.definition.command,
    exitCode: evidence?.exitCode,
    timedOut: evidence?.timedOut || undefined,
    durationMs: evidence?.durationMs,
    reused: reused || undefined,
    counts,
    leftOut: evidence?.part?.leftOut,
    output: passed || isExplained
      ? undefined
      : evidence?.output.slice(-OUTPUT_CHARACTERS).toWellFormed(),
    log: passed ? undefined : evidence?.log,
  };
}

/** The lists under `tests`, with what a passing result does not show. */
export function summariseTests(
  statuses: CheckStatus[],
  ofProject: { weakened: TestFinding[]; unreached: TestFinding[] },
): TestsSummary {
  const comparisons = statuses.flatMap(({ evidence }) => evidence?.tests ?? []);
  const findings = allFindings(comparisons);
  findings.weakened.push(...ofProject.weakened);
  for (const kind of FINDING_KINDS) {
    findings[kind] = findings[kind].map(({ key: _, ...finding }) =>
      // The check's own entry has that output.
      finding.name.startsWith('check "') && kind !== "weakened"
        ? { ...finding, message: undefined }
        : finding
    );
  }
  const notCompared = comparisons.find((own) => own.notCompared)?.notCompared;
  const byExitCode = statuses.filter(({ evidence }) =>
    evidence?.tests && !evidence.tests.counts && !evidence.part
  );
  const notes = [
    comparisons.length > 0 && comparisons.every(({ unchanged }) => unchanged)
      ? "Nothing has changed since the base"
      : !notCompared && findings.failToPass.length + findings.changedExpectations.length === 0 &&
        statuses.every(({ passed }) => passed) && "No test was seen to show this change",
    byExitCode.length === comparisons.length && comparisons.length > 0 &&
    "Compared by exit code only",
  ];
  return {
    ...findings,
    unreached: ofProject.unreached.length > 0
      ? ofProject.unreached.map(({ key: _, ...rest }) => rest)
      : undefined,
    notCompared: notCompared && `Not compared with the base: ${notCompared}`,
    note: notes.filter(Boolean).join(". ") || undefined,
  };
}

/** The honest ways on from a result that has not passed, or what the user must be told of one that has. */
export function nextStep({ passed, tests, results, usersEdits, servesTask }: {
  passed: boolean;
  tests: TestsSummary;
  results: CheckStatus[];
  usersEdits: string[];
  servesTask: boolean;
}): string | undefined {
  if (passed) {
    const told = (["changedExpectations", "removed", "flaky"] as const).filter((kind) =>
      tests[kind].length > 0
    );
    const isPartial = results.some(({ evidence }) => evidence && !isWhole(evidence));
    return [
      told.length > 0 && `Tell the user of ${told.join(", ")}`,
      isPartial && !servesTask && "Before you report, verify without affected",
    ].filter(Boolean).join(". ") || undefined;
  }
  if (usersEdits.length > 0 && tests.weakened.every(({ accepted }) => accepted)) {
    return "The user has edited usersEdits meanwhile. If a failure comes from those, tell them " +
      "and leave their files alone. Otherwise fix the code, not the tests, and verify again";
  }
  return NEXT_STEPS.find(([kind]) => tests[kind].some(({ accepted }) => !accepted))?.[1] ??
    (tests.unreached
      ? 'Add a check for these packages, or ask the user to leave them out: they reply "approve"'
      : `Fix that and verify again. ${WAYS_OUT}`);
}

type Verified = { checks: ReturnType<typeof describeCheck>[]; tests?: TestsSummary };

/** A result cut down until it fits a model's reply. `more` counts what each list leaves out. */
export function fitReply<Result extends Verified>(result: Result): object {
  const { tests } = result;
  if (!tests) return result;
  let reply: object = result;
  for (
    const [most, characters] of [[10, 400], [6, 240], [5, 140], [3, 140], [2, 100], [
      1,
      60,
    ]] as const
  ) {
    const more: Partial<Record<FindingKind, number>> = {};
    const lists = FINDING_KINDS.map((kind) => {
      const shown = tests[kind].slice(0, kind === "failToPass" ? Math.min(most, 3) : most);
      if (shown.length < tests[kind].length) more[kind] = tests[kind].length - shown.length;
      return [
        kind,
        shown.map(({ name, message, lines, ...rest }) => ({
          name: clip(name, characters + 60),
          message: message && clip(oneLine(message), characters),
          lines: lines?.slice(0, most).map((line) => clip(line, characters)),
          ...rest,
        })),
      ];
    });
    reply = {
      ...result,
      checks: result.checks.map(({ output, ...check }) => ({
        ...check,
        output: output?.slice(-characters * 5).toWellFormed(),
      })),
      tests: {
        ...tests,
        ...Object.fromEntries(lists),
        more: Object.keys(more).length > 0 ? more : undefined,
      },
    };
    // Briefs are for the next tasks, and are no reason to say less of this one.
    if (estimateTokens(JSON.stringify({ ...reply, unblocked: undefined })) <= REPLY_TOKENS) break;
  }
  return reply;
}

/** The checks and their findings, for a person. */
export function verifiedLines({ checks, tests }: Verified): string[] {
  const indented = (text: string, by: string) => text.trimEnd().replace(/^(?=.)/gm, by);
  const checkLines = checks.flatMap(
    ({ name, passed, reason, command, durationMs, reused, counts, leftOut, output, log }) => {
      const tally = counts &&
        Object.entries(counts).filter(([kind, n]) => n > 0 || kind === "passed")
          .map(([kind, n]) => `${n} ${kind}`).join(", ");
      const facts = [
        reason,
        command,
        tally,
        durationMs !== undefined && `${(durationMs / 1000).toFixed(1)} s`,
        reused && "reused",
      ];
      return [
        `${passed ? green("✓") : red("✗")} ${name}  ${facts.filter(Boolean).join(" · ")}`,
        ...leftOut ? [dim(`    Left out ${leftOut}`)] : [],
        ...output?.trim() ? [indented(output, "    ")] : [],
        ...log && counts ? [dim(`    The whole log: ${log}`)] : [],
      ];
    },
  );
  return tests ? [...checkLines, ...findingLines(tests)] : checkLines;
}

/** The lists under `tests`, for a person. */
export function findingLines(tests: TestsSummary): string[] {
  const list = (title: string, findings: TestFinding[] = []) =>
    findings.length === 0 ? [] : [
      bold(title),
      ...findings.slice(0, SHOWN_AT_A_TERMINAL).flatMap((
        { name, place, message, lines = [], accepted },
      ) => [
        `  ${oneLine(name)}${place ? dim(`  ${place}`) : ""}${accepted ? green("  accepted") : ""}`,
        ...message ? [`    ${clip(oneLine(message), 300)}`] : [],
        ...lines.map((line) => `    ${(line.startsWith("-") ? red : green)(line)}`),
      ]),
      ...findings.length > SHOWN_AT_A_TERMINAL
        ? [dim(`  and ${count(findings.length - SHOWN_AT_A_TERMINAL, "more", "more")}`)]
        : [],
    ];
  return [
    ...FINDING_KINDS.flatMap((kind) => list(FINDING_TITLES[kind], tests[kind])),
    ...list("Has tests that no check runs", tests.unreached),
    ...tests.notCompared ? [yellow(tests.notCompared)] : [],
    ...tests.note ? [dim(tests.note)] : [],
  ];
}
