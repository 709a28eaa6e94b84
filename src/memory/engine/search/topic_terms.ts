import { queryTerms, terms } from "../../../lib/text/analyser.ts";

/** Words that any task, failure or piece of advice may use, whatever it is about. */
const WORKADAY_WORDS =
  `add always attention avoid be best better bug careful carefully change check clean code complete
   correct create done double edit ensure error everything exit fail failure feature file first fix
   follow function get good handle implement improve instead issue keep lesson make more must need
   never new no not now one only outcome pass pay practice problem properly refactor remember remove
   run set src support sure task test the thing try unverified update use verified well work write
   js jsx ts tsx py go rs md`;

let workaday: Set<string> | undefined;

/** The terms that say what a text is about. */
export function topicTerms(text: string): string[] {
  const common = workaday ??= new Set(terms(WORKADAY_WORDS));
  // The added word keeps a text of nothing but stop words from being taken at its word.
  return queryTerms(`${text} task`).filter((term) => !common.has(term) && !/^\d{1,2}$/.test(term));
}
