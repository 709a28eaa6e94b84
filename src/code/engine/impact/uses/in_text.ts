// A name in a string, a template or a file of settings may be looked up when the program runs. It
// may also be an ordinary word, and these rules tell the two apart.

import { identifierWords } from "../../../../lib/text/analyser.ts";
import { foldName } from "../../index/term_keys.ts";
import { purposeOf } from "../../search/file_purposes.ts";
import type { FileText, Occurrence } from "../text/file_text.ts";

/** What a name belongs to, as far as that is known. */
export interface Named {
  name: string;
  isMethod: boolean;
  /** The names that may stand before it: its type's and its module's. */
  qualifiers: string[];
}

const TEST_TITLE =
  /(?:\b(?:describe|it|test|context|suite|specify|bench|group)(?:\.\w+)*|\.Run|DisplayName)\s*\(?\s*$/;
/** Calls and keys that take the name of something to run. */
const LOOKS_UP =
  /(?:(?:attr|spy|stub|mock|patch|method|invoke|dispatch|handler|hook|action|func|callback|relationship|class_name|\bref\b)[\w.]*(?:\([^()"']*|["']?\s*[:=])|(?:default|with|_if) =|(?:::class|\$this),|globals\(\)\[)\s*$/i;
const QUALIFIER = /(\w+)(?:[.#@:]|::|->)$/;
const AS_CODE = /(?:\w\.|::|->|[&@$]|\{\w+ |= ?["']?|\|>? ?)$/;

/** Whether a name is several words, which prose and data do not run together by chance. */
export function isRare(name: string): boolean {
  return identifierWords(name).length > 1;
}

/** Whether the text before a name ends in its type or module, as `users#` may for `UsersController`. */
export function isQualified({ qualifiers }: Named, before: string): boolean {
  const written = foldName(QUALIFIER.exec(before)?.[1] ?? "");
  return qualifiers.map(foldName).some((it) =>
    it === written || written.length > 3 && it.startsWith(written)
  );
}

/**
 * Whether a name in text may be a use. It is `faint` if it is a plain word that makes up a whole
 * string or value, as most data is.
 */
export function weighText(
  file: FileText,
  named: Named,
  { before, after, quoted, isInTemplate }: Occurrence,
): "unknown" | "faint" | "mention" {
  const { name, isMethod } = named;
  const [head, tail] = quoted ?? [before.slice(before.lastIndexOf("\n") + 1), after];
  const lead = before.slice(0, quoted ? -head.length - 1 : undefined).replace(/["']$/, "");
  if (quoted && TEST_TITLE.test(lead)) return "mention";
  if (isInTemplate || isRare(name)) return "unknown";
  if (/\w-$|[\w.]\/$/.test(head) || /^(?:-\w|\/)/.test(tail)) return "mention";
  if (!quoted && !file.isSettings) {
    if (/<\/?$/.test(head)) return /^[a-z]/.test(name) ? "mention" : "unknown";
    const isSource = purposeOf({ path: file.path, language: null }) === "source";
    return isSource || AS_CODE.test(head) || /^(?:\(|\.\w)/.test(tail) ? "unknown" : "faint";
  }
  const isCalledByKey = quoted?.join("") === "" && /[\w)\].]\[$/.test(lead) && /^.\]\(/.test(after);
  // A manifest names a class relative to its package, as in `android:name=".Main"`.
  if (isCalledByKey || /=["']\.$/.test(head) && /^[A-Z]/.test(name)) return "unknown";
  if (QUALIFIER.test(head)) return isQualified(named, head) ? "unknown" : "faint";
  if (tail.startsWith("(") || /^[A-Z]/.test(name) && /^\.\w/.test(tail)) return "faint";
  const isWhole = quoted
    ? head === "" && tail === ""
    : /(?:^\s*-|[:=[,>])\s*["']?$/.test(head) && /^["']?\s*(?:[,\]}<#]|$)/.test(tail);
  if (!isWhole) return "mention";
  return LOOKS_UP.test(lead) || !quoted && !isMethod ? "unknown" : "faint";
}
