import { join } from "node:path";
import { type Project, runIn } from "../projects.ts";
import { type Census, type Draw, drawFrom } from "./census.ts";
import { askPyright } from "./python.ts";
import { askRustAnalyzer } from "./rust.ts";
import { checkScripts } from "./typescript.ts";

type Oracle = (project: Project, paths: string[], draw: Draw) => Promise<Census>;

const beside = (name: string) => join(import.meta.dirname!, name);
const scripts: Oracle = (project, paths, draw) => drawFrom(checkScripts(project, paths), draw);

/** Each language's own tool. */
export const ORACLES: Record<Project["language"], Oracle> = {
  TypeScript: scripts,
  JavaScript: scripts,
  Python: askPyright,
  Rust: askRustAnalyzer,
  Go: async (project, _paths, draw) =>
    await drawFrom(JSON.parse(await runIn(project, "go", "run", beside("census.go"))), draw),
  Java: async (project, paths, draw) => {
    // All modules are compiled as one, which can have no descriptor.
    const classes = paths.filter((path) => !path.endsWith("module-info.java"));
    const printed = await runIn(project, "java", beside("Census.java"), ...classes);
    return await drawFrom(JSON.parse(printed), draw);
  },
};
