import type { Checks } from "../../../../checks/engine/mod.ts";
import type { Stack } from "../../../../core/project/stack.ts";

const PROSE = /\.(md|rst|txt|adoc)$|^\.changeset\//;

/** The names of the checks that can judge a change to some paths. Without paths, all of them. */
export function checksFor(owns: string[], checks: Checks, stack: Stack): string[] {
  const names = Object.keys(checks);
  if (owns.length === 0) return names;
  const code = owns.filter((path) => !PROSE.test(path));
  const folders = new Map(names.map((name) => [name, foldersOf(name, checks, stack)]));
  /** How closely a check fits a path: by the length of its folder, and 0 for the whole project. */
  const fit = (name: string, path: string) => {
    const own = folders.get(name)!;
    const isWide = /\*/.test(path) && own.some((at) => at.startsWith(path.split("*")[0]!));
    if (own.length === 0) return 0;
    if (isWide && path.includes("**")) return 0;
    return own.find((folder) => `${path}/`.startsWith(`${folder}/`))?.length ?? -1;
  };
  // Of the checks of one kind, such as `test` and `test:web`, a path needs only the closest.
  const kinds = [...Map.groupBy(names, (name) => name.split(":")[0]).values()];
  const needed = new Set((code.length > 0 ? code : owns).flatMap((path) =>
    kinds.flatMap((kind) => {
      const closest = Math.max(0, ...kind.map((name) => fit(name, path)));
      return kind.filter((name) => fit(name, path) === closest);
    })
  ));
  return names.filter((name) => needed.has(name));
}

/** The packages that a check keeps to. One that names none is for the whole project. */
function foldersOf(name: string, checks: Checks, { packages }: Stack): string[] {
  const { command, scripts } = checks[name]!;
  const entered = /^cd (?:\.\/)?([\w@-][\w./@-]*?)\/? &&(?!.*\bcd )/.exec(command)?.[1];
  if (entered) return [entered];
  const script = Object.entries(scripts).filter(([key]) => key.startsWith("package.json#"));
  const texts = [name.replace(":", " "), command, ...script.length === 1 ? [script[0]![1]] : []];
  // A chain of commands may test one package by name and the rest without.
  if (texts.some((text) => /&&|;|--exclude|--ignore/.test(text)) && !name.includes(":")) return [];
  const words = new Set(
    texts.join(" ").split(/[\s="']+/).map((word) => word.replace(/^\.\/|\/(\.\.\.)?$/g, "")),
  );
  return packages.filter(({ folder, name }) =>
    folder !== "." && (words.has(folder) || (name !== undefined && words.has(name)))
  ).map(({ folder }) => folder);
}
