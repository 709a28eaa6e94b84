import { join } from "node:path";
import type { Project } from "./projects.ts";
import { type Asked, judge, MAIN } from "./score.ts";

const MOST_OF_A_KIND = 4;
const WIDEST_LINE = 140;

/** Prints each function's missed and false callers, with a line of source for each. */
export function printFaults(project: Project, asked: Asked[]): void {
  for (const { truth, answer: { resolved, possible, failure } } of asked) {
    const quote = (path: string) => {
      const lines = Deno.readTextFileSync(join(project.path, path)).split("\n");
      const known = truth.files[path];
      const names = (text: string, at: number) =>
        text.split(/[^\w$#]+/).includes(truth.name) &&
        !(path === truth.path && at + 1 === truth.line);
      const line = known?.line ?? lines.findIndex(names) + 1;
      const text = lines[line - 1]?.trim().slice(0, WIDEST_LINE) ?? "(does not name it)";
      return `${known ? `[${known.kind}] ` : ""}${path}:${line}  ${text}`;
    };
    const sure = judge(truth, resolved, MAIN);
    const faults = {
      "missed": sure.missed.filter((path) => !possible.includes(path)),
      "only possible": sure.missed.filter((path) => possible.includes(path)),
      "false resolved": sure.wrong,
      "false possible": judge(truth, possible, MAIN).wrong,
    };
    const lines = Object.entries(faults).flatMap(([fault, paths]) => [
      ...paths.slice(0, MOST_OF_A_KIND).map((path) => `${fault}: ${quote(path)}`),
      ...paths.length > MOST_OF_A_KIND ? [`${fault}: ${paths.length - MOST_OF_A_KIND} more`] : [],
    ]);
    if (failure) lines.unshift(`failed: ${failure}`);
    if (lines.length === 0) continue;
    const { path, line, name } = truth;
    console.log(`${project.name} ${path}:${line} ${name}, ${sure.found.length} resolved rightly`);
    console.log(`${lines.map((text) => `  ${text}`).join("\n")}\n`);
  }
}
