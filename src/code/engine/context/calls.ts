import { answer } from "./answer.ts";
import { type IndexRequest, withIndex } from "../index/open.ts";
import type { EngineContext } from "../../../core/engine/context.ts";
import { estimateTokens } from "../../../lib/text/tokens.ts";
import type { Place } from "../../../memory/engine/mod.ts";
import { notesOn } from "../notes/notes.ts";

/** What `code_context` is asked. */
export interface ContextQuestion {
  query: string;
  budget: number;
  /** Whether to count the tokens of the files shown, read whole. */
  compare: boolean;
}

/** The source that bears on a query, and then the memories that do, all within the budget. */
export function codeContext(
  context: EngineContext,
  request: IndexRequest,
  { query, budget, compare }: ContextQuestion,
) {
  return withIndex(context, request, async (refreshed) => {
    const subject = { text: query };
    const memoriesOf = (places: Place[]) => notesOn(context, places, subject);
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
