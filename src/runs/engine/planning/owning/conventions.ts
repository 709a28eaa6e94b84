import { posix } from "node:path";
import type { Stack } from "../../../../core/project/stack.ts";
import type { Survey } from "../survey.ts";
import { type Layer, LAYERS } from "./layers.ts";

/** The folder, below a package, whose files are its routes and pages. */
export const ROUTER = /^(src\/)?(app|pages|routes)(?=\/)/;

/** Frameworks that have both a server and pages. */
const FULL_STACK = ["next", "nuxt", "sveltekit", "remix", "astro"];
/** An application of Django has its layers in one folder. */
const DJANGO_APP: Record<Layer, string[]> = {
  data: ["models.py", "migrations/**"],
  backend: ["{__init__,admin,apps,forms,serializers,urls,views}.py"],
  frontend: ["templates/**", "static/**"],
};

/** The layers that a project has files of, or that its dependencies give it. */
export function layersOf({ code, stack }: Survey): Layer[] {
  const present = new Set(code.values());
  if (stack.packages.some(({ orm, supabase }) => orm || supabase)) present.add("data");
  if (FULL_STACK.includes(stack.framework ?? "")) present.add("backend").add("frontend");
  return LAYERS.filter((layer) => present.has(layer));
}

/** Where a framework wants the new files of a layer, for a feature of this name. */
export function frameworkPaths(survey: Survey, layer: Layer, home: string, name = ""): string[] {
  const { framework } = survey.stack.packages.find(({ folder }) => folder === home) ?? {};
  if (layer === "data" || !FULL_STACK.includes(framework ?? "")) return [];
  const pages = [...survey.code.keys()].map((path) => posix.relative(home, path))
    .filter((path) =>
      ROUTER.test(path) && survey.code.get(posix.join(home, path)) === "frontend" &&
      !path.endsWith("css")
    );
  const router = pages[0] ? ROUTER.exec(pages[0])![0] : framework === "next" ? "app" : "src/routes";
  const page = posix.extname(pages[0] ?? "page.tsx");
  const script = survey.stack.languages.includes("typescript") || page === ".tsx" ? "ts" : "js";
  const folder = posix.join(home, router, name ? `**/*${name}*/**` : "**");
  if (router.endsWith("pages")) {
    const own = posix.join(home, router, layer === "backend" ? "api" : "");
    return name ? [`${own}/*${name}*`] : layer === "backend" ? [`${own}/**`] : [];
  }
  if (layer === "frontend") return [`${folder}/*${page}`];
  return [`${folder}/${framework === "next" ? "{route,actions}" : "*server"}.${script}`];
}

/** The files of a layer in a new application of Django. */
export function djangoPaths(layer: Layer, home: string, name: string): string[] {
  return DJANGO_APP[layer].map((file) => posix.join(home, `${name}*`, file));
}

/** Where a layer's files usually go, for a project that has none yet. */
export function usualFolder(layer: Layer, home: string, stack: Stack): string {
  const { languages, framework, migrations, packages } = stack;
  const go = languages.includes("go");
  const supabase = packages.some((own) => own.supabase) ? "supabase/migrations" : undefined;
  if (layer === "data" && migrations) return migrations;
  const folders: Record<Layer, string> = {
    data: supabase ?? (go ? "internal/store" : "db"),
    backend: go ? "internal/api" : framework === "next" ? "lib" : "src/server",
    frontend: framework === "next" ? "components" : go ? "web" : "src/ui",
  };
  return posix.join(home, folders[layer]);
}
