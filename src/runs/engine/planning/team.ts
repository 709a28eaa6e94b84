import { layersOf } from "./owning/conventions.ts";
import { LAYERS } from "./owning/layers.ts";
import { BUILDER_KINDS, type BuilderKind } from "./reading/goal.ts";
import type { Request } from "./reading/request.ts";
import type { Survey } from "./survey.ts";

/**
 * The builders that a goal needs side by side, or none if it is a job for one. A team is for what
 * the project does not have yet, or for an addition that is said to span its layers.
 */
export function buildersFor(
  survey: Survey,
  { subject, kinds, named }: Request,
  kindsAreStated: boolean,
): BuilderKind[] {
  const { adds, whole, wanted, absent, anchors, exact } = subject;
  const asked = BUILDER_KINDS.filter((kind) =>
    kinds.includes(kind) || (kinds.includes("fullstack") && LAYERS.some((own) => own === kind))
  );
  const several = (builders: readonly BuilderKind[]) => builders.length > 1 ? [...builders] : [];
  if (kindsAreStated && asked.length > 0) return several(asked);
  if (!adds) return [];
  const present = layersOf(survey);
  if (survey.code.size === 0 && present.length === 0) return several(asked);
  const spoken = present.filter((layer) => asked.includes(layer));
  const isChore = asked.length > 0 && spoken.length === 0 && !whole;
  if (absent.length === 0 || exact || named.length > 0 || isChore) {
    return exact ? [] : several(spoken);
  }
  // With one layer there is little to share out, so only a whole part of the product gets a team.
  if (present.length === 1) return whole && absent.length === wanted.length ? present : [];
  if (whole || anchors.length === 0) return present;
  if (spoken.length === 1) return [];
  const anchored = new Set(anchors.map((path) => survey.code.get(path)));
  // What is new about stored things shows in every layer above them.
  if (anchored.has("data")) return present;
  return several(present.filter((layer) => anchored.has(layer) || spoken.includes(layer)));
}
