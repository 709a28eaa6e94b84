import { Refusal } from "../../core/errors.ts";
import { didYouMean } from "../../lib/text/suggest.ts";
import type { Launch } from "../launch.ts";
import type { Harness } from "../profile.ts";
import { EDITORS } from "./editors.ts";
import { MAIN } from "./main.ts";
import { TERMINALS } from "./terminals.ts";

/** Every harness that can be wired. */
export const HARNESSES: Harness[] = [...MAIN, ...EDITORS, ...TERMINALS];

/** The harnesses that can be workers, by id. The first that is installed is the default. */
export const LAUNCHES: Record<string, Launch> = Object.fromEntries(
  HARNESSES.flatMap(({ id, launch }) => launch ? [[id, launch]] : []),
);

/** The profile with this id. */
export function harnessNamed(id: string): Harness {
  const harness = HARNESSES.find((known) => known.id === id);
  if (harness) return harness;
  const ids = HARNESSES.map((known) => known.id);
  const hint = didYouMean(id, ids) || `: choose from ${ids.join(", ")}`;
  throw new Refusal("usage", `Unknown harness "${id}"${hint}`);
}
