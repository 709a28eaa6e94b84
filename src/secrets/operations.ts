import * as z from "zod";
import { Refusal } from "../core/errors.ts";
import { type Call, type Operation, operation } from "../core/operation.ts";
import { promptHidden, readStdin } from "../lib/terminal/input.ts";
import { count } from "../lib/text/phrases.ts";
import { syncEnv } from "./env/sync.ts";
import { ENVIRONMENTS } from "./environments.ts";
import { execWithSecrets } from "./exec.ts";
import { secretsStatus } from "./key_status.ts";
import {
  adoptSecrets,
  checkKey,
  forgetSecret,
  importSecrets,
  MAX_VALUE_BYTES,
  storeSecret,
} from "./store_secret.ts";
import { describeStatus, describeSync } from "./wording.ts";

const env = z.enum(ENVIRONMENTS).optional().meta({ unlisted: true });

const status = operation({
  tool: "secrets_status",
  command: "secrets status",
  summary: "Which keys are set and where, never their values",
  input: z.object({ provider: z.string().toLowerCase().optional(), env }),
  positionals: ["provider"],
  help: {
    provider: "Only supabase, vercel, custom or a label of your own",
    env: "As this environment sees them",
  },
  effect: "read",
  async run({ provider, env }, { project }) {
    const imported = await importSecrets(project);
    const result = secretsStatus(project, provider || "all", env);
    return { ...result, notices: [...result.notices, ...imported] };
  },
  text: ({ providers, notices }) => describeStatus(providers, notices),
});

const set = operation({
  tool: "secrets_set",
  command: "secrets set",
  summary: "Store a secret; safer if the user runs `graphyloop secrets set KEY`",
  details:
    "The value is read from a hidden prompt, standard input or GRAPHYLOOP_SECRET_VALUE. It is " +
    "removed from all that was stored earlier, and redacted from then on.",
  input: z.object({
    key: z.string(),
    value: z.string().optional(),
    provider: z.string().toLowerCase().max(40).optional(),
    env,
  }),
  positionals: ["key"],
  help: {
    key: "Any name in capitals, such as STRIPE_SECRET_KEY",
    value: "Only for public values: arguments stay in your shell's history",
    provider: "A label to group the key under",
    env: "Only for this environment; by default for all that have no value of their own",
  },
  effect: "write",
  async run({ key, value, provider, env }, call) {
    if (call.surface === "cli" && /^\w+[ =]/.test(key)) {
      throw new Refusal(
        "usage",
        "Cannot store the secret: give only the key. Its value is asked for, so that it stays out of your shell's history",
      );
    }
    checkKey(key, "store the secret");
    const entry = { value: value ?? await askForValue(key, call), provider: provider || undefined };
    const notices = await importSecrets(call.project);
    const stored = await storeSecret(call.project, key, entry, env);
    return { ...stored, warnings: [...stored.warnings, ...notices] };
  },
  text: ({ key, env, kind, replaced, scrubbed, warnings }) =>
    [
      `${replaced ? "Replaced" : "Stored"} ${key}${env ? ` for ${env}` : ""}${
        kind === "public" ? ", which is public and not redacted" : ""
      }`,
      ...scrubbed > 0
        ? [`Removed it from ${count(scrubbed, "place")} where it was stored earlier`]
        : [],
      ...warnings,
    ].join("\n"),
});

const forget = operation({
  command: "secrets forget",
  summary: "Delete a key from the vault",
  details: "Its values stay redacted. Env files and their backups keep them.",
  input: z.object({ key: z.string(), env, purge: z.boolean().optional() }),
  positionals: ["key"],
  help: {
    key: "The key to delete",
    env: "Only this environment's own value",
    purge: "Also erase its earlier values, and stop redacting them",
  },
  effect: "destroy",
  async run({ key, env, purge }, { project }) {
    await importSecrets(project);
    forgetSecret(project, key, { environment: env, purge });
    return { key, env, removed: true };
  },
  text: ({ key, env }) => `Deleted ${key}${env ? ` for ${env}` : ""} from the vault`,
});

const sync = operation({
  tool: "env_sync",
  command: "secrets sync",
  summary: "Write stored keys to the app's git-ignored env file",
  input: z.object({
    target: z.string().optional().describe("File or package"),
    providers: z.string().toLowerCase().optional(),
    force: z.boolean().optional(),
    env,
  }),
  positionals: ["target"],
  help: {
    target: "An env file or a package's folder; by default the file that the framework reads",
    providers: "Only these providers, separated by commas, with their command-line tokens",
    force: "Replace values that differ from the vault's",
    env: "Whose values to write; by default the one in the file's name, or development",
  },
  effect: "destroy",
  async run({ target, providers, force, env }, { project, surface }) {
    const notices = await importSecrets(project);
    const names = providers?.match(/[^\s,]+/g) ?? [];
    const result = await syncEnv(project, { target, providers: names, force, environment: env });
    const next = result.conflicts.length > 0
      ? `To replace those values with the vault's, repeat with ${
        surface === "cli" ? "--force" : "force if the user agrees"
      }`
      : result.wrote || result.unchanged > 0
      ? undefined
      : 'There is nothing to write: store a key with "graphyloop secrets set KEY"';
    return { ...result, next, notices };
  },
  text: (result) => describeSync(result),
  failed: ({ conflicts }) => conflicts.length > 0,
});

const exec = operation({
  command: "secrets exec",
  summary: "Run a command with the vault in its environment and its output redacted",
  details:
    "Put -- before the command: graphyloop secrets exec -- npx vercel deploy. Standard output " +
    "that is redirected to a file of its own is not redacted.",
  input: z.object({ command: z.array(z.string()).min(1), stdin: z.string().optional(), env }),
  positionals: ["command"],
  help: {
    command: "A program and its arguments",
    stdin: "A key whose value is the command's input",
    env: "Whose values to use; by default development's",
  },
  effect: "destroy",
  interruptible: true,
  async run({ command, stdin, env }, { project, signal }) {
    await importSecrets(project);
    return execWithSecrets(project, command, { stdin, environment: env, signal });
  },
  text: () => "",
  failed: ({ exitCode, corrupted }) => exitCode !== 0 || corrupted,
});

const adopt = operation({
  command: "secrets adopt",
  summary: "In a copy of a project, take a copy of the original's secrets",
  input: z.object({}),
  effect: "write",
  run: (_, { project }) => ({ keys: adoptSecrets(project) }),
  text: ({ keys }) => `Copied ${count(keys.length, "key")} into a vault of this project's own`,
});

async function askForValue(key: string, { surface }: Call): Promise<string> {
  if (surface === "mcp") {
    throw new Refusal(
      "usage",
      `Cannot store "${key}" without "value": have the user run "graphyloop secrets set ${key}"`,
    );
  }
  const limit = MAX_VALUE_BYTES + "\r\n".length;
  const typed = Deno.env.get("GRAPHYLOOP_SECRET_VALUE") ??
    await (Deno.stdin.isTerminal()
      ? promptHidden(`Value of ${key} (hidden): `)
      : readStdin(limit, `store "${key}"`));
  // `echo` and editors add a line end that is no part of the value.
  return typed.replace(/\r?\n$/, "");
}

export const operations: Operation[] = [status, set, forget, sync, exec, adopt];
