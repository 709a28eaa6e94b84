import { posix } from "node:path";
import { readProjectText, realPathWithin } from "../lib/files.ts";
import { detectStack, type Stack } from "../core/project/stack.ts";
import { manifestsIn } from "./scripts.ts";

/** The scripts or targets that usually stand for each check, best first. */
const SCRIPT_NAMES = {
  types: ["typecheck", "type-check", "check-types", "check:types", "tsc"],
  lint: ["lint"],
  test: ["test"],
};
const CATCH_ALL_SCRIPTS = ["check", "ci", "verify", "build"];
const PLACEHOLDER = /no test specified/;
const PYTHON_FILES = ["pyproject.toml", "setup.cfg", "setup.py", "tox.ini", "requirements.txt"];
const MAX_PACKAGES = 24;
const WINDOWS = Deno.build.os === "windows";

type Commands = Record<string, string>;

/** Finds a project's checks from its files alone. It runs nothing. */
export function detectChecks(root: string, stack: Stack = detectStack(root)): Commands {
  const atRoot = checksIn(root, ".", stack);
  // A root that can test is taken to test the packages in its own languages too.
  const family = (language: string) => language.replace("typescript", "javascript");
  const covered = new Set(
    atRoot.test ? stack.packages.find(({ folder }) => folder === ".")?.languages.map(family) : [],
  );
  const isCovered = ({ languages }: Stack["packages"][number]) =>
    atRoot.test &&
    (covered.size === 0 || languages.some((language) => covered.has(family(language))));
  const checks = { ...atRoot };
  const folders = stack.packages.filter((inside) => !isCovered(inside)).map(({ folder }) => folder)
    .filter((folder) => folder !== "." && /^[\w./@-]+$/.test(folder));
  for (const folder of folders.slice(0, MAX_PACKAGES)) {
    for (const [name, command] of Object.entries(checksIn(root, folder, stack))) {
      if (atRoot.test || !atRoot[name]) {
        checks[`${name}:${folder}`] = `cd ./${folder} && ${command}`;
      }
    }
  }
  return checks;
}

function checksIn(root: string, folder: string, { packageManager }: Stack): Commands {
  const has = (...names: string[]) =>
    names.some((n) => realPathWithin(root, posix.join(folder, n)));
  const wrapped = (wrapper: string, tool: string) =>
    has(wrapper) ? `${WINDOWS ? ".\\" : "./"}${wrapper}` : tool;
  const manifests = manifestsIn(root, folder);
  const scriptsOf = (kind: string, run: (script: string) => string) =>
    namedScripts(manifests.find(({ runner }) => runner === kind)?.scripts, run);
  const node = ["pnpm", "yarn", "bun"].find((name) => name === packageManager) ?? "npm";
  const namesPytest = has("pytest.ini", "conftest.py", "tests/conftest.py") ||
    PYTHON_FILES.some((name) =>
      readProjectText(root, posix.join(folder, name))?.includes("pytest")
    );
  const usesPytest = namesPytest || (has(...PYTHON_FILES) && has("tests", "test"));

  const toolchains: Record<string, Commands | false> = {
    // "bun test" is Bun's own runner, not the script.
    node: scriptsOf(
      "package",
      (name) => name === "test" && node !== "bun" ? `${node} test` : `${node} run ${name}`,
    ),
    deno: has("deno.json", "deno.jsonc") &&
      { test: "deno test", ...scriptsOf("deno", (name) => `deno task ${name}`) },
    python: has("manage.py") && !namesPytest
      ? { test: `${pythonOf(has)} manage.py test` }
      : usesPytest && { test: `${pythonOf(has)} -m pytest` },
    rust: has("Cargo.toml") && { test: "cargo test" },
    go: has("go.mod") && { lint: "go vet ./...", test: "go test ./..." },
    maven: has("pom.xml") && { test: `${wrapped("mvnw", "mvn")} -B test` },
    gradle: has("build.gradle", "build.gradle.kts") &&
      { test: `${wrapped("gradlew", "gradle")} test` },
    ruby: (has(".rspec") || (has("Gemfile") && has("spec"))) &&
      { test: has("Gemfile") ? "bundle exec rspec" : "rspec" },
  };
  const checks: Commands = {};
  for (const [toolchain, commands] of Object.entries(toolchains)) {
    for (const [name, command] of Object.entries(commands || {})) {
      checks[name in checks ? `${name}:${toolchain}` : name] = command;
    }
  }
  // Make usually wraps one of the tools above, so it only fills gaps.
  const made = scriptsOf("make", (name) => `make ${name}`);
  if (checks.test) delete made.check;
  return { ...made, ...checks };
}

function pythonOf(has: (name: string) => boolean): string {
  if (has("uv.lock")) return "uv run python";
  if (has("poetry.lock")) return "poetry run python";
  if (has(".venv")) return WINDOWS ? ".venv\\Scripts\\python" : ".venv/bin/python";
  return WINDOWS ? "python" : "python3";
}

function namedScripts(scripts: Map<string, string> | undefined, run: (name: string) => string) {
  const real = (name: string) => scripts?.get(name) && !PLACEHOLDER.test(scripts.get(name)!);
  const commands: Commands = {};
  for (const [check, names] of Object.entries(SCRIPT_NAMES)) {
    const script = names.find(real);
    if (script) commands[check] = run(script);
  }
  const catchAll = commands.test ? undefined : CATCH_ALL_SCRIPTS.find(real);
  return catchAll ? { ...commands, check: run(catchAll) } : commands;
}
