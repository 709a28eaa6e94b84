import { abridged, clip, oneLine } from "../../../lib/text/phrases.ts";

/** What a comparison with the base says of tests, in the order in which a person should read it. */
export const FINDING_KINDS = [
  "broken",
  "weakened",
  "alreadyFailing",
  "changedExpectations",
  "removed",
  "flaky",
  "failToPass",
] as const;

/** One of {@linkcode FINDING_KINDS}. */
export type FindingKind = (typeof FINDING_KINDS)[number];

/** One test that a comparison has something to say of. */
export interface TestFinding {
  /** Its file or package, then its name there. */
  name: string;
  /** Its own message if it fails, or why it counts as weakened. */
  message?: string;
  /** `path:line` of its failure, or of the test. */
  place?: string;
  /** The lines of the test that changed, as in a diff. */
  lines?: string[];
  /** For one that waits for a person: what their yes is bound to. */
  key?: string;
  /** Whether they have given it. This is not stored with the finding. */
  accepted?: true;
}

/** The tests of each kind. */
export type Findings = Record<FindingKind, TestFinding[]>;

/** What the tests of one check showed, beside those of the base. */
export interface Comparison extends Findings {
  /** Absent where the command is known only by its exit code. */
  counts?: { passed: number; failed: number; skipped: number };
  /** Why the check has not passed, whatever a person accepts. */
  fault?: string;
  /** Whether a failure may have kept the rest of the command from running. */
  cutShort?: boolean;
  /** Why the trees that were in doubt could not be run. */
  notCompared?: string;
  /** Whether the files are the base's own. */
  unchanged?: boolean;
}

/** No findings yet. */
export function noFindings(): Findings {
  return {
    broken: [],
    weakened: [],
    alreadyFailing: [],
    changedExpectations: [],
    removed: [],
    flaky: [],
    failToPass: [],
  };
}

/** The findings of several checks, as one. */
export function allFindings(comparisons: Findings[]): Findings {
  const all = noFindings();
  for (const kind of FINDING_KINDS) all[kind] = comparisons.flatMap((own) => own[kind]);
  return all;
}

/** Findings as a few lines for a brief. */
export function briefly(findings: TestFinding[]): string {
  const lines = findings.map(({ name, message = "", place }) =>
    `- ${clip(oneLine(name), 100)}${place ? ` (${place})` : ""}: ${clip(oneLine(message), 120)}`
  );
  return abridged(lines, 4).join("\n");
}

/** What kept a check from passing, in its tests' own words, or "" if they say nothing. */
export function failuresOf({ counts, broken, weakened, alreadyFailing }: Comparison): string {
  const failing = counts?.failed ? [...broken, ...alreadyFailing] : [];
  return briefly([...weakened, ...failing].filter(({ accepted }) => !accepted));
}

/** The headings of the lists, for a person. */
export const FINDING_TITLES: Record<FindingKind, string> = {
  broken: "Failing",
  weakened: "Weakened",
  alreadyFailing: "Failed at the base too",
  changedExpectations: "Now expects something else",
  removed: "Removed",
  flaky: "Flaky: failed, then passed on the same files",
  failToPass: "Shows the change: fails without it",
};
