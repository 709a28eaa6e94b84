import { parse, type ParseError, printParseErrorCode, visit } from "jsonc-parser";
import { Refusal } from "../core/errors.ts";

/** Parses JSON with comments and trailing commas. A fault is refused by file and line. */
export function parseJsonc(text: string, path: string): unknown {
  const errors: ParseError[] = [];
  const value = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [first] = errors;
  if (!first) return value;
  const line = text.slice(0, first.offset).split("\n").length;
  const fault = printParseErrorCode(first.error).replace(/\B[A-Z]/g, " $&").toLowerCase();
  throw new Refusal("invalid", `Cannot parse "${path}" at line ${line}: ${fault}`);
}

/** Like {@linkcode parseJsonc}, and refuses a repeated key, whose first value would be dropped. */
export function parseUnambiguous(text: string, path: string): unknown {
  const value = parseJsonc(text, path);
  const firstLines = new Map<string, number>();
  visit(text, {
    onObjectProperty(key, _offset, _length, line, _column, parents) {
      const place = [...parents(), key];
      const first = firstLines.get(JSON.stringify(place));
      if (first === undefined) return void firstLines.set(JSON.stringify(place), line + 1);
      const fault = `"${place.join(".")}" is already set at line ${first}. Keep one of them`;
      throw new Refusal("invalid", `Cannot parse "${path}" at line ${line + 1}: ${fault}`);
    },
  });
  return value;
}
