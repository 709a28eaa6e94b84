import { mcpServers, SHARED_SKILLS } from "../profile/conventions.ts";
import { type Harness, NAME } from "../profile/harness.ts";

/** OpenClaw. */
export const openclaw: Harness = {
  id: "openclaw",
  name: "OpenClaw",
  tested: "2026.9.6: its probe connects to the server, and it lists the commands",
  source: "github.com/openclaw/openclaw",
  folder: "${OPENCLAW_STATE_DIR:-~/.openclaw}",
  guarded: ["~/.openclaw"],
  // No rules: its AGENTS.md describes a personal assistant, and is written at first start.
  user: {
    server: { ...mcpServers("openclaw.json"), format: "json5", key: ["mcp", "servers", NAME] },
    commands: { folder: "skills", format: "skill" },
    skills: [SHARED_SKILLS, "skills"],
  },
  project: {},
};
