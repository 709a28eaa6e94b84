import * as z from "zod";
import { Refusal } from "../../core/errors.ts";
import { type Operation, operation } from "../../core/operation.ts";
import type { Project } from "../../core/project/project.ts";
import { tryGit } from "../../lib/git.ts";
import { firstUseWarning } from "../../takeover/mod.ts";
import { checkCitations } from "../check_citations.ts";
import { whereabouts } from "../checkouts/whereabouts.ts";
import { LIMITS, MEMORY_TYPES } from "../engine/model.ts";
import {
  checkText,
  hitsText,
  importText,
  memories,
  searchText,
  storedText,
  tidyText,
  withTotal,
} from "../wording.ts";

const transfer = () => import("../transfer/transfer.ts");

const type = z.enum(MEMORY_TYPES).optional();
const id = z.string().trim().min(1).max(LIMITS.name);
const ids = z.array(id).min(1);
const flag = z.boolean().default(false);

const store = operation({
  tool: "memory_store",
  command: "memory store",
  summary: "Keep a decision, lesson or invariant for later conversations",
  details: "Storing the same text again confirms it against the files it cites as they are now.",
  input: z.object({
    content: z.string().trim().min(1).max(LIMITS.content),
    type,
    files: z.array(z.string().min(1).max(4096)).max(LIMITS.citations).optional()
      .describe("Cited code: path, path:10-20 or path#symbol"),
    replaces: id.optional().describe("Id to retire"),
    agent: z.string().max(LIMITS.name).optional(),
    metadata: z.record(z.string(), z.unknown()).optional(),
    share: flag,
  }),
  positionals: ["content"],
  cliOnly: ["share"],
  help: {
    content: "What to remember",
    type: "Its kind (event, or that of the memory it replaces)",
    agent: "Who learned it",
    metadata: "A JSON object, whose values are searched too",
    share: "Mark it for the team",
  },
  effect: "write",
  run: async (note, { project }) => {
    const author = note.share ? await authorOf(project) : undefined;
    return await project.engine.memory.remember({ ...note, author }, capOf(project));
  },
  text: storedText,
});

const search = operation({
  tool: "memory_search",
  command: "memory search",
  summary: "Find what was decided or learned earlier. A stale hit cites code that has changed",
  input: z.object({
    query: z.string().trim().min(1).max(2000),
    limit: z.int().min(1).max(1000).default(10),
    type,
  }),
  positionals: ["query"],
  help: { query: "Words or a question", limit: "The most hits to show", type: "Only this kind" },
  effect: "read",
  run: async (request, { project }) => ({
    ...await project.engine.memory.search(request),
    warning: firstUseWarning(project),
  }),
  text: searchText,
});

const forget = operation({
  tool: "memory_forget",
  command: "memory forget",
  summary: "Delete one memory by the id that search showed",
  input: z.object({ id }),
  positionals: ["id"],
  help: { id: "The memory's id" },
  effect: "destroy",
  run: ({ id }, { project }) => project.engine.memory.forget(id),
  text: ({ removed }) => `Forgot ${removed}`,
});

const list = operation({
  command: "memory list",
  summary: "List memories, newest first",
  input: z.object({ type, limit: z.int().min(1).default(20), retired: flag, untrusted: flag }),
  help: {
    type: "Only this kind",
    limit: "The most to show",
    retired: "Those no longer in use, with the reason",
    untrusted: "Only imports that nobody here has put on trial",
  },
  effect: "read",
  run: (filter, { project }) => project.engine.memory.list(filter),
  text: ({ results, total }) =>
    withTotal(hitsText(results), results.length, total) || "No memories",
});

const check = operation({
  command: "memory check",
  summary: "Check that what memories and Markdown files cite is still there and unchanged",
  details: "Fails when cited code is gone or a stated import or dependency is not so.",
  input: z.object({ strict: flag }),
  help: {
    strict: "Also fail when cited code changed, or a document's line numbers are out of date",
  },
  effect: "read",
  run: ({ strict }, { project }) => checkCitations(project, strict),
  text: checkText,
  failed: ({ passed }) => !passed,
});

const tidy = operation({
  command: "memory tidy",
  summary: "Merge restated memories, follow moved code, cite mentioned files, retire what is dead",
  details: `Nothing is deleted: "memory restore" brings back what was retired.`,
  input: z.object({ dryRun: flag }),
  help: { dryRun: "Show what would change" },
  effect: "write",
  run: async ({ dryRun }, { project }) => ({
    dryRun,
    steps: await project.engine.memory.tidy({ dryRun, ...await whereabouts(project) }),
  }),
  text: tidyText,
});

const restore = operation({
  command: "memory restore",
  summary: "Put retired memories back in use",
  input: z.object({ ids }),
  positionals: ["ids"],
  help: { ids: `Ids from "memory list --retired"` },
  effect: "write",
  run: async ({ ids }, { project }) => {
    await project.engine.memory.restore(ids);
    return { restored: ids };
  },
  text: ({ restored }) => `Restored ${restored.join(", ")}`,
});

const share = operation({
  command: "memory share",
  summary: "Mark memories for the team",
  input: z.object({ ids, undo: flag }),
  positionals: ["ids"],
  help: { ids: "The memories' ids", undo: "Take the mark off" },
  effect: "write",
  run: async ({ ids, undo }, { project }) => {
    await project.engine.memory.share(ids, { shared: !undo, author: await authorOf(project) });
    return { ids, shared: !undo };
  },
  text: ({ ids, shared }) =>
    shared
      ? `Marked ${ids.join(", ")} for the next "graphyloop team push"`
      : `No longer sharing ${ids.join(", ")}`,
});

const exportAll = operation({
  command: "memory export",
  summary: "Write every memory as JSON Lines",
  input: z.object({ file: z.string().min(1).optional(), force: flag }),
  positionals: ["file"],
  help: { file: "Where to write; standard output if absent", force: "Replace an existing file" },
  effect: "read",
  run: async (options, { project }) => (await transfer()).exportMemories(project, options),
  stream: ({ pages }, json) => pages?.(json),
  text: ({ exported, file }) => `Wrote ${memories(exported!)} to ${file}`,
});

const importAll = operation({
  command: "memory import",
  summary: "Merge memories from JSON Lines",
  details: "Imports can be searched at once, and stay out of briefs until they are put on trial.",
  input: z.object({ file: z.string().min(1), trust: flag }),
  positionals: ["file"],
  help: {
    file: `An export, or "-" for standard input`,
    trust: "It is your own backup: restore it with its trust and its record of use",
  },
  effect: "write",
  run: async (options, { project }) => ({
    ...await (await transfer()).importMemories(project, options),
    trusted: options.trust,
  }),
  text: importText,
});

/** The `memory` commands and tools. */
export const operations: Operation[] = [
  store,
  search,
  forget,
  list,
  check,
  tidy,
  restore,
  share,
  exportAll,
  importAll,
];

async function authorOf({ root, git }: Project): Promise<string | undefined> {
  if (!git) return undefined;
  const { stdout } = await tryGit(root, ["config", "user.name"]);
  return stdout.trim().slice(0, LIMITS.name) || undefined;
}

function capOf({ config }: Project): number | undefined {
  const cap = Deno.env.get("GRAPHYLOOP_MAX_MEMORIES");
  if (!cap) return config.memory.maxEntries;
  if (/^[1-9]\d*$/.test(cap)) return Number(cap);
  throw new Refusal(
    "invalid",
    `Cannot use GRAPHYLOOP_MAX_MEMORIES "${cap}": give a number above 0`,
  );
}
