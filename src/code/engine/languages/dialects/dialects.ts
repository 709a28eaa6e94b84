import type { LanguageName } from "../languages.ts";
import { componentDialect } from "./components.ts";
import { cpp } from "./cpp.ts";
import { dart } from "./dart.ts";
import type { Dialect } from "./dialect.ts";
import { rust } from "./rust.ts";
import { scala } from "./scala.ts";

/** The languages that need more than a query. */
export const DIALECTS: Partial<Record<LanguageName, Dialect>> = {
  vue: componentDialect("vue"),
  svelte: componentDialect("svelte"),
  astro: componentDialect("astro"),
  c: cpp,
  cpp,
  dart,
  rust,
  scala,
};
