import { posix } from "node:path";
import { readProjectText, realPathWithin } from "../../lib/files.ts";
import { isRecord } from "../../lib/json.ts";
import { parseManifest } from "../../lib/manifests.ts";
import type { PackageFolder } from "./packages.ts";
import { manifestsIn, type ScriptManifest } from "./scripts.ts";

/** The scripts or targets that usually stand for each check, best first. */
const SCRIPT_NAMES = {
  types: ["typecheck", "type-check", "check-types", "check:types", "tsc"],
  lint: ["lint"],
  test: ["test", "test:unit"],
};
const CATCH_ALL_SCRIPTS = ["check", "ci", "verify", "build"];
const PLACEHOLDER = /no test specified/;
const PYTHON_FILES = [
  "pyproject.toml",
  "setup.cfg",
  "setup.py",
  "tox.ini",
  "requirements.txt",
  "requirements-dev.txt",
  "Pipfile",
];
const NODE_LOCKS = [
  ["pnpm", "pnpm-lock.yaml"],
  ["pnpm", "pnpm-workspace.yaml"],
  ["yarn", "yarn.lock"],
  ["bun", "bun.lock"],
  ["bun", "bun.lockb"],
  ["npm", "package-lock.json"],
] as const;

/** Commands that go on into a workspace's members, or find tests wherever they are. */
export const FANS_OUT =
  /--workspaces\b|\s-ws\b|pnpm .*(?:-r\b|--recursive|--filter)|workspaces (?:foreach|run)|bun .*--filter|\b(?:turbo|nx|lerna|rush|moon|jest|vitest)\b|node --test\s*(?:$|&&|--)/;

/** Commands by check name. They are written as on Linux and macOS: see `forThisSystem`. */
export type Commands = Record<string, string>;

/** A package, as a toolchain looks at it. */
export class Place {
  readonly manifests: ScriptManifest[];

  constructor(readonly root: string, readonly at: PackageFolder) {
    this.manifests = manifestsIn(root, at.folder);
  }

  /** Whether it has any of these files or folders. */
  has(...paths: string[]): boolean {
    return paths.some((path) =>
      this.at.names.includes(path.split("/")[0]!) &&
      realPathWithin(this.root, posix.join(this.at.folder, path))
    );
  }

  /** A file's text, or "". */
  read(path: string): string {
    return this.has(path) ? readProjectText(this.root, posix.join(this.at.folder, path)) ?? "" : "";
  }

  /** The first answer for its own folder or one above, given the way up as "" or "../". */
  nearest<T>(
    look: (
      read: (name: string) => string | undefined,
      has: (name: string) => boolean,
      up: string,
    ) => T | undefined,
  ): T | undefined {
    for (
      let [folder, up] = [this.at.folder, ""];;
      [folder, up] = [posix.dirname(folder), `../${up}`]
    ) {
      const found = look(
        (name) => readProjectText(this.root, posix.join(folder, name)),
        (name) => realPathWithin(this.root, posix.join(folder, name)) !== undefined,
        up,
      );
      if (found !== undefined || folder === ".") return found;
    }
  }

  /** The scripts of one of its manifests. */
  scripts(runner: ScriptManifest["runner"]): Map<string, string> {
    return this.manifests.find((manifest) => manifest.runner === runner)?.scripts ?? new Map();
  }
}

/** One language's way of being checked. */
export interface Toolchain {
  name: string;
  /** The files that hold its tests. */
  sources: RegExp;
  checks(place: Place): Commands | false;
  /** Whether the test of a package also tests one below it. By default it does. */
  covers?(outer: Place, inner: Place): boolean;
}

/** The checks that a manifest's scripts stand for. */
export function namedScripts(
  scripts: Map<string, string>,
  run: (name: string) => string,
): Commands {
  const real = (name: string) => scripts.get(name) && !PLACEHOLDER.test(scripts.get(name)!);
  const commands: Commands = {};
  for (const [check, names] of Object.entries(SCRIPT_NAMES)) {
    const script = names.find(real);
    if (script) commands[check] = run(script);
  }
  const catchAll = commands.test ? undefined : CATCH_ALL_SCRIPTS.find(real);
  return catchAll ? { ...commands, check: run(catchAll) } : commands;
}

