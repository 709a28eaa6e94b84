import type { FilePurpose } from "../../../../code/engine/mod.ts";
import type { Stack, StackPackage } from "../../../../core/project/stack.ts";

/** The layers of a product, each before those that build on it. */
export const LAYERS = ["data", "backend", "frontend"] as const;

/** One of {@linkcode LAYERS}. A library or a command has only a backend. */
export type Layer = (typeof LAYERS)[number];

/** Files that say how a project is built, checked and shipped. */
export const PIPELINE =
  /^\.(github\/(workflows|actions)|gitlab|circleci|ci|buildkite)[/-]|(^|\/)(Dockerfile|Jenkinsfile|(docker-)?compose[^/]*\.ya?ml$)|^(deploy|infra|k8s|helm|terraform)\//;
/** Files that answer requests. */
export const ROUTES =
  /(^|\/)(api|controllers?|functions)\/|(^|\/)(handlers|routes|routers|views)(\/[^/]*)?\.(go|py|rb|rs|[jt]s)$|(^|\/)(route|\+server|[^/]*\.(server|controller)|[^/]*Controller)\.\w+$/;
/** The folder of migrations that a file is in. */
export const MIGRATIONS = /^(.*?\/)??(migrations?|db\/migrate|alembic\/versions|drizzle)(?=\/)/;

const DATA =
  /\.(sql|prisma)$|(^|\/)(migrations?|migrate|db|database|prisma|drizzle|supabase|models|entities|repositor(y|ies)|dao)\/|(^|\/)(models\.py|database\.\w+|db\.py)$|(^|\/)store\/[^/]*\.(go|rs|py|java|kt|rb|cs)$/;
const SERVER = /(^|\/)(api|server|backend|functions)\/|(^|\/)(route|\+server|[^/]*\.server)\.\w+$/;
const CLIENT =
  /\.(tsx|jsx|vue|svelte|astro)$|(^|\/)(components|frontend|ui|web|hooks|styles|static)\/.*\.[jt]s$/;
const MARKUP = /\.(css|scss|less|erb|ejs|hbs|twig)$|(^|\/)(templates|views|src)\/.*\.html$/;
const CLIENT_FRAMEWORKS = ["vite", "expo"];

/** The layer of a file of the product. Anything else has none. */
export function layerOf(path: string, purpose: FilePurpose, framework = ""): Layer | undefined {
  if (PIPELINE.test(path)) return undefined;
  if (purpose !== "source") {
    if (!["other", "document"].includes(purpose) || /^(docs?|website)\//.test(path)) return;
    return /\.(sql|prisma)$/.test(path) ? "data" : MARKUP.test(path) ? "frontend" : undefined;
  }
  if (SERVER.test(path)) return "backend";
  if (DATA.test(path)) return "data";
  return CLIENT.test(path) || CLIENT_FRAMEWORKS.includes(framework) ? "frontend" : "backend";
}

/** The innermost package that holds a path. */
export function packageOf(path: string, { packages }: Stack): StackPackage | undefined {
  return packages.filter(({ folder }) => folder === "." || path.startsWith(`${folder}/`))
    .sort((a, b) => b.folder.length - a.folder.length)[0];
}

/** The folder of that package, or "." for the root. */
export function homeOf(path: string, stack: Stack): string {
  return packageOf(path, stack)?.folder ?? ".";
}
