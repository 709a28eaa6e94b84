import { mcpServers, RULES } from "../profile/conventions.ts";
import { type Harness, NAME } from "../profile/harness.ts";

/** Continue. */
export const continueDev: Harness = {
  id: "continue",
  name: "Continue",
  tested: "CLI 1.5.47: rules and skills reach the model, tools do not. Extension not run",
  note:
    `Its CLI takes servers only from config.yaml: copy the entry in mcpServers/${NAME}.json there`,
  source: "github.com/continuedev/continue",
  folder: "${CONTINUE_GLOBAL_DIR:-~/.continue}",
  guarded: ["~/.continue"],
  user: {
    server: mcpServers(`mcpServers/${NAME}.json`),
    rules: { file: RULES, header: { alwaysApply: true } },
    skills: ["skills"],
  },
  project: {
    server: mcpServers(`.continue/mcpServers/${NAME}.json`),
    rules: { file: `.continue/${RULES}`, header: { alwaysApply: true } },
    skills: [".continue/skills"],
  },
};
