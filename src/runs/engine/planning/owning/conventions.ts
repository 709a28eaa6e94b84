import { posix } from "node:path";
import type { Stack } from "../../../../core/project/stack.ts";
import type { Survey } from "../survey.ts";
import { type Layer, LAYERS } from "./layers.ts";
import { namedAfter } from "./new_files.ts";

/** Frameworks whose files are their routes and pages, and where they keep them, the usual first. */
const ROUTERS: Record<string, string[]> = {
  next: ["app", "src/app", "pages", "src/pages"],
  nuxt: ["pages", "app/pages"],
  sveltekit: ["src/routes"],
  remix: ["app/routes"],
  astro: ["src/pages"],
};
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
  if (ROUTERS[stack.framework ?? ""]) present.add("backend").add("frontend");
  return LAYERS.filter((layer) => present.has(layer));
}

/** A package's folder of routes, if it has one, and the patterns for a layer's new files there. */
export function routesOf({ code, stack }: Survey, layer: Layer, home: string, names: string[]) {
  const { framework = "" } = stack.packages.find(({ folder }) => folder === home) ?? {};
  const choices = ROUTERS[framework]?.map((folder) => posix.join(home, folder));
  if (layer === "data" || !choices) return undefined;
  const filesIn = (folder: string) => [...code.keys()].filter((p) => p.startsWith(`${folder}/`));
  const folder = choices.find((own) => filesIn(own).length > 0) ?? choices[0]!;
  const name = names.length > 0 ? namedAfter(names) : undefined;
  const below = posix.join(folder, name ? `**/${name}/**` : "**");
  const patterns = (): [pages: string | undefined, server: string | undefined] => {
    // In Remix one file is both a page and its server.
    if (framework === "remix") return [`${folder}/${name ?? "**"}`, undefined];
    if (framework === "sveltekit") return [`${below}/*.svelte`, `${below}/*.{ts,js}`];
    if (folder.endsWith("pages")) {
      const api = framework === "nuxt" ? posix.join(home, "server/api") : `${folder}/api`;
      return [name && `${folder}/${name}`, `${api}/${name ?? "**"}`];
    }
    return filesIn(folder).some((path) => /\/page\.jsx?$/.test(path))
      ? [`${below}/{page,layout,loading}.{js,jsx}`, `${below}/{route,actions}.js`]
      : [`${below}/*.tsx`, `${below}/{route,actions}.ts`];
  };
  const room = patterns()[layer === "frontend" ? 0 : 1];
  return { folder, room: room ? [room] : [] };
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
