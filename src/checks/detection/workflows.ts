import { join } from "node:path";
import { entriesIfPresent, readProjectText } from "../../lib/files.ts";
import { isRecord } from "../../lib/json.ts";
import { manifestsIn, type ScriptManifest, scriptsBehind } from "./scripts.ts";
import type { Commands } from "./toolchains.ts";

const WORKFLOWS = ".github/workflows";
const OTHER_PIPELINES = [".gitlab-ci.yml", ".circleci/config.yml"];

/** Commands that judge the code, as opposed to those that install, publish or deploy. */
const JUDGES =
  /\b(?:(?!latest)[a-z]*tests?|[a-z]*lint|check(?:er)?|typecheck|types|verify|vet|clippy|fmt|format|tox|nox|mypy|pyright|ruff|flake8|eslint|prettier|tsc|jest|mocha|rspec|rubocop|phpunit|phpstan|pre-commit|compile|build)\b/;
const ONLY_PREPARES =
  /^(?:echo|cd|export|if|then|else|fi|for|do|done|set|git|curl|wget|sudo|mkdir|cp|mv|rm|cat|docker|rustup|test|#|\[)(?:\s|$)|\b(?:install|add|publish|deploy|release|upload)\b/;
/** Commands that rewrite the code, which no check may do. */
const FIXES = /(?::|--)(?:fix|write)\b|\w-fix\b/;
/** Actions that judge the code with no command to show for it. */
const JUDGING_ACTION = /^[\w.-]+\/[^@]*(?:lint|clippy|ruff|mypy|pyright|staticcheck)|^pre-commit\//;
const RUNS_TESTS = /tests?\b|\b(?:tox|nox|jest|mocha|rspec|phpunit)\b/;

/** The project's own scripts and its toolchain's commands, which need nothing more installed. */
const ADOPTED =
  /(?:(?:npm|pnpm|yarn|bun) run|pnpm|yarn|deno task|make) ((?:check|lint|types?|typecheck|type-check|(?:format|fmt)(?:[:-]check)?|test[:-](?:unit|types|integration))(?:[:-](?!fix|write)\w+)?)(?![\w:-])|cargo (clippy|fmt(?=.*--check))\b/;

/** One command of a CI pipeline. */
export interface CiCommand {
  file: string;
  command: string;
  /** Whether it runs at the root, with nothing that only CI has: services, secrets, a matrix's values. */
  isPlain: boolean;
}

function pipelinesOf(root: string): { file: string; text: string }[] {
  const workflows = entriesIfPresent(join(root, WORKFLOWS)).map(({ name }) =>
    `${WORKFLOWS}/${name}`
  )
    .filter((file) => /\.ya?ml$/.test(file)).sort();
  return [...workflows, ...OTHER_PIPELINES].flatMap((file) => {
    const text = readProjectText(root, file);
    return text === undefined ? [] : { file, text };
  });
}

/** The commands by which the project's CI judges a change. A pipeline that does not parse has none. */
async function ciCommandsOf(pipelines: { file: string; text: string }[]): Promise<CiCommand[]> {
  if (pipelines.length === 0) return [];
  const { parsePipeline } = await import("./pipeline_yaml.ts");
  return pipelines.flatMap(({ file, text }) => {
    const pipeline = fieldsOf(parsePipeline(text));
    if (file.startsWith(WORKFLOWS) && !judgesChanges(pipeline.on)) return [];
    return Object.values(fieldsOf(pipeline.jobs ?? pipeline)).map(fieldsOf).flatMap((job) => {
      const steps = [job.steps ?? job.script ?? []].flat().map((step) =>
        isRecord(step) ? step : { run: step }
      );
      const isElsewhere = [job, pipeline].some(({ defaults }) =>
        fieldsOf(fieldsOf(defaults).run)["working-directory"]
      );
      return steps.flatMap((step) => {
        if (typeof step.uses === "string" && JUDGING_ACTION.test(step.uses)) {
          return { file, command: `uses: ${step.uses.split("@")[0]}`, isPlain: false };
        }
        const script = isRecord(step.run) ? step.run.command : step.run;
        const lines = typeof script === "string"
          ? script.replace(/\\\r?\n\s*/g, "").split("\n")
          : [];
        const isPlain =
          !(job.services || isElsewhere || step["working-directory"] || step["continue-on-error"] ||
            job["continue-on-error"] || lines.some((line) => /\bcd |[$|;<>]/.test(line)));
        return lines.flatMap((line) => line.split("&&")).map((command) => command.trim())
          .filter((command) =>
            JUDGES.test(command) && !ONLY_PREPARES.test(command) && !FIXES.test(command)
          )
          .map((command) => ({ file, command, isPlain }));
      });
    });
  });
}

function judgesChanges(on: unknown): boolean {
  const events = isRecord(on) ? Object.keys(on) : [on].flat();
  const push = fieldsOf(fieldsOf(on).push);
  return events.some((event) =>
    ["pull_request", "merge_group", "workflow_call"].includes(String(event))
  ) ||
    (events.includes("push") && (!push.tags || push.branches !== undefined));
}

const fieldsOf = (value: unknown) => isRecord(value) ? value : {};

/** A test for whether some checks already do what a command of CI does, its flags apart. */
function isDoneBy(
  checks: Commands,
  manifests: ScriptManifest[],
): (command: string) => boolean {
  const essence = (command: string) =>
    command.replace(/^cd \S+ && |^(?:uv|poetry|pipenv) run (?:-\S+ )*|\S*python3? -m |^\.\//g, "")
      .replace(/^\S*python3? -m /, "")
      .replace(/^(?:npm|pnpm|yarn|bun)(?: run)? /, "run ").replace(/\$\{\{.*?\}\}/g, "")
      .split(/\s+/).filter((word) => /^[a-z][\w:-]*$/.test(word)).slice(0, 2).join(" ");
  const ours = new Set(Object.values(checks).map(essence));
  const reached = new Set(
    Object.values(checks).flatMap((command) => Object.keys(scriptsBehind(command, manifests))),
  );
  return (command) => {
    const scripts = Object.keys(scriptsBehind(command, manifests));
    return ours.has(essence(command)) ||
      (scripts.length > 0 && scripts.every((name) => reached.has(name)));
  };
}

/** The checks that CI adds to those of the manifests, where they can run on a developer's machine. */
export async function checksFromCi(
  root: string,
  known: Commands,
  manifests: ScriptManifest[],
): Promise<Commands> {
  const checks = { ...known };
  const isWanted = (command: string) => {
    const found = ADOPTED.exec(command);
    if (!found || isDoneBy(checks, manifests)(command)) return false;
    const bodies = Object.values(scriptsBehind(command, manifests));
    // A script of this name more often rewrites the files than looks at them.
    if (/^(?:format|fmt)(?![:-]check)/.test(found[1] ?? "")) {
      return bodies.some((body) => /--check\b/.test(body)) &&
        !bodies.some((body) => FIXES.test(body));
    }
    return command.startsWith("cargo") || bodies.length > 0;
  };
  // Every verify detects its checks, and most pipelines need not be parsed to be ruled out.
  const promising = pipelinesOf(root).filter(({ text }) =>
    text.match(new RegExp(`(?:${ADOPTED.source}).*`, "g"))?.some(isWanted)
  );
  const added: Commands = {};
  for (const { command, isPlain } of await ciCommandsOf(promising)) {
    const found = ADOPTED.exec(command);
    if (!isPlain || found?.index !== 0 || !isWanted(command)) continue;
    const name = (found[1] ?? found[2]!).replace(/^check\b/, checks.test ? "lint:check" : "check");
    if (!(name in checks)) added[name] = checks[name] = command;
  }
  return added;
}

/** What CI runs that none of these checks does, tests first. */
export async function leftToCi(root: string, checks: Commands): Promise<CiCommand[]> {
  const isDone = isDoneBy(checks, manifestsIn(root));
  const left = (await ciCommandsOf(pipelinesOf(root))).filter(({ command }) => !isDone(command));
  return [...new Map(left.map((one) => [one.command, one])).values()].sort((a, b) =>
    Number(RUNS_TESTS.test(b.command)) - Number(RUNS_TESTS.test(a.command))
  );
}
