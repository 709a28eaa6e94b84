import { terms } from "../../../lib/text/analyser.ts";

/** Words that people write in full and code abbreviates. */
const ABBREVIATIONS =
  `address addr, allocate alloc, application app, argument arg, asynchronous async,
attribute attr, authentication auth authenticate, boolean bool, buffer buf, calculate calc,
certificate cert, character char, command cmd, compare cmp, concatenate concat,
configuration config conf cfg, connection conn, context ctx, database db, declaration decl,
definition def, delete del, dependency dep, description desc, destination dest dst, dictionary dict,
directory dir folder, document doc, element elem, enumeration enum, environment env, error err,
evaluate eval, execute exec, expression expr, extension ext, format fmt, function func fn,
identifier id, image img, implementation impl, index idx indices, information info,
initialize init initialise, integer int, iterator iter, length len, library lib, manager mgr,
maximum max, memory mem, message msg, minimum min, number num, object obj, option opt, package pkg,
parameter param, password passwd pwd, pointer ptr, position pos, previous prev, property prop,
receive recv, reference ref, regex regexp, repository repo, request req, response resp, sequence seq,
source src, specification spec, statement stmt, statistics stats, string str, synchronous sync,
temporary temp tmp, transaction txn tx, utility util, variable var`;

let groups: Map<string, string[]> | undefined;

/** Other terms that code uses for the same thing as this one. */
export function variantsOf(term: string): string[] {
  groups ??= new Map(
    ABBREVIATIONS.split(",").map(terms).flatMap((group) => group.map((own) => [own, group])),
  );
  // The stemmer joins "resolver" to "resolving", but not "parser" to "parsing".
  const agent = term.length < 4 || /[^a-z]/.test(term)
    ? []
    : term.endsWith("er")
    ? [term.slice(0, -2), term.slice(0, -1)].filter(({ length }) => length > 3)
    : [`${term.replace(/e$/, "")}er`];
  return [...groups.get(term) ?? [], ...agent].filter((other) => other !== term);
}
