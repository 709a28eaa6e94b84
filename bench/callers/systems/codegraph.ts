import { join } from "node:path";
import { exec } from "../../../tests/support/scratch.ts";
import { costOf, peer } from "../../code/systems.ts";
import { failed, type System } from "./system.ts";

/** The peer of `bench code`. */
export const codegraph: System = async ({ root, home }, functions) => {
  const system = await peer(home);
  await costOf(system, root, system.index);
  const installed = join(system.program, "..", "..");
  const { code, stdout, stderr } = await exec(
    join(installed, "node"),
    [join(import.meta.dirname!, "codegraph.cjs"), join(installed, "lib", "dist", "index.js")],
    { cwd: root, env: system.env, stdin: JSON.stringify(functions) },
  );
  if (code !== 0) throw new Error(`Cannot ask codegraph for callers: ${stderr}`);
  return (JSON.parse(stdout) as (string[] | null)[]).map((paths) =>
    paths ? { resolved: [...new Set(paths)], possible: [] } : failed("No such definition")
  );
};
