import { oneLine } from "../../../lib/text/phrases.ts";
import { answer } from "./answer.ts";
import { type IndexRequest, withIndex } from "../index/open.ts";
import type { EngineContext } from "../../../core/engine/context.ts";
import { statIfPresent } from "../../../lib/files.ts";
import { estimateTokens } from "../../../lib/text/tokens.ts";
import type { Recalled, Topic } from "../../../memory/engine/mod.ts";

/** What `code_context` is asked. */
export interface ContextQuestion {
  query: string;
  budget: number;
  /** Whether to count the tokens of the files shown, read whole. */
  compare: boolean;
}

const MAX_MEMORIES = 3;

/** The source that bears on a query, and then the memories that do, all within the budget. */
export function codeContext(
  context: EngineContext,
  request: IndexRequest,
  { query, budget, compare }: ContextQuestion,
) {
  return withIndex(context, request, async (refreshed) => {
    const memoriesOf = (paths: string[]) => memoryLines(context, { text: query, paths });
    const page = await answer(context, refreshed, { query, budget, memoriesOf });
    const shown = [...new Set(page.excerpts.map(({ file }) => file))];
    const text = page.text.trimEnd();
    return {
      text,
      tokens: estimateTokens(text),
      wholeFileTokens: compare
        ? shown.reduce((sum, file) => sum + estimateTokens(file.text), 0)
        : undefined,
      spans: page.excerpts.map(({ file: { path }, startLine, endLine }) => (
        { path, startLine, endLine }
      )),
      /** Every file that it shows or names, in order. */
      files: [...page.paths],
      partial: refreshed.index.partial,
    };
  });
}

async function memoryLines(context: EngineContext, topic: Topic): Promise<string[]> {
  // With nothing stored, loading the memory code would be a tenth of a command's time.
  if (!statIfPresent(context.store.path)) return [];
  const { recallFor } = await import("../../../memory/engine/mod.ts");
  return (await recallFor(context, topic, MAX_MEMORIES)).map(memoryLine);
}

function memoryLine({ type, content, stale, avoid }: Recalled): string {
  return `(${avoid ? "avoid" : type}${stale ? ", stale" : ""}) ${oneLine(content)}`;
}
