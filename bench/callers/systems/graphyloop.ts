import type { Impact } from "../../../src/code/engine/impact/impact.ts";
import { costOf, ours } from "../../code/systems.ts";
import { askOverMcp, type System } from "./system.ts";

/** The built executable. */
export const graphyloop: System = async ({ root, home }, functions) => {
  const system = ours(home);
  await costOf(system, root, system.index);
  const server = { command: system.program, args: system.serve, env: system.env, cwd: root };
  return await askOverMcp(server, functions, async (call, { path, line }) => {
    const { files }: Impact = JSON.parse(
      await call("code_impact", { targets: [`${path}:${line}`], limit: 100_000 }),
    );
    const users = files.filter(({ only }) => only !== "imports");
    return {
      resolved: users.filter(({ lines }) => lines?.length).map(({ path }) => path),
      possible: users.filter(({ possibleLines }) => possibleLines?.length).map(({ path }) => path),
    };
  });
};