function nodeManagerOf(place: Place): string {
  return place.nearest((read, has) => {
    const { packageManager, devEngines } = parseManifest(read("package.json"));
    const [declared] = [isRecord(devEngines) && devEngines.packageManager].flat();
    const name = String(packageManager ?? (isRecord(declared) && declared.name)).split("@")[0];
    return (NODE_LOCKS.find(([manager]) => manager === name) ??
      NODE_LOCKS.find(([, lock]) => has(lock)))?.[0];
  }) ?? "npm";
}

/**
 * The root's own script for the tests of a package that has none, such as `test:deno`. It knows the
 * flags and the folder to run from, which a toolchain's bare command does not.
 */
export function rootScriptFor(root: Place, place: Place): string | undefined {
  if (place === root || place.manifests.some(({ scripts }) => scripts.has("test"))) return;
  const namesIt = (word: string) => posix.normalize(word).replace(/\/$/, "") === place.at.folder;
  const [name] =
    [...root.scripts("package")].find(([name, body]) =>
      /^test[:-](?!.*watch)[\w:-]+$/.test(name) && body.split(/\s+/).some(namesIt)
    ) ?? [];
  return name && `${nodeManagerOf(root)} run ${name}`;
}

function pythonOf(place: Place): string {
  return place.nearest((_, has, up) => {
    if (has("uv.lock")) return "uv run python";
    if (has("poetry.lock")) return "poetry run python";
    if (has("Pipfile")) return "pipenv run python";
    const folder = [".venv", "venv"].find(has);
    return folder && `${up}${folder}/bin/python`;
  }) ?? "python3";
}

function pythonChecks(place: Place): Commands | false {
  const namesPytest =
    place.has("pytest.ini", "pytest.toml", ".pytest.toml", "conftest.py", "tests/conftest.py") ||
    PYTHON_FILES.some((name) => place.read(name).includes("pytest"));
  if (place.has("manage.py") && !namesPytest) return { test: `${pythonOf(place)} manage.py test` };
  if (namesPytest) return { test: `${pythonOf(place)} -m pytest` };
  const folder = ["tests", "test", "."].find((name) => name === "." || place.has(name))!;
  const real = realPathWithin(place.root, posix.join(place.at.folder, folder));
  const files = real && Deno.statSync(real).isDirectory
    ? Array.from(Deno.readDirSync(real), ({ name }) => name).filter((name) =>
      /^test.*\.py$/.test(name)
    )
    : [];
  const usesUnittest = files.length > 0 &&
    files.slice(0, 20).map((name) => place.read(posix.join(folder, name)))
      .every((text) => /\bunittest\b/.test(text) && !/\bpytest\b|^def test/m.test(text));
  if (!usesUnittest) {
    return (files.length > 0 || (folder !== "." && place.has(...PYTHON_FILES))) &&
      { test: `${pythonOf(place)} -m pytest` };
  }
  const isFound = folder === "." || place.has(`${folder}/__init__.py`);
  return { test: `${pythonOf(place)} -m unittest${isFound ? "" : ` discover -s ${folder}`}` };
}

function rubyChecks(place: Place): Commands | false {
  const bundled = (command: string) => place.has("Gemfile") ? `bundle exec ${command}` : command;
  if (place.has(".rspec") || (place.has("Gemfile") && place.has("spec"))) {
    return { test: bundled("rspec") };
  }
  if (place.has("bin/rails") && place.has("test")) return { test: bundled("rails test") };
  return place.has("Rakefile") && place.has("test") && { test: bundled("rake test") };
}

function phpChecks(place: Place): Commands | false {
  if (!place.has("composer.json")) return false;
  const { scripts } = parseManifest(place.read("composer.json"));
  if (isRecord(scripts) && scripts.test) return { test: "composer test" };
  if (!place.has("phpunit.xml", "phpunit.xml.dist", "phpunit.dist.xml")) return false;
  return {
    test: place.has("artisan")
      ? "php artisan test"
      : `php vendor/bin/${place.has("tests/Pest.php") ? "pest" : "phpunit"}`,
  };
}

const hasWorkspace = (place: Place) => /^\[workspace[\].]/m.test(place.read("Cargo.toml"));
const wrapped = (place: Place, wrapper: string, tool: string) =>
  place.has(wrapper) ? `./${wrapper}` : tool;
const never = () => false;

