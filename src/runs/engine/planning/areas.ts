import { posix } from "node:path";
import type { FilePurpose } from "../../../code/engine/mod.ts";
import type { Stack } from "../../../core/project/stack.ts";
import type { BuilderKind } from "./goal.ts";

/** Whose file something is, in a plan. */
export type Area = BuilderKind | "tests";

const PIPELINE =
  /^\.(github|gitlab|circleci|ci|buildkite)[/-]|(^|\/)(Dockerfile|Jenkinsfile|(docker-)?compose)[^/]*$|(^|\/)(deploy|infra|k8s|helm|terraform)\//;
const DATA =
  /\.(sql|prisma)$|(^|\/)(migrations?|migrate|db|database|prisma|drizzle|supabase|models?|entities|repositor(y|ies)|storage|dao)\/|(^|\/)(schema|models|db|database)\.\w+$/;
const SERVER =
  /(^|\/)(api|server|backend|handlers?|controllers?|functions)\/|(^|\/)(route|middleware|\+server|[^/]*\.server)\.\w+$/;
const SERVER_STORE = /(^|\/)store\/[^/]*\.(go|rs|py|java|kt|rb|cs)$/;
const CLIENT =
  /\.(tsx|jsx|vue|svelte|astro|css|scss|html|erb)$|(^|\/)(components|frontend|client|ui|web|hooks|styles)\/.*\.[jt]s$/;
const TEST_FOLDER = /^(.*?(^|\/)(tests?|spec|e2e))\//;
const CLIENT_FRAMEWORKS = ["vite", "expo"];

/** Says which area a file belongs to, from its path, its purpose and its package's framework. */
export function areaOf(path: string, purpose: FilePurpose, stack: Stack): Area | undefined {
  if (PIPELINE.test(path)) return "pipeline";
  if (purpose === "test") return TEST_FOLDER.test(path) ? "tests" : undefined;
  if (purpose === "document" || purpose === "changelog") return "docs";
  if (purpose !== "source" && !/\.(sql|prisma|vue|svelte|astro|css|scss|html|erb)$/.test(path)) {
    return undefined;
  }
  if (DATA.test(path) || SERVER_STORE.test(path)) return "data";
  const { framework = "" } =
    stack.packages.find(({ folder }) => folder === packageOf(path, stack)) ?? {};
  if (CLIENT_FRAMEWORKS.includes(framework) && !/(^|\/)(server|backend)\//.test(path)) {
    return "frontend";
  }
  return !SERVER.test(path) && CLIENT.test(path) ? "frontend" : "backend";
}

/** The folder of the innermost package that holds a file. */
export function packageOf(path: string, { packages }: Stack): string {
  return packages.map(({ folder }) => folder).filter((folder) => path.startsWith(`${folder}/`))
    .sort((a, b) => b.length - a.length)[0] ?? ".";
}

/** The folder that a file's task should own: for a test its test folder, else its own. */
export function ownedFolderOf(path: string, area: Area): string {
  return area === "tests" ? TEST_FOLDER.exec(path)![1]! : posix.dirname(path);
}

/** Where an area's files conventionally go, for a project that has none yet. */
export function conventionalFolder(
  area: Area,
  { languages, framework, migrations }: Stack,
): string {
  const go = languages.includes("go");
  const folders: Record<Area, string> = {
    data: migrations ?? (go ? "internal/store" : "db"),
    backend: go ? "internal/api" : framework === "next" ? "app/api" : "src/server",
    frontend: framework === "next" ? "components" : go ? "web" : "src/ui",
    pipeline: ".github/workflows",
    docs: "docs",
    tests: "tests",
  };
  return folders[area];
}
