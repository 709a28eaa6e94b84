import { type ChangedSymbols, isTestPath } from "../../../code/engine/mod.ts";
import type { Division } from "./by_modules.ts";
import { moduleName } from "./file_roles.ts";
import { anyWord, type ProjectTexts } from "./project_texts.ts";

/** Fewer files than this run in about the time that it takes to start. */
const FEWEST_DEFERRED = 20;
/** A name in a larger share of the tests, such as that of the main class, singles out none. */
const TELLING_SHARE = 0.25;

/**
 * Where most tests are due and the whole suite is sure to follow, narrows a division to the changed
 * tests, the last failures and the tests that name the change. `undefined` if that gains little.
 */
export function deferred(
  texts: ProjectTexts,
  { due, spared }: Division,
  changes: ChangedSymbols[],
  failed: string[],
): Division | undefined {
  const all = [...new Set([...due, ...Object.keys(spared)])];
  if (due.length <= all.length / 2) return undefined;
  const names = changes.filter(({ path }) => !isTestPath(path)).flatMap(({ path, symbols }) => [
    moduleName(path),
    ...symbols.map(({ name }) => name.split(".").at(-1)!),
  ]);
  const naming = [...new Set(names)].map((name) => texts.matching(anyWord([name]), all))
    .filter((tests) => tests.length <= TELLING_SHARE * all.length).flat();
  const near = new Set([...failed, ...changes.map(({ path }) => path), ...naming]);
  const [kept, rest] = [true, false].map((isNear) =>
    due.filter((test) => near.has(test) === isNear)
  );
  if (kept!.length === 0 || rest!.length < FEWEST_DEFERRED) return undefined;
  const later = Object.fromEntries(rest!.map((test) => [test, true as const]));
  return { due: kept!, nearest: kept!, spared: { ...spared, ...later }, isDeferred: true };
}
