import type { Dialect } from "./dialect.ts";

const MACRO = String
  .raw`(?:[A-Z][A-Z\d_]+|__declspec|__attribute__)(?:\((?:[^()\n]|\([^()\n]*\))*\))?`;
/** As in `class GFX_API Mesh : public Node {`. */
const BEFORE_A_CLASS_NAME = new RegExp(
  String
    .raw`\b(class|struct)([ \t]+(?:${MACRO}[ \t]+){1,4})(?=(?!final\b)\w+\s*(?:final\s*)?(?:\{|:(?!:)))`,
  "g",
);
/** As in `GFX_API Mesh* make()`, where a type and a name still follow. */
const BEFORE_A_FUNCTION =
  /^[ \t]*[A-Z][A-Z\d]*_(?:[A-Z\d]+_)*(?:API|EXPORT|PUBLIC|EXTERN)(?=[ \t]+[\w:<>]+[ \t*&]+[\w:*&~ ]+\()/gm;

const blank = (text: string) => " ".repeat(text.length);

/** Hides the macros that export a definition from a library, which the grammar takes for its name. */
export const cpp: Dialect = {
  rewrite: (text) => ({
    text: text.replace(BEFORE_A_CLASS_NAME, (_, word, macros) => word + blank(macros)).replace(
      BEFORE_A_FUNCTION,
      blank,
    ),
  }),
};
