import type { ImpactItem } from "../../../src/code/engine/impact/impact.ts";
import { costOf, ours } from "../../code/systems.ts";
import { askOverMcp, type System } from "./system.ts";

type User = ImpactItem & { lines?: number[]; possibleLines?: number[]; only?: string };

/** The built executable. */
export const graphyloop: System = async ({ root, home }, functions) => {
  const system = ours(home);
  await costOf(system, root, system.index);
  const server = { command: system.program, args: system.serve, env: system.env, cwd: root };
  return await askOverMcp(server, functions, async (call, { path, line }) => {
    const { files }: { files: User[] } = JSON.parse(
      await call("code_impact", { targets: [`${path}:${line}`], limit: 100_000 }),
    );
    const users = files.filter(({ only }) => only !== "imports");
    const hasLines = files.some((it) => it.lines || it.possibleLines);
    const isDirect = (it: User) => !hasLines && it.depth === 1 && /\(line \d+\)/.test(it.reason);
    return {
      resolved: users.filter((it) => it.lines || isDirect(it) && !it.guessed).map((it) => it.path),
      possible: users.filter((it) => it.possibleLines || isDirect(it)).map((it) => it.path),
    };
  });
};
