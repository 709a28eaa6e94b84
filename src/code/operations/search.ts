import * as z from "zod";
import { type Operation, operation } from "../../core/operation.ts";
import { bold, dim } from "../../lib/terminal/colours.ts";
import { count, listed } from "../../lib/text/phrases.ts";
import type { IndexSummary } from "../engine/calls.ts";
import { requestFor } from "../index_request.ts";

const DEFAULT_BUDGET = 2500;
const EXAMPLES_PER_REASON = 3;

const context = operation({
  tool: "code_context",
  command: "context",
  summary: "Get the source for a task, symbol or path, with callers. No query: a repository map",
  details: `Examples:
  graphyloop context retry a failed upload
  graphyloop context Uploader.retry
  graphyloop context src/upload.ts:40-90`,
  input: z.object({
    query: z.string().max(100_000).default(""),
    budget: z.int().min(50).max(100_000).default(DEFAULT_BUDGET).describe("Tokens"),
  }),
  positionals: ["query"],
  help: {
    query: "A task in words, a symbol, a folder, or a path with or without lines",
    budget: "The most tokens that the whole answer may take",
  },
  effect: "read",
  run: async ({ query, budget }, call) => {
    const question = { query: query.trim(), budget, compare: call.surface === "cli" };
    return await call.project.engine.context.codeContext(await requestFor(call), question);
  },
  reply: ({ text }) => text,
  text: ({ text, tokens, wholeFileTokens, spans }) => {
    const shown = new Set(spans.map(({ path }) => path)).size;
    const files = shown === 1 ? "file" : count(shown, "file");
    const whole = wholeFileTokens
      ? `; the ${files} read whole: ${count(wholeFileTokens, "token")}`
      : "";
    return `${text}\n\n${dim(`About ${count(tokens, "token")}${whole}`)}`;
  },
});

const index = operation({
  command: "index",
  summary: "Bring the code index up to date and report what was skipped",
  details: "Every query does this by itself, so run it only to get a large first index done early.",
  input: z.object({ rebuild: z.boolean().default(false), skipped: z.boolean().default(false) }),
  help: { rebuild: "Discard the index and parse everything", skipped: "List every skipped file" },
  effect: "write",
  run: async ({ rebuild, skipped }, call) => {
    const start = performance.now();
    const summary = await call.project.engine.code.updateIndex(await requestFor(call), rebuild);
    return { ...summary, milliseconds: Math.round(performance.now() - start), listAll: skipped };
  },
  text: ({ files, languages, parsed, removed, skipped, reduced, milliseconds, listAll }) => {
    const kinds = Object.entries(languages).map(([name, files]) => `${files} ${name}`).join(", ");
    const changes = parsed + removed > 0 ? `${parsed} parsed, ${removed} removed` : "nothing new";
    return [
      `${bold(`Indexed ${count(files, "file")}`)} in ${
        (milliseconds / 1000).toFixed(2)
      } s: ${changes}`,
      ...kinds ? [`  ${kinds}`] : [],
      ...reduced.length > 0
        ? [
          bold(
            `${count(reduced.length, "file")} too large to parse whole, and partly indexed as text`,
          ),
          ...(listAll ? reduced : [listed(reduced, EXAMPLES_PER_REASON)]).map((line) =>
            `  ${line}`
          ),
        ]
        : [],
      ...skipReport(skipped, listAll),
    ].join("\n");
  },
});

function skipReport(skipped: IndexSummary["skipped"], listAll: boolean): string[] {
  if (skipped.length === 0) return [];
  const groups = [...Map.groupBy(skipped, ({ reason }) => reason)];
  const lines = groups.flatMap(([reason, own]) => {
    const paths = own.map(({ path }) => path);
    if (listAll) return paths.map((path) => `  ${reason.padEnd(10)} ${path}`);
    return `  ${reason.padEnd(10)} ${listed(paths, EXAMPLES_PER_REASON)}`;
  });
  const cut = !listAll && groups.some(([, own]) => own.length > EXAMPLES_PER_REASON);
  const hint = cut ? dim(" (--skipped lists them all)") : "";
  return [bold(`Skipped ${count(skipped.length, "file")}`) + hint, ...lines];
}

export const operations: Operation[] = [index, context];
