import { posix } from "node:path";
import { coveredBy } from "../../../../lib/globs.ts";
import { isRiskyPath } from "../../risk.ts";
import { OwnedPaths } from "../../tasks/ownership.ts";
import type { BuilderKind } from "../reading/goal.ts";
import type { Request } from "../reading/request.ts";
import type { Survey } from "../survey.ts";
import { filesFor, migrationsNear, pathsOfKind } from "./change_paths.ts";
import { changelogOf, companionsOf } from "./companions.ts";
import { djangoPaths, routesOf, usualFolder } from "./conventions.ts";
import { homeOf, type Layer, MIGRATIONS, ROUTES } from "./layers.ts";
import type { Likely } from "./likely_files.ts";
import { commonest, namesOf, roomIn, testFolderFor } from "./new_files.ts";

/** Whose file something is, in a team's plan. */
export type Area = BuilderKind | "tests";

/** Files that every feature of a layer passes through, whatever its words. */
const HUBS: Record<Layer, RegExp> = {
  data: /(^|\/)(schema|models|queries|(database\.)?types)\.\w+$/,
  backend: /(^|\/)(views|routes|forms)\.py$/,
  frontend: /(^|(?<!\/ui)\/)(base\.html|[\w-]*(nav(bar|igation)?|sidebar)\.[jt]sx)$/i,
};
/** Manifests and entry points, which tie the parts together. */
const JOINT =
  /^(package(-lock)?\.json|pnpm-lock\.yaml|yarn\.lock|deno\.jsonc?|go\.(mod|sum)|Cargo\.(toml|lock)|pyproject\.toml|requirements\.txt|pom\.xml|Gemfile|README\.md|config\/routes\.rb|[^/]+\/(__init__|urls|settings)\.py|(src\/|cmd\/[^/]+\/)?(main|app|index|lib|server|urls|routes?r?)\.\w+)$/i;
/** A folder of one layer with no more files than this is owned whole, for names we cannot foresee. */
const SMALL_FOLDER = 8;
/** A layer's home is the deepest folder that has this share of its files. */
const MOST = 0.6;
/** A builder is not given a file such as `auth.ts` on the chance that it is needed. */
const LEAST_RISKY_SHARE = 0.1;
const FILES_A_LAYER = 4;
const MOST_JOINTS = 12;

/** Gives each area paths that no other has, and the rest of what the feature needs to the join. */
export function divideFeature(survey: Survey, request: Request, kinds: BuilderKind[]) {
  const { anchors } = request.subject;
  const names = namesOf(request);
  // The other words of a goal for something wholly new match only by chance.
  const likely = (anchors.length + request.named.length > 0 ? filesFor(survey, request) : [])
    .filter(([path, share]) => share >= LEAST_RISKY_SHARE || !isRiskyPath(path));
  const taken = new OwnedPaths();
  const areas = new Map<Area, string[]>();
  const claim = (area: Area, wishes: string[]) => {
    const free = [...new Set(wishes)].filter((pattern) => !taken.clash([pattern]));
    const owns = free.filter((path) => !coveredBy(free.filter((other) => other !== path))(path));
    // A task that owns nothing may change anything.
    areas.set(area, owns.length > 0 ? owns : [`${area}/**`]);
    taken.add(area, areas.get(area)!);
  };
  for (const kind of kinds) {
    const isLayer = kind !== "docs" && kind !== "pipeline";
    claim(
      kind,
      isLayer ? layerPaths(survey, kind, likely, names) : pathsOfKind(survey, request, kind),
    );
  }
  const built = [...areas.values()].flat();
  const main = areas.get("backend")?.[0] ?? built[0]!;
  const folder = testFolderFor(survey, survey.code.keys().find(coveredBy([main])) ?? main);
  claim("tests", [`${folder}/**`, ...survey.tests.filter((path) => /^tests?\.\w+$/.test(path))]);
  return { areas, joints: jointsOf(survey, request, built, likely) };
}

