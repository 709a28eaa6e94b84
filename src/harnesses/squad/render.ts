import { join } from "node:path";
import { stringify } from "yaml";
import { ASSET_ROOT } from "../../../embedded.ts";
import { tomlRows } from "../install/edit/toml.ts";
import type { AgentFormat, HarnessLayout } from "../profile/harness.ts";
import type { Agent, Command, SkillPrompt, Squad } from "./prompts.ts";
import { restrictedTools } from "./tools.ts";

/** A file's path within its folder, and its text. */
type Rendered = [path: string, text: string];

/** Markdown, under front matter if there is a header. */
export function withHeader(header: Record<string, unknown> | undefined, body: string): string {
  return header ? `---\n${stringify(header, { lineWidth: 0 })}---\n${body}` : body;
}

function tomlFile(header: Record<string, unknown>, field: string, body: string): string {
  const escaped = body.replaceAll("\\", "\\\\").replace(/"(?="|$)/g, '\\"');
  return [...tomlRows(header), `${field} = """\n${escaped}"""\n`].join("\n");
}

/** An agent in a harness's own format. */
export function renderAgent(agent: Agent, format: AgentFormat): Rendered {
  const header = format.header(agent, restrictedTools(agent));
  const text = format.extension === ".toml"
    ? tomlFile(header, "developer_instructions", agent.body)
    : withHeader(header, agent.body);
  return [agent.name + format.extension, text];
}

/** A command in a harness's own format. */
export function renderCommand(
  { name, description, body }: Command,
  format: NonNullable<HarnessLayout["commands"]>["format"],
): Rendered {
  const taking = (words: string) => body.replaceAll("$ARGUMENTS", words);
  const unfilled = taking("(what the user wrote with this command)");
  switch (format) {
    case "markdown":
      return [`${name}.md`, withHeader({ description }, body)];
    case "plain":
      return [`${name}.md`, withHeader({ description }, unfilled)];
    case "toml":
      return [`${name}.toml`, tomlFile({ description }, "prompt", taking("{{args}}"))];
    case "skill":
      return [`${name}/SKILL.md`, withHeader({ name, description }, unfilled)];
  }
}

/** The agents and commands as files of one skill, for a harness that has no place for them. */
export function renderLibrary({ agents, commands }: Squad): Pick<SkillPrompt, "name" | "files"> {
  const guide = Deno.readTextFileSync(join(ASSET_ROOT, "templates", "harnesses", "library.md"));
  const index = agents.map(({ name, access, description }) =>
    `- \`${name}\`${access === "write" ? "" : " (read-only)"}: ${description}\n`
  );
  const files = Object.fromEntries([
    ["SKILL.md", `${guide.replaceAll("\r\n", "\n").trimEnd()}\n\n## Agents\n\n${index.join("")}`],
    ...agents.map(({ name, body }) => [`agents/${name}.md`, body]),
    ...commands.map((command) => renderCommand(command, "plain"))
      .map(([name, text]) => [`commands/${name}`, text]),
  ]);
  return { name: "graphyloop-squad", files };
}
