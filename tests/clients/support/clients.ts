import type { Step } from "./scripted_model.ts";

/** How to run one real client offline, and how its model spells common actions. */
export interface Client {
  /** The harness's id, which is also its command. */
  id: string;
  /** Variables that point the client at the model. */
  env(url: string): Record<string, string>;
  /** Files that do the same, by path from the home folder. */
  settings?(url: string, trustedFolder: string): Record<string, string>;
  /** Arguments for a run that reads stdin and may edit, run commands and call our tools. */
  headless: string[];
  /** Calls one of GraphyLoop's tools. */
  call(tool: string, args?: object): Step;
  /** Creates a file, given its absolute path. */
  write(path: string, content: string): Step;
  read(path: string): Step;
  shell(command: string): Step;
  /** Gives a task to one of the squad and waits for its answer. */
  delegate(agent: string, prompt: string): Step[];
}

const KEY = "dummy";
const json = (value: object) => `${JSON.stringify(value, null, 2)}\n`;

const claude: Client = {
  id: "claude",
  env: (url) => ({
    ANTHROPIC_BASE_URL: url,
    ANTHROPIC_API_KEY: KEY,
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    DISABLE_AUTOUPDATER: "1",
    DISABLE_TELEMETRY: "1",
  }),
  headless: [
    ...["-p", "--output-format", "json", "--permission-mode", "acceptEdits"],
    ...["--allowedTools", "Bash,mcp__graphyloop"],
  ],
  call: (tool, args) => ({ tool: new RegExp(`^mcp__.*graphyloop__${tool}$`), args }),
  write: (file_path, content) => ({ tool: "Write", args: { file_path, content } }),
  read: (file_path) => ({ tool: "Read", args: { file_path } }),
  shell: (command) => ({ tool: "Bash", args: { command } }),
  delegate: (
    subagent_type,
    prompt,
  ) => [{
    tool: "Agent",
    args: { subagent_type, prompt, description: "Task", run_in_background: false },
  }],
};

/** Current Codex models reach every tool through JavaScript. */
function codexCall(tool: string, input: unknown): Step {
  const call = `const result = await tools.${tool}(${JSON.stringify(input)});
    text(result.content?.[0].text ?? result)`;
  return { tool: /::exec$/, input: `try { ${call} } catch (error) { text(String(error)) }` };
}

const codex: Client = {
  id: "codex",
  env: () => ({ SCRIPTED_MODEL_KEY: KEY }),
  // The model must be one of `codex debug models --bundled`, or Codex offers other tools.
  settings: (url) => ({
    ".codex/config.toml": `model = "gpt-6.3-astra"
model_provider = "scripted"
check_for_update_on_startup = false
# On a busy machine, Codex would otherwise begin without a server that is still starting.
mcp_optional_startup_grace_ms = 60000

[analytics]
enabled = false

[model_providers.scripted]
name = "scripted"
base_url = "${url}/v1"
env_key = "SCRIPTED_MODEL_KEY"
wire_api = "responses"
`,
  }),
  headless: ["exec", "--json", "-s", "workspace-write"],
  call: (tool, args = {}) => codexCall(`mcp__graphyloop__${tool}`, args),
  write(path, content) {
    const added = content.replace(/\n$/, "").replace(/^/gm, "+");
    const patch = `*** Begin Patch\n*** Add File: ${path}\n${added}\n*** End Patch\n`;
    return codexCall("apply_patch", patch);
  },
  read: (path) => codexCall("exec_command", { cmd: `cat ${path}` }),
  shell: (cmd) => codexCall("exec_command", { cmd }),
  delegate: (agent_type, message) => [
    {
      tool: /::spawn_agent$/,
      args: { agent_type, message, task_name: "task", fork_turns: "none" },
    },
    { tool: /::wait_agent$/, args: { timeout_ms: 120_000 } },
  ],
};

const opencode: Client = {
  id: "opencode",
  env: () => ({
    OPENCODE_DISABLE_AUTOUPDATE: "1",
    OPENCODE_DISABLE_MODELS_FETCH: "1",
    OPENCODE_DISABLE_LSP_DOWNLOAD: "1",
    OPENCODE_DISABLE_DEFAULT_PLUGINS: "1",
    OPENCODE_DISABLE_SHARE: "1",
    // With a plugin present, OpenCode first spends over a minute trying to install its SDK.
    npm_config_offline: "true",
  }),
  settings: (url) => ({
    ".config/opencode/opencode.json": json({
      $schema: "https://opencode.ai/config.json",
      model: "scripted/model",
      provider: {
        scripted: {
          npm: "@ai-sdk/openai-compatible",
          options: { baseURL: `${url}/v1`, apiKey: KEY },
          models: { model: {} },
        },
      },
    }),
  }),
  headless: ["run", "--format", "json"],
  call: (tool, args) => ({ tool: new RegExp(`^graphyloop_${tool}$`), args }),
  read: (filePath) => ({ tool: "read", args: { filePath } }),
  write: (filePath, content) => ({ tool: "write", args: { filePath, content } }),
  shell: (command) => ({ tool: "bash", args: { command, description: "Run" } }),
  delegate: (
    subagent_type,
    prompt,
  ) => [{ tool: "task", args: { subagent_type, prompt, description: "Task" } }],
};

const gemini: Client = {
  id: "gemini",
  env: (url) => ({
    GOOGLE_GEMINI_BASE_URL: url,
    GEMINI_API_KEY: KEY,
    GEMINI_TELEMETRY_ENABLED: "false",
  }),
  settings: (_url, trustedFolder) => ({
    ".gemini/trustedFolders.json": json({ [trustedFolder]: "TRUST_FOLDER" }),
    ".gemini/settings.json": json({
      security: { auth: { selectedType: "gemini-api-key" } },
      privacy: { usageStatisticsEnabled: false },
      general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
      model: { name: "gemini-2.5-flash" },
    }),
  }),
  headless: ["-o", "json", "--approval-mode", "yolo"],
  call: (tool, args) => ({ tool: new RegExp(`^mcp_graphyloop_${tool}$`), args }),
  write: (file_path, content) => ({ tool: "write_file", args: { file_path, content } }),
  read: (file_path) => ({ tool: "read_file", args: { file_path } }),
  shell: (command) => ({ tool: "run_shell_command", args: { command } }),
  delegate: (agent_name, prompt) => [{ tool: "invoke_agent", args: { agent_name, prompt } }],
};

const copilot: Client = {
  id: "copilot",
  env: (url) => ({
    COPILOT_OFFLINE: "true",
    COPILOT_AUTO_UPDATE: "false",
    COPILOT_PROVIDER_BASE_URL: `${url}/v1`,
    COPILOT_PROVIDER_API_KEY: KEY,
    COPILOT_MODEL: "scripted",
  }),
  headless: [
    ...["--output-format", "json"],
    ...["write", "shell", "graphyloop"].flatMap((tool) => ["--allow-tool", tool]),
  ],
  call: (tool, args) => ({ tool: new RegExp(`^graphyloop-${tool}$`), args }),
  read: (path) => ({ tool: "view", args: { path } }),
  write: (path, file_text) => ({ tool: "create", args: { path, file_text } }),
  shell: (command) => ({ tool: "bash", args: { command, description: "Run" } }),
  delegate: (
    agent_type,
    prompt,
  ) => [{
    tool: "task",
    args: { agent_type, prompt, name: "task", description: "Task", mode: "sync" },
  }],
};

/** The pinned clients, by harness id. */
export const CLIENTS = { claude, codex, opencode, gemini, copilot };