/** Every toolchain whose checks are detected. The first to offer a check gets its plain name. */
export const TOOLCHAINS: Toolchain[] = [
  {
    name: "node",
    sources: /\.[cm]?[jt]sx?$/,
    checks(place) {
      if (!place.has("package.json")) return false;
      const manager = nodeManagerOf(place);
      // "bun test" is Bun's own runner, not the script.
      const run = (name: string) =>
        name === "test" && manager !== "bun" ? `${manager} test` : `${manager} run ${name}`;
      const hasBunTests = manager === "bun" &&
        (place.has("test", "tests") ||
          place.at.names.some((name) => /\.(?:test|spec)\./.test(name)));
      const scripted = namedScripts(place.scripts("package"), run);
      return hasBunTests ? { test: "bun test", ...scripted } : scripted;
    },
    covers(outer, inner) {
      const scripts = [...outer.scripts("package")].filter(([name]) => /^test\b/.test(name)).map((
        [, body],
      ) => body).join("\n");
      const test = outer.scripts("package").get("test") ?? "";
      const body = /\brun(?:-[sp])? test[:*]/.test(test) ? scripts : test;
      return body.includes(posix.relative(outer.at.folder, inner.at.folder)) ||
        (inner.at.isMember && FANS_OUT.test(body));
    },
  },
  {
    name: "deno",
    sources: /\.[cm]?[jt]sx?$/,
    checks: (place) =>
      place.has("deno.json", "deno.jsonc") &&
      { test: "deno test", ...namedScripts(place.scripts("deno"), (name) => `deno task ${name}`) },
  },
  {
    name: "python",
    sources: /\.py$/,
    checks: pythonChecks,
    covers: (outer) =>
      String((pythonChecks(outer) || {}).test).endsWith("pytest") &&
      ![...PYTHON_FILES, "pytest.ini", "pytest.toml"].some((name) =>
        outer.read(name).includes("testpaths")
      ),
  },
  {
    name: "rust",
    sources: /\.rs$/,
    checks: (place) =>
      place.has("Cargo.toml") &&
      { test: hasWorkspace(place) ? "cargo test --workspace" : "cargo test" },
    covers: (outer, inner) =>
      hasWorkspace(outer) && !hasWorkspace(inner) &&
      !/^exclude\s*=\s*\[[^\]]*/m.exec(outer.read("Cargo.toml").split("[workspace]")[1] ?? "")?.[0]
        .includes(`"${posix.relative(outer.at.folder, inner.at.folder)}"`),
  },
  {
    name: "go",
    sources: /\.go$/,
    checks: (place) => place.has("go.mod") && { lint: "go vet ./...", test: "go test ./..." },
    covers: never,
  },
  {
    name: "maven",
    sources: /\.(?:java|kt|scala|groovy)$/,
    checks: (place) => place.has("pom.xml") && { test: `${wrapped(place, "mvnw", "mvn")} -B test` },
    covers: (outer) => outer.read("pom.xml").includes("<module>"),
  },
  {
    name: "gradle",
    sources: /\.(?:java|kt|scala|groovy)$/,
    checks: (place) =>
      place.has("build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts") &&
      { test: `${wrapped(place, "gradlew", "gradle")} test` },
    covers: (_, inner) => !inner.has("settings.gradle", "settings.gradle.kts"),
  },
  { name: "ruby", sources: /\.rb$/, checks: rubyChecks, covers: never },
  { name: "php", sources: /\.php$/, checks: phpChecks, covers: never },
  {
    name: "dotnet",
    sources: /\.[cf]s$/,
    checks: ({ at }) =>
      at.names.some((name) => /\.slnx?$|tests?\.[cf]sproj$/i.test(name)) && { test: "dotnet test" },
  },
  {
    name: "swift",
    sources: /\.swift$/,
    checks: (place) => place.read("Package.swift").includes("testTarget") && { test: "swift test" },
    covers: never,
  },
  {
    name: "mix",
    sources: /\.exs$/,
    checks: (place) => place.has("mix.exs") && { test: "mix test" },
  },
  {
    name: "dart",
    sources: /\.dart$/,
    checks: (place) =>
      place.has("pubspec.yaml") && place.has("test") &&
      { test: /sdk:\s*flutter/.test(place.read("pubspec.yaml")) ? "flutter test" : "dart test" },
    covers: never,
  },
  {
    name: "cmake",
    sources: /\.(?:c|cc|cpp|cxx)$/,
    checks: (place) =>
      /enable_testing|include\(CTest\)/i.test(place.read("CMakeLists.txt")) &&
      {
        test:
          "cmake -S . -B build && cmake --build build && ctest --test-dir build --output-on-failure",
      },
  },
];
