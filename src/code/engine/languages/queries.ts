import bash from "./queries/bash.scm" with { type: "text" };
import c from "./queries/c.scm" with { type: "text" };
import cpp from "./queries/cpp.scm" with { type: "text" };
import csharp from "./queries/csharp.scm" with { type: "text" };
import dart from "./queries/dart.scm" with { type: "text" };
import go from "./queries/go.scm" with { type: "text" };
import java from "./queries/java.scm" with { type: "text" };
import javascript from "./queries/javascript.scm" with { type: "text" };
import jsx from "./queries/jsx.scm" with { type: "text" };
import kotlin from "./queries/kotlin.scm" with { type: "text" };
import php from "./queries/php.scm" with { type: "text" };
import python from "./queries/python.scm" with { type: "text" };
import ruby from "./queries/ruby.scm" with { type: "text" };
import rust from "./queries/rust.scm" with { type: "text" };
import scala from "./queries/scala.scm" with { type: "text" };
import script from "./queries/script.scm" with { type: "text" };
import swift from "./queries/swift.scm" with { type: "text" };
import typescript from "./queries/typescript.scm" with { type: "text" };
import type { LanguageName } from "./languages.ts";

/** Each language's tree-sitter query. docs/code-graph.md lists what the capture names mean. */
export const QUERIES: Record<LanguageName, string> = {
  typescript: script + typescript,
  tsx: script + typescript + jsx,
  javascript: script + javascript + jsx,
  vue: script + typescript,
  svelte: script + typescript,
  astro: script + typescript,
  python,
  go,
  rust,
  java,
  kotlin,
  scala,
  c,
  cpp: c + cpp,
  csharp,
  ruby,
  php,
  bash,
  swift,
  dart,
};
