import * as z from "zod";

/** The most workers that one crew runs at once. */
export const MAX_WORKERS = 20;

const word = z.string().trim().min(1);
const minutes = z.number().positive().max(10_080);

/** The `crew` section of the config. */
export const crewSettings = z.strictObject({
  workers: z.int().min(1).max(MAX_WORKERS).default(3).describe("Workers at a time"),
  harness: word.optional().describe("The workers' client; by default the first one on PATH"),
  roles: z.record(word, word).default({}).describe("Another client for a role, by role"),
  models: z.record(word, word.regex(/^[^-]/)).default({})
    .describe("The model to ask of a client, by client"),
  setup: z.string().trim().optional()
    .describe('A command that readies a new worktree; detected from the lock file, "" for none'),
  taskMinutes: minutes.default(30).describe("Time limit of one attempt"),
  silentMinutes: minutes.default(10).describe("How long a worker may print nothing"),
  runMinutes: minutes.default(240).describe("Time limit of one crew"),
  maxCostUsd: z.number().positive().default(50)
    .describe("Reported cost of a run after which no worker starts. Your own config only"),
  maxTokens: z.int().positive().default(100_000_000)
    .describe("Reported tokens of a run after which no worker starts. Your own config only"),
  workerMemoryMb: z.number().min(0).default(500).describe("Free memory needed for each worker"),
  allowCommands: z.array(word).default([])
    .describe("Commands that writers may run besides the checks. Your own config only"),
  passEnv: z.array(word).default([])
    .describe(
      "Variables that workers get though the project has such a secret. Your own config only",
    ),
  bypassPermissions: z.boolean().default(false)
    .describe("Turns off the client's permission checks for writers. Your own config only"),
}).prefault({});
