import { familyOf, isTestPath, languageOf, parserOf } from "../../../../code/engine/mod.ts";
import { dividePython } from "./python.ts";
import { divideScript } from "./script.ts";
import { type ParsedUnit, undivided, Units } from "./unit.ts";

const MAX_CHARACTERS = 500_000;
const PARSE_MILLISECONDS = 3_000;

/** Divides one version of a file into units. What cannot be divided safely is one effect. */
export async function divide(path: string, text: string): Promise<ParsedUnit[]> {
  const [language, isPython] = [languageOf(path), familyOf(path) === "python"];
  // JavaScript's tests are chosen by the file, and are nearly all callbacks.
  const isScript = /\.[cm]?[jt]sx?$/.test(path) && !isTestPath(path);
  if (!language || !(isPython || isScript) || text.length > MAX_CHARACTERS) return undivided(text);
  const parser = await parserOf(language);
  const deadline = Date.now() + PARSE_MILLISECONDS;
  const tree = parser.parse(text, null, { progressCallback: () => Date.now() > deadline });
  if (!tree) {
    parser.reset();
    return undivided(text);
  }
  try {
    const root = tree.rootNode;
    // The grammar lags behind TypeScript's types, and an error inside a statement moves no border.
    if (root.type === "ERROR" || (isPython && root.hasError)) return undivided(text);
    const units = new Units(text, root);
    (isPython ? dividePython : divideScript)(units, root);
    return units.all;
  } catch (error) {
    // Generated expressions may nest deeper than the stack.
    if (error instanceof RangeError) return undivided(text);
    throw error;
  } finally {
    tree.delete();
  }
}
