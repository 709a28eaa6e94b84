import type { Checks } from "../../../../checks/engine/mod.ts";
import type { Survey } from "../survey.ts";

const PROSE = /\.(md|rst|txt|adoc)$|^\.changeset\//;

/** Names the checks that can judge a change to some paths. Without paths, all of them. */
export type ChecksFor = (owns: string[]) => string[];

/** Of the checks of one kind, such as `test` and `test:web`, a path needs only the closest. */
export function checkChooser(survey: Survey, checks: Checks): ChecksFor {
  const names = Object.keys(checks);
  const folders = new Map(names.map((name) => [name, foldersOf(survey, name, checks[name]!)]));
  const kinds = [...Map.groupBy(names, (name) => name.split(":")[0]).values()];
  /** The length of the check's folder that holds a path, 0 for the whole project's, or else -1. */
  const closeness = (name: string, path: string) => {
    const own = folders.get(name)!;
    const above = /^([^*]*)\*\*/.exec(path)?.[1];
    if (own.length === 0 || own.some((at) => above !== undefined && at.startsWith(above))) return 0;
    return own.find((folder) => path.startsWith(`${folder}/`))?.length ?? -1;
  };
  return (owns) => {
    const code = owns.filter((path) => !PROSE.test(path));
    const needed = new Set(
      (code.length > 0 ? code : owns).flatMap((path) =>
        kinds.flatMap((kind) => {
          const closest = Math.max(0, ...kind.map((name) => closeness(name, path)));
          return kind.filter((name) => closeness(name, path) === closest);
        })
      ),
    );
    return names.filter((name) => owns.length === 0 || needed.has(name));
  };
}

/** The packages that a check keeps to. One that names none is for the whole project. */
function foldersOf({ stack, index }: Survey, name: string, { command, scripts }: Checks[string]) {
  const entered = /^cd (?:\.\/)?([\w@][\w./@-]*?)\/? &&(?!.*\bcd )/.exec(command)?.[1];
  if (entered) return [entered];
  // Detection names the check of a package after its folder.
  const suffix = name.slice(name.indexOf(":") + 1);
  if (suffix.includes("/") && index.files.some(({ path }) => path.startsWith(`${suffix}/`))) {
    return [suffix];
  }
  const bodies = Object.entries(scripts).filter(([key]) => key.startsWith("package.json#"));
  const text = [command, ...bodies.map(([, body]) => body)].join(" ");
  // Such a command may name one package and still test the others.
  if (!name.includes(":") && /&&|;|--exclude|--ignore/.test(text)) return [];
  const words = new Set(
    `${suffix} ${text}`.split(/[\s="']+/).map((word) => word.replace(/^\.\/|\/(\.\.\.)?$/g, "")),
  );
  return stack.packages.filter((own) =>
    own.folder !== "." && (words.has(own.folder) || words.has(own.name ?? own.folder))
  ).map(({ folder }) => folder);
}
