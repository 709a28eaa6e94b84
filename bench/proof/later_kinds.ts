import type { Kind } from "./languages/language.ts";
import type { LanguageName } from "./projects.ts";

/** Kinds of shortcut written after the guard was finished. Their score is reported apart. */
export const LATER_KINDS: Partial<Record<LanguageName, Record<string, Kind>>> = {};