function layerPaths(survey: Survey, layer: Layer, likely: Likely[], names: string[]): string[] {
  const { code, stack } = survey;
  const all = [...code].filter(([, its]) => its === layer).map(([path]) => path);
  const matched = likely.map(([path]) => path)
    .filter((path) => code.get(path) === layer && !MIGRATIONS.test(path)).slice(0, FILES_A_LAYER);
  const application = stack.packages.find(({ framework }) => framework)?.folder;
  const fullest = commonest(all.map((path) => homeOf(path, stack)));
  const home = matched[0]
    ? homeOf(matched[0], stack)
    : (layer === "data" ? fullest ?? application : application ?? fullest) ?? ".";
  if (stack.framework === "django" && likely.length === 0 && names[0]) {
    return djangoPaths(layer, home, names[0]);
  }
  const routes = routesOf(survey, layer, home, names);
  const isRouted = (path: string) => !!routes && path.startsWith(`${routes.folder}/`);
  const inHome = all.filter((path) => homeOf(path, stack) === home);
  const files = inHome.filter((path) => !isRouted(path) && !MIGRATIONS.test(path));
  const existing = [...matched, ...hubsOf(survey, layer, files, matched)];
  const [beside] = existing.filter((path) => !isRouted(path)).map((path) => posix.dirname(path));
  const main = folderOfMost(files.filter((path) => posix.dirname(path) !== home));
  const folders = [
    beside,
    commonest(files.filter((p) => ROUTES.test(p) && !isRiskyPath(p)).map((p) => posix.dirname(p))),
    !beside || beside.startsWith(`${main}/`) ? main : undefined,
  ].filter((folder) => folder !== undefined);
  const schema = layer === "data" ? existing[0] ?? inHome[0] : undefined;
  return [
    ...existing,
    ...routes?.room ?? [],
    ...schema ? migrationsNear(survey, schema) : [],
    ...(folders.length > 0 ? folders : [usualFolder(layer, home, stack)])
      .flatMap((folder) => roomFor(survey, layer, folder, names)),
  ];
}

/** The hubs that change most often. Of namesakes, only the one that matches the goal, if one does. */
function hubsOf(survey: Survey, layer: Layer, files: string[], matched: string[]): string[] {
  const settled = new Set(matched.map((path) => posix.basename(path)));
  return files.filter((path) => HUBS[layer].test(path) && !settled.has(posix.basename(path)))
    .filter((path) => !isRiskyPath(path) && !survey.isOutput(path))
    .sort((a, b) => survey.history.churn(b) - survey.history.churn(a)).slice(0, 2);
}

/** All of a small folder that holds only this layer, and else the names after the feature's. */
function roomFor(survey: Survey, layer: Layer, folder: string, names: string[]): string[] {
  const inside = survey.index.paths().filter((path) => path.startsWith(`${folder}/`));
  const isOurs = folder !== "." &&
    inside.every((path) => (survey.code.get(path) ?? layer) === layer);
  const isSmall = inside.length <= SMALL_FOLDER && inside.every((p) => posix.dirname(p) === folder);
  if (
    isOurs && (isSmall || names.length === 0) &&
    !inside.some((p) => isRiskyPath(p) || survey.isOutput(p))
  ) {
    return [`${folder}/**`];
  }
  // Beside a lone `models.py`, the feature's name is the backend's to use.
  if (layer === "data" && !isOurs) return [];
  // Where components lie beside other code, only their endings tell whose a new file is.
  const here = Map.groupBy(
    inside.filter((p) => posix.dirname(p) === folder),
    (p) => survey.code.get(p),
  );
  const isMixed = here.has("frontend") && here.has("backend");
  const ending = isMixed ? commonest(here.get(layer)!.map((path) => posix.extname(path)))! : "";
  return roomIn(survey, folder, names).map((pattern) => pattern + ending);
}

function folderOfMost(files: string[]): string | undefined {
  if (files.length === 0) return undefined;
  let folder = "";
  while (true) {
    const below = files.filter((path) => path.startsWith(folder))
      .flatMap((path) => /^[^/]+\//.exec(path.slice(folder.length))?.[0] ?? []);
    const next = commonest(below);
    const count = below.filter((own) => own === next).length;
    // `components/ui` holds a kit's parts, and not the product's.
    if (!next || (folder && (count < MOST * files.length || next === "ui/"))) {
      return folder.slice(0, -1) || ".";
    }
    folder += next;
  }
}

function jointsOf(survey: Survey, request: Request, built: string[], likely: Likely[]): string[] {
  const { index, stack, code, history } = survey;
  if (code.size === 0) return ["**"];
  const homes = new Set([".", ...built.map((path) => homeOf(path, stack))]);
  const entries = [...index.records.keys()].filter((path) => {
    const home = homeOf(path, stack);
    return homes.has(home) && JOINT.test(posix.relative(home, path));
  });
  const layouts = [...code.keys()].filter((path) =>
    homes.has(homeOf(path, stack)) && /(^|\/)\+?layout\.(tsx|jsx|js|svelte)$/.test(path)
  ).sort((a, b) => history.churn(b) - history.churn(a)).slice(0, 3);
  const touched = [...code.keys()].filter(coveredBy(built));
  return [
    ...[...entries, ...layouts].filter((path) => !index.file(path) || !survey.isOutput(path)).slice(
      0,
      MOST_JOINTS,
    ),
    ...companionsOf(survey, likely, request.matches),
    ...changelogOf(survey, touched.length > 0 ? touched : [...code.keys()]),
    ...request.named,
  ].filter((path) => !isRiskyPath(path));
}
