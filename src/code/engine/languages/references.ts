import { type FileFacts, isCallable, type ReferenceFact } from "./file_facts.ts";
import type { Match, Span } from "./matches.ts";
import { lastNameOf } from "./names.ts";
import type { FileReader } from "./reading/file_reader.ts";
import { capturesInTokens } from "./reading/macro_tokens.ts";
import { type Route, UNKNOWN } from "./routes.ts";
import { lastAtMost } from "./source.ts";
import type { Variables } from "./variables.ts";

interface Mention extends Pick<ReferenceFact, "kind" | "name" | "receiver" | "args"> {
  at: number;
  captures: Match["captures"];
}

const KINDS = ["inherit", "call", "use"] as const;
const CALLED = /(?:\?\.|!|<[^\n;]{1,200}>)?[(`]/y;
const PATH = /^[\w$]+(?:(?:::|\.)[\w$]+)*$/;

/** A file's references, in order, each once for the definition that makes it. */
export function referencesIn(reader: FileReader, variables: Variables): ReferenceFact[] {
  const { source, outline, scopes } = reader;
  const found = new Map<string, ReferenceFact>();
  for (const mention of mentionsIn(reader, variables).sort((a, b) => a.at - b.at)) {
    const { kind, at, receiver, args, captures } = mention;
    const region = outline.regionAt(at);
    // `cls()` and `Self(..)` build the type that they are written in.
    const isSelf = !receiver && reader.isSelf(mention.name, at);
    const name = isSelf ? kind === "call" && typeAround(reader, region?.symbol) : mention.name;
    if (!name) continue;
    const local = receiver || isSelf ? undefined : scopes.lookUp(name, at)[0];
    const isMacro = kind === "call" && reader.text[at + name.length] === "!" &&
      reader.family === "rust";
    const isHidden = local?.kind === "variable"
      ? !captures.unshadowed && !isMacro
      : local?.kind === "generic";
    if (isHidden) continue;
    const from = kind === "inherit" && region?.owner
      ? outline.symbols.findIndex((it) => it.name === region.owner && !isCallable(it))
      : region?.symbol;
    const meant = local?.kind === "definition" ? local.route() : "";
    const key = `${from} ${kind} ${receiver} ${name} ${args} ${meant} ${isMacro}`;
    const [line, first] = [source.lineAt(at), found.get(key)];
    if (first && line !== (first.again?.at(-1) ?? first.line)) (first.again ??= []).push(line);
    if (first) continue;
    const reference: ReferenceFact = { kind, name, line };
    if (receiver !== undefined) reference.receiver = receiver;
    if (from !== undefined && from >= 0) reference.from = from;
    if (args) reference.args = args;
    if (captures.tokens && !receiver) reference.inMacro = true;
    if (isMacro) reference.macro = true;
    found.set(key, reference);
  }
  return [...found.values()];
}

function mentionsIn(reader: FileReader, variables: Variables): Mention[] {
  const { source, outline } = reader;
  const mentions: Mention[] = [];
  // Exporting a name is no use of it, or all importers of its file would count as its users.
  const claimed = new Set([
    ...variables.offsets,
    ...outline.named,
    ...reader.spans("exported").map(({ start }) => start),
  ]);

  function add(kind: Mention["kind"], span: Span, captures: Match["captures"]): void {
    const { name, before = captures.receiver } = captures.verbatim || captures.receiver
      ? { name: span }
      : lastNameOf(reader.text, span) ?? {};
    if (!name || claimed.has(name.start)) return;
    const text = source.of(name);
    if (captures.verbatim && /[./]/.test(text)) return;
    claimed.add(name.start);
    // A comment after the dot hides what stands before it.
    const receiver = before ? receiverAt(reader, before) : captures.member && UNKNOWN;
    const args = captures.arguments && reader.arguments(captures.arguments);
    mentions.push({ kind, at: name.start, name: text, receiver, args, captures });
    // What a path starts from is used too, though no query says so.
    if (before && PATH.test(source.of(before))) {
      const isQualifier = reader.text[before.end] === ":";
      qualifiers.push([before, isQualifier ? { unshadowed: before } : {}]);
    }
  }

  const qualifiers: [Span, Match["captures"]][] = [];
  const inTokens = reader.spans("tokens").filter((span) => !holdsDefinitions(reader, span))
    .flatMap((span) => capturesInTokens(reader, span));
  // Patterns overlap, so a name goes to the most telling one that captured it.
  for (const kind of KINDS) {
    const matched = reader.having(kind).map(({ captures }) => captures);
    // A whole path comes before its last name, which would be read without the rest.
    const isQualified = (it: Match["captures"]) => it.receiver || /\W/.test(source.of(it[kind]!));
    const bare: Match["captures"][] = [];
    for (const captures of matched.concat(inTokens.filter((it) => it[kind]))) {
      if (isQualified(captures)) add(kind, captures[kind]!, captures);
      else bare.push(captures);
    }
    for (const captures of bare) add(kind, captures[kind]!, captures);
  }
  for (const { captures } of reader.having("member")) {
    CALLED.lastIndex = captures.member!.end;
    add(CALLED.test(reader.text) ? "call" : "use", captures.member!, captures);
  }
  for (const [span, captures] of qualifiers) add("use", span, captures);
  for (const { start, end, from } of variables.taken) {
    const name = source.of({ start, end });
    mentions.push({ kind: "use", at: start, name, receiver: from(), captures: {} });
  }
  return mentions;
}

function receiverAt(reader: FileReader, span: Span): Route {
  const route = reader.value(span);
  // Java's `List<String>::size` and C++'s `Box<T>::make` start from a type.
  return route === UNKNOWN && reader.text[span.end] === ":" ? reader.type(span) : route;
}

/** Whether a macro's body was parsed as code. */
function holdsDefinitions({ outline }: FileReader, { start, end }: Span): boolean {
  const { regions } = outline;
  const first = regions[lastAtMost(regions, start, (region) => region.start) + 1];
  return !!first && first.end < end;
}

function typeAround(reader: FileReader, index: number | undefined): string | undefined {
  const symbol = reader.outline.symbols[index ?? -1];
  if (!symbol) return undefined;
  const isInside = isCallable(symbol) || symbol.kind === "variable";
  return symbol.owner ?? (isInside ? typeAround(reader, symbol.parent) : symbol.name);
}

/** What each type extends or implements, wherever the file says so. */
export function basesIn(reader: FileReader): NonNullable<FileFacts["bases"]> {
  const { outline, table } = reader;
  const seen = new Set<number>();
  return reader.having("inherit").flatMap(({ captures: { inherit, generics } }) => {
    const region = outline.regionAt(inherit!.start);
    if (!region || seen.size === seen.add(inherit!.start).size) return [];
    const { owner } = region.captures;
    const of = owner && region.defines === undefined ? reader.type(owner) : undefined;
    if (!of && (region.symbol === undefined || isCallable(outline.symbols[region.symbol]!))) {
      return [];
    }
    const base = reader.type({ start: inherit!.start, end: (generics ?? inherit!).end });
    return { of: of ?? table.add(["symbol", region.symbol!]), base };
  });
}
