import {
  OPENCODE_AGENTS,
  openCodeDeny,
  openCodeServer,
  PROJECT_SKILLS,
  SHARED_SKILLS,
} from "../profile/conventions.ts";
import { type Harness, NAME } from "../profile/harness.ts";

const KILO_FILES = ["kilo.jsonc", "kilo.json"];

/** Kilo Code. */
export const kilo: Harness = {
  id: "kilo",
  name: "Kilo Code",
  tested: "CLI 7.7.7: tools, rules, agents, a command and skills reach the model",
  source: "github.com/Kilo-Org/kilocode",
  folder: "${XDG_CONFIG_HOME:-~/.config}/kilo",
  guarded: ["~/.config/kilo"],
  user: {
    server: openCodeServer(KILO_FILES),
    deny: openCodeDeny(KILO_FILES),
    rules: { file: `${NAME}.md`, listedIn: { files: KILO_FILES } },
    agents: { folder: "agents", format: OPENCODE_AGENTS },
    commands: { folder: "commands", format: "markdown" },
    skills: [SHARED_SKILLS, "skills"],
  },
  project: {
    server: openCodeServer(KILO_FILES),
    rules: { file: `.kilo/${NAME}.md`, listedIn: { files: KILO_FILES } },
    agents: { folder: ".kilo/agents", format: OPENCODE_AGENTS },
    commands: { folder: ".kilo/commands", format: "markdown" },
    skills: [PROJECT_SKILLS, ".kilo/skills"],
  },
};
