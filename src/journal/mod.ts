export { append, appendLine, hasJournal } from "./append.ts";
export { marksOf } from "./marks.ts";

/** Loads what looks at a whole worktree. The hooks around an edit must not wait for it. */
export const loadScan = () => import("./scan.ts");
