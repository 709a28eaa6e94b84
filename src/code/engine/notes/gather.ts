import type { EngineContext } from "../../../core/engine/context.ts";
import { oneLine } from "../../../lib/text/phrases.ts";
import {
  memoriesCovering,
  type Place,
  type Recalled,
  recallFor,
} from "../../../memory/engine/mod.ts";
import { requirementsOn } from "../../../runs/engine/mod.ts";

const MAX_NOTES = 4;
const MAX_REQUIREMENTS = 2;
/** A memory that only shares a subject must not crowd the answer. */
const MAX_WITH_UNCITED = 3;

/** A question, and the memories on its subject once they have been looked for. */
export interface Subject {
  text: string;
  recalled?: Recalled[];
}

/** The notes on some places and a subject, once it is known that there may be any. */
export async function gather(context: EngineContext, places: Place[], subject: Subject) {
  const { text } = subject;
  const cited = await memoriesCovering(context, places, { limit: MAX_NOTES });
  const paths = [...new Set(places.map(({ path }) => path))];
  const requirements = requirementsOn(context, paths, MAX_REQUIREMENTS)
    .map((requirement) => ({ ...requirement, type: "requirement" }));
  const { rules = [], rest = [] } = Object.groupBy(
    cited,
    ({ type, stale }) => type === "invariant" || type === "decision" && !stale ? "rules" : "rest",
  );
  const covering = [...rules, ...requirements, ...rest].slice(0, MAX_NOTES);
  const room = MAX_WITH_UNCITED - covering.length;
  const known = cited.map(({ id }) => id);
  // With no question and no code, as for a map, these are the project's top memories.
  const related = room > 0 && (text || paths.length === 0)
    ? (subject.recalled ??= await recallFor(context, { text, paths: [], known }, MAX_NOTES))
      .filter(({ id, type, stale }) => !known.includes(id) && !(stale && type === "episode"))
      .slice(0, room)
    : [];
  return [...covering, ...related].map(lineOf);
}

function lineOf({ type, content, stale, avoid }: Omit<Recalled, "id">): string {
  return `(${avoid ? "avoid" : type}${stale ? ", stale" : ""}) ${oneLine(content)}`;
}
