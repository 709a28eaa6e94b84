import { type FieldFact, isCallable } from "./file_facts.ts";
import type { Region } from "./outline.ts";
import type { FileReader } from "./reading/file_reader.ts";
import { type Route, UNKNOWN } from "./routes.ts";
import type { Variables } from "./variables.ts";

/** A field that is set in more places than this may hold anything. */
const MOST_ASSIGNMENTS = 4;

/** Gives each of a file's symbols its type, its parameters and what it is added to. */
export function addSignatures(reader: FileReader, variables: Variables): void {
  const { outline, family } = reader;
  for (const region of outline.regions) {
    const symbol = outline.symbols[region.defines ?? -1];
    if (!symbol) continue;
    const { captures, outer } = region;
    const type = isCallable(symbol) ? reader.resultOf(region) : heldBy(region, symbol.name);
    if (type !== UNKNOWN) symbol.type = type;
    const parameters = variables.parameters.get(region)?.map((type) => type());
    // Where functions are overloaded, even the number of parameters tells which one is called.
    if (parameters?.some((type) => type !== UNKNOWN || /^(jvm|go|rust)$/.test(family))) {
      symbol.parameters = parameters;
    }
    if (variables.generics.has(region)) symbol.generics = variables.generics.get(region);
    const owner = captures.owner ?? outer?.captures.owner;
    if (owner && symbol.owner) symbol.ownerType = reader.type(owner);
    const implemented = !captures.scope && outer?.captures.implemented;
    if (implemented) symbol.implemented = reader.type(implemented);
  }

  function heldBy({ start, captures }: Region, name: string): Route {
    const typed = captures.typed ?? reader.docs.before(start, "type");
    if (typed) return reader.type(typed);
    return captures.variable ? variables.holds(name, reader.given(captures)) : UNKNOWN;
  }
}

/** A file's fields, and what it exports other than by a name of its own. */
export function fieldsIn(reader: FileReader): FieldFact[] {
  const { source, outline, table } = reader;
  const fields = new Map<string, { of: number; name: string; types: Route[]; isSet: boolean }>();
  for (const { captures } of reader.having("field")) {
    const { field, local, promoted, variant, ofModule, main } = captures;
    // One pattern may match both a field and a local variable.
    const region = outline.regionAt(field!.start);
    if (local && !promoted && region?.scope && region.scope === region) continue;
    const of = ofModule ? -1 : holderAt(reader, field!.start);
    if (of === undefined || outline.named.has(field!.start)) continue;
    const own = main ? "default" : source.of(field!).replace(/^[$@]/, "");
    const name = captures.signature ? "()" : variant ? `${source.of(variant)}()` : own;
    const entry = fields.getOrInsertComputed(
      `${of} ${name} ${captures.signature?.start}`,
      () => ({ of, name, types: [], isSet: false }),
    );
    if (entry.isSet) continue;
    const typed = captures.typed ?? reader.docs.before(field!.start, "type");
    const type = captures.constant
      ? reader.self(field!.start)
      : reader.given({ ...captures, typed });
    // A declared type stands, whatever is assigned.
    if (typed && type !== UNKNOWN) Object.assign(entry, { types: [type], isSet: true });
    else if (type) entry.types.push(type);
    // What a Python class sets may be a descriptor, or be set again by a derived class.
    if (!typed && reader.family === "python" && region?.defines === of) entry.types.push(UNKNOWN);
    entry.isSet ||= entry.types.length >= MOST_ASSIGNMENTS;
  }
  return [...fields.values()].map(({ of, name, types }) => ({
    of,
    name,
    type: table.either(types),
  }));
}

/** The type whose field is declared, or set through `this`, at an offset. */
function holderAt({ outline: { symbols, regionAt } }: FileReader, offset: number) {
  for (let at = regionAt(offset)?.symbol; at !== undefined; at = symbols[at]!.parent) {
    const symbol = symbols[at]!;
    if (symbol.owner) {
      const owner = symbols.findIndex(({ name, owner }) => name === symbol.owner && !owner);
      return owner < 0 ? undefined : owner;
    }
    // JavaScript's constructors may be plain functions.
    if (!isCallable(symbol) || (symbol.kind === "function" && symbol.parent === undefined)) {
      return at;
    }
  }
  return undefined;
}
