import { join } from "node:path";
import which from "which";
import type { Place } from "../oracles/census.ts";
import { type Answer, askOverMcp, type CallTool, failed, type System } from "./system.ts";

const WHOLE_ANSWER = { max_answer_chars: 100_000_000 };
/** The line that an excerpt points at, where it is a comment. */
const IN_A_COMMENT = /^ *> *\d+:\s*(\/\/|\/\*|\* |# )/m;

interface Found {
  name_path: string;
  body_location: { start_line: number; end_line: number };
}

async function referencesTo(call: CallTool, { path, line, name }: Place): Promise<Answer> {
  const where = { relative_path: path, ...WHOLE_ANSWER };
  const all: Found[] = JSON.parse(
    await call("find_symbol", { name_path_pattern: name, substring_matching: true, ...where }),
  );
  const named = all.filter(({ name_path }) =>
    name_path.split("/").at(-1)!.split(/[^\w$#]+/).includes(name)
  );
  const distanceOf = ({ body_location: { start_line, end_line } }: Found) =>
    Math.max(start_line + 1 - line, line - end_line - 1, 0);
  const [nearest] = named.sort((a, b) => distanceOf(a) - distanceOf(b));
  if (!nearest) return failed("No such definition");
  const byFile: Record<string, Record<string, { content_around_reference: string }[]>> = JSON.parse(
    await call("find_referencing_symbols", { name_path: `/${nearest.name_path}`, ...where }),
  );
  const resolved = Object.keys(byFile).filter((file) =>
    Object.values(byFile[file]!).flat().some((it) =>
      !IN_A_COMMENT.test(it.content_around_reference)
    )
  );
  return { resolved, possible: [] };
}

/** Serena, with its dashboard and usage reports off, on the project's language server. */
export const serena: System = async ({ project, root, home }, functions) => {
  const language = project.language.replace("JavaScript", "TypeScript").toLowerCase();
  const configure = async (folder: string, name: string, settings: object) => {
    await Deno.mkdir(join(folder, ".serena"));
    await Deno.writeTextFile(join(folder, ".serena", name), JSON.stringify(settings));
  };
  await configure(home, "serena_config.yml", {
    agent_interface: "tools",
    web_dashboard: false,
    tool_timeout: 600,
    ls_specific_settings: { [language]: project.serena },
    trusted_project_path_patterns: [root],
    projects: [],
  });
  await configure(root, "project.yml", {
    project_name: project.name,
    language_servers: [language],
  });
  const server = {
    command: await which("serena"),
    args: ["start-mcp-server", "--project", root],
    cwd: root,
    env: { ...project.env, HOME: home, SERENA_USAGE_REPORTING: "false" },
  };
  return await askOverMcp(server, functions, referencesTo);
};
