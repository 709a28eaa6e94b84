import { purposeOf, rulesOf } from "../../../../code/engine/mod.ts";
import { readProjectText } from "../../../../lib/files.ts";

const BUILT_FOLDER = /(^|\/)(([\w.]+[-_])?dist|\.next|\.nuxt|\.svelte-kit|_site)\//;
/** Search ranks these low with what is generated, but people do write them. */
const OFTEN_WRITTEN = /\.d\.[cm]?ts$|(^|\/)locales?\/|\.po$/;
const COMPILED = /^(.*?)(?:\.d\.ts|\.[cm]?js)$/;
const BANNER =
  /^\W*(?:@generated|(?:this (?:file|code) (?:is|was|has been) |code )?(?:auto(?:matically)?[- ]?)?generated (?:by|from|with|file|code)\b|(?:this file (?:is|was) )?auto(?:matically)?[- ]?generated\b|do not (?:edit|modify)\b)/im;
const SOURCE_MAP = /\n\/[/*]# sourceMappingURL=\S+\s*(\*\/\s*)?$/;
const BANNER_LENGTH = 1000;

/** A test of whether a file is generated, built or someone else's, so that no task should edit it. */
export function outputTest(root: string, exists: (path: string) => boolean) {
  const marked = rulesOf(
    (readProjectText(root, ".gitattributes") ?? "").split("\n")
      .filter((line) => /\slinguist-(generated|vendored)(=true)?(\s|$)/.test(line))
      .map((line) => line.trim().split(/\s/)[0]).join("\n"),
  );
  const isOutput = (path: string) => {
    const purpose = purposeOf({ path, language: null });
    if (purpose === "vendored" || (purpose === "generated" && !OFTEN_WRITTEN.test(path))) {
      return true;
    }
    if (BUILT_FOLDER.test(path) || marked.ignores(path) || sourcesOf(path).some(exists)) {
      return true;
    }
    const text = readProjectText(root, path) ?? "";
    return BANNER.test(text.slice(0, BANNER_LENGTH)) || SOURCE_MAP.test(text.slice(-300));
  };
  const known = new Map<string, boolean>();
  return (path: string): boolean => known.getOrInsertComputed(path, isOutput);
}

/** The TypeScript files that a script could have been compiled from. */
function sourcesOf(path: string): string[] {
  const stem = COMPILED.exec(path)?.[1];
  if (stem === undefined) return [];
  const built = /(^|\/)(?:build|out|lib|cjs|esm)(?:\/(?:cjs|esm))?\//;
  return [stem, stem.replace(built, "$1src/"), stem.replace(built, "$1lib/")]
    .flatMap((source) => [`${source}.ts`, `${source}.tsx`]);
}
