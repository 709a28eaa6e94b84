import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { loadSquad } from "../../src/harnesses/squad/prompts.ts";
import { connect } from "../support/mcp.ts";
import { scratch } from "../support/scratch.ts";

/** The o200k tokens that a harness shows before any tool or prompt is used. */
export async function standingCosts() {
  await using project = await scratch();
  await using mcp = await connect(project);
  const { tools } = await mcp.client.listTools();
  const { rules, agents, commands, skills } = loadSquad();
  const lines = [...agents, ...commands, ...skills].map((p) => `- ${p.name}: ${p.description}`);
  return {
    tools: tools.length,
    server: countTokens(JSON.stringify(tools)) + countTokens(mcp.client.getInstructions()),
    squad: countTokens([rules, ...lines].join("\n")),
  };
}
