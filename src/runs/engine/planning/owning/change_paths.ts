import { posix } from "node:path";
import type { RankedFile } from "../../../../code/engine/mod.ts";
import { coveredBy } from "../../../../lib/globs.ts";
import { isRiskyPath, riskOf } from "../../risk.ts";
import type { BuilderKind } from "../reading/goal.ts";
import type { Request } from "../reading/request.ts";
import type { Survey } from "../survey.ts";
import { companionsOf, testsOf } from "./companions.ts";
import { add } from "../../../../lib/tally.ts";
import { MIGRATIONS, packageOf, PIPELINE } from "./layers.ts";
import { candidatesOf, likeliest, type Likely } from "./likely_files.ts";
import { namesOf, roomIn, testFolderFor } from "./new_files.ts";

/** A package that is less likely than this to change is not worth the time of its checks. */
const LEAST_PACKAGE = 0.1;
/** Risky files that are less likely than this, each and together, are not worth a person's approval. */
const LEAST_RISK = { each: 0.2, together: 0.5 };
/** What is no code is owned if it matches nearly as well as the best file does. */
const NEARLY_BEST = 0.8;
const FEW = 3;

/** What one task may change. */
export interface Claim {
  kind: BuilderKind;
  /** The product's files, likeliest first. */
  files: Likely[];
  owns: string[];
}

/** The files of the product that a goal is likely to change. */
export function filesFor(survey: Survey, { english, named, matches }: Request): Likely[] {
  const { code, stack, isOutput } = survey;
  const found = likeliest(candidatesOf(survey, english, matches)).filter(([p]) => !isOutput(p));
  // A file that the goal names outweighs any that merely shares its words.
  const certain = named.filter((path) => code.has(path));
  const files = certain.length === 0 ? found : [
    ...certain.map((path): Likely => [path, 0.9 / certain.length]),
    ...found.filter(([path, share]) => !certain.includes(path) && share >= LEAST_PACKAGE)
      .map(([path, share]): Likely => [path, share / 10]),
  ];
  const shares = new Map<unknown, number>();
  for (const [path, share] of files) add(shares, packageOf(path, stack), share);
  const risks = files.filter(([path]) => isRiskyPath(path)).map(([, share]) => share);
  const isHeavy = risks.some((share) => share >= LEAST_RISK.each) ||
    risks.reduce((sum, share) => sum + share, 0) >= LEAST_RISK.together ||
    riskOf(english, files.slice(0, 1).map(([path]) => path)).heavy;
  return files.filter(([path], at) =>
    at === 0 ||
    (shares.get(packageOf(path, stack))! >= LEAST_PACKAGE && (isHeavy || !isRiskyPath(path)))
  );
}

/** For a change of wording: the files that are named, or that match about best. */
export function wordingClaim({ named, matches }: Request): string[] {
  return named.length > 0 ? named : nearlyBest(matches).map(({ path }) => path);
}

/** For a change to what exists: its files, what goes with them, and room for new ones. */
export function changeClaim(survey: Survey, request: Request): Claim {
  const { query, named, matches, kinds, subject } = request;
  const others = [
    ...named,
    ...nearlyBest(matches).map(({ path }) => path),
  ].filter((path) => !survey.code.has(path));
  const asked = (["pipeline", "docs"] as const).filter((kind) => kinds.includes(kind));
  const besides = [...others, ...asked.flatMap((kind) => pathsOfKind(survey, request, kind))];
  const files = filesFor(survey, request);
  const [first] = files[0] ?? [];
  const leader = named[0] ?? matches[0]?.path ?? "";
  const aside = asked.find((kind) =>
    !first || isOfKind(survey, leader, kind) || subject.anchors.length === 0
  );
  if (aside && !named.some((path) => survey.code.has(path))) {
    return { kind: aside, files: [], owns: [...new Set(besides)] };
  }
  if (!first) return { kind: "backend", files, owns: [...new Set(besides)] };

  const tests = testsOf(survey, query, files);
  const names = subject.adds ? namesOf(request) : [];
  // Where each unit is a folder with an index, a new one goes beside the folder.
  const folders = [first, ...tests.slice(0, 1)]
    .map((path) => posix.dirname(path.replace(/(?<=\/[^/]+)\/index(\.test)?\.\w+$/, "")));
  const room = folders.flatMap((folder) => roomIn(survey, folder, names));
  const paths = files.map(([path]) => path);
  const stored = subject.adds && kinds.includes("data") &&
    paths.find((path) => survey.code.get(path) === "data");
  const isSafe = (path: string) => !isRiskyPath(path) || paths.some(isRiskyPath);
  const owns = [
    ...paths,
    ...[...tests, ...companionsOf(survey, files, matches)].filter(isSafe),
    // A pattern for new files must not take in old ones that nothing spoke for.
    ...room.filter((pattern) =>
      !survey.code.keys().filter(coveredBy([pattern])).some((path) => !paths.includes(path))
    ).filter(isSafe),
    ...tests.length === 0 ? [firstTestOf(survey, first)] : [],
    ...stored ? migrationsNear(survey, stored) : [],
    ...besides,
  ];
  return { kind: survey.code.get(first)!, files, owns: [...new Set(owns)] };
}

/** The folder, as a pattern, in which the next migration for a file of the data layer goes. */
export function migrationsNear({ code, stack }: Survey, path: string): string[] {
  if (stack.framework === "django" || /(^|\/)schema\.prisma$/.test(path) || code.has("manage.py")) {
    return [posix.join(posix.dirname(path), "migrations/**")];
  }
  const folders = [...code.keys()].flatMap((file) => MIGRATIONS.exec(file)?.[0] ?? []);
  const home = packageOf(path, stack);
  const folder = folders.find((own) => packageOf(own, stack) === home) ?? stack.migrations;
  return folder ? [`${folder}/**`] : [];
}

/** The documents or the pipeline's files that match a goal, and room for more. */
export function pathsOfKind(survey: Survey, { matches }: Request, kind: "pipeline" | "docs") {
  const own = matches.map(({ path }) => path).filter((path) => isOfKind(survey, path, kind));
  const paths = survey.index.paths();
  const usual = kind === "pipeline" ? [".github/workflows/*", "Dockerfile"] : [
    paths.find((path) => /^readme\.\w+$/i.test(path)) ?? "README.md",
    ...paths.flatMap((path) => /^docs?\//.exec(path)?.[0].concat("*.*") ?? []).slice(0, 1),
  ];
  return [...own.slice(0, FEW), ...usual];
}

function isOfKind({ code }: Survey, path: string, kind: "pipeline" | "docs"): boolean {
  return kind === "pipeline"
    ? PIPELINE.test(path)
    : !code.has(path) && /\.(mdx?|rst|adoc|txt)$/.test(path);
}

function firstTestOf(survey: Survey, path: string): string {
  return path.endsWith(".go")
    ? path.replace(/\.go$/, "_test.go")
    : `${testFolderFor(survey, path)}/**`;
}

function nearlyBest(matches: RankedFile[]): RankedFile[] {
  return matches.slice(0, FEW).filter(({ score }) => score >= matches[0]!.score * NEARLY_BEST);
}
