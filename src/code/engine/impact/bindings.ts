import type { FileFacts } from "../languages/file_facts.ts";
import { standsForFolder } from "./uses/file_uses.ts";

/** How a file's imports and exports differ from its earlier ones. */
export interface Rebound {
  /** The local names whose imports differ. */
  locals: string[];
  /** The names that other files can newly take from it, and those that they no longer can. */
  offered: string[];
  withdrawn: string[];
  /** Whether a difference reaches past the file's code. */
  forOthers: boolean;
}

/** Compares a file's imports and exports. A deleted file has no facts `now`. */
export function bindingsChanged(path: string, old: FileFacts, now?: FileFacts): Rebound {
  if (!now) return { locals: [], offered: [], withdrawn: [], forOthers: true };
  const bindingsIn = ({ imports, exports = [] }: FileFacts) =>
    new Map<string, { local: string; isPublic: boolean; exported?: string }>([
      ...imports.flatMap(({ specifier, names, reexport, hidden }) =>
        (names.length > 0 ? names : [{ imported: "", local: "*" }]).map(({ imported, local }) =>
          [`${specifier} ${imported} ${local} ${reexport}`, {
            local,
            isPublic: !!reexport || (path.endsWith(".rs") ? !hidden : standsForFolder(path)),
          }] as const
        )
      ),
      ...exports.map(({ exported, local }) =>
        [`${exported} ${local}`, { local, isPublic: true, exported }] as const
      ),
    ]);
  const [was, is] = [bindingsIn(old), bindingsIn(now)];
  const gone = [...was].filter(([key]) => !is.has(key)).map(([, binding]) => binding);
  const added = [...is].filter(([key]) => !was.has(key)).map(([, binding]) => binding);
  const defines = ({ symbols }: FileFacts, local: string) =>
    symbols.some(({ name }) => name === local);
  const locals = [...gone, ...added].filter(({ exported }) => !exported).map(({ local }) => local);
  // The export of a symbol that was removed goes with it, and its own name is then searched for.
  const isWithdrawn = gone.some(({ local, isPublic, exported = local }) =>
    isPublic && (exported !== local || defines(now, local) || !defines(old, local))
  );
  const withdrawn = gone.filter(({ local, isPublic }) => isPublic && /^\p{L}/u.test(local)).map((
    { local },
  ) => local);
  const offered = added.filter(({ isPublic }) => isPublic).map(({ local }) => local);
  return {
    locals,
    offered,
    withdrawn,
    forOthers: isWithdrawn || locals.includes("*") || locals.includes("_"),
  };
}
