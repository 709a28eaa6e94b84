import { parse, type ParseError, printParseErrorCode } from "jsonc-parser";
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
