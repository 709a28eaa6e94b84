import type { SymbolEdge } from "../graph/code_graph.ts";
import { formatOf } from "../parsing/file_text.ts";
import { priorsFor, purposeOf } from "../search/file_purposes.ts";
import { PassageFinder } from "../search/passages.ts";
import { parseQuery } from "../search/query.ts";
import { isCompound } from "../search/query_words.ts";
import { type Excerpt, showPath } from "./excerpt.ts";
import type { ListLine, Page } from "./page.ts";
import type { Reader } from "./reader.ts";
import { fullName } from "./source_file.ts";
import { type SymbolPosition, symbolsNamed } from "./targets.ts";

/** A title and one signature. */
const SMALLEST_LIST = 45;
const MAX_NAMES_IN_A_SECTION = 40;
const MAX_DOCUMENTS = 5;
const NAME_IN_PROSE =
  /`([A-Za-z_$][\w$]*(?:(?:\.|::|#)[\w$]+)*)(?:\([^`\n]*\))?`|\b([A-Za-z]+(?:(?:_[A-Za-z\d]|(?<=[a-z])[A-Z])[a-z\d]*)+)\b/g;

/** Lists the callers and callees of the first symbols shown, and the symbols that sections name. */
export async function listRelations(reader: Reader, page: Page, allowance: number): Promise<void> {
  const floor = page.left - Math.min(allowance, page.left);
  const room = () => page.left - floor;
  const [documents, code] = [true, false].map((isProse) =>
    page.excerpts.filter(({ file }) => (formatOf(file.path) !== "plain") === isProse)
  );
  const named = documents!.flatMap((excerpt) => symbolsNamedIn(reader, excerpt));
  await page.list(
    "Named in the documents above",
    [...new Map(named.map((place) => [`${place.span} ${place.path}`, place])).values()],
    code!.length > 0 ? room() / 2 : room(),
    (place) => signatureLine(reader, place),
  );
  const subjects = code!.filter(({ span }) => span !== undefined);
  for (const { file, span } of subjects.slice(0, 3 + allowance / 300)) {
    if (room() < SMALLEST_LIST) return;
    const name = fullName(file.spans, span!);
    // Resolving looks up hundreds of rows, each of which would otherwise take a lock.
    const [callers, called] = reader.index.database.transaction("read", () =>
      [
        reader.graph.callersOf(file.path, span!),
        reader.graph.calleesOf(file.path, span!),
      ] as const);
    const callees = byUse(reader, called)
      .filter(({ path, symbol }) =>
        !page.shows(path, reader.index.spans(path)[symbol!]!.startLine)
      );
    await page.list(
      `Callers of ${name}`,
      byUse(reader, callers),
      callees.length > 0 ? Math.max(SMALLEST_LIST, room() * 0.55) : room(),
      (edge) => edgeLine(reader, edge, edge.line),
    );
    await page.list(`Callees of ${name}`, callees, room(), (edge) => edgeLine(reader, edge));
  }
}

/** Lists the sections of documents that name a symbol. */
export async function listMentions(
  { index }: Reader,
  page: Page,
  name: string,
  allowance: number,
): Promise<void> {
  // A plain word is in every manual, in every sense.
  if (!isCompound(name)) return;
  const query = parseQuery(name);
  const [whole] = query.spellings;
  const mentions = new Map<string, number>();
  index.visit([whole!.key], (_, file, count) => {
    if (!file.language && purposeOf(file) === "document") mentions.set(file.path, count);
  });
  const finder = new PassageFinder(index, { ...query, spellings: [whole!], pairs: [] }, [1]);
  const paths = [...mentions].sort((a, b) => b[1] - a[1]).slice(0, MAX_DOCUMENTS);
  await page.list("Documented in", paths, allowance, ([path]) => {
    const [best] = finder.read(index.file(path)!).passages;
    const title = index.spans(path)[best?.span ?? -1]?.name ?? "";
    return best && { path, text: `${showPath(path)}:${best.hits[0]!.line} ${title}`.trim() };
  });
}

/** A definition's place and signature. */
export async function signatureLine(
  reader: Reader,
  { path, span }: SymbolPosition,
  line?: number,
): Promise<ListLine | undefined> {
  const file = await reader.file(path);
  const symbol = file?.spans[span];
  if (!file || !symbol) return undefined;
  return { path, text: `${showPath(path)}:${line ?? symbol.startLine} ${file.signature(symbol)}` };
}

async function edgeLine(reader: Reader, edge: SymbolEdge, line?: number) {
  const { path, symbol, resolved } = edge;
  const entry = symbol === undefined
    ? { path, text: `${showPath(path)}:${edge.line} (top level)` }
    : await signatureLine(reader, { path, span: symbol }, line);
  return entry && !resolved ? { path, text: `${entry.text} (guessed)` } : entry;
}

/** Certain edges before guesses, and source before tests. */
function byUse({ index }: Reader, edges: SymbolEdge[]): SymbolEdge[] {
  const priors = priorsFor("");
  const merits = new Map(edges.map((edge) => {
    const file = index.file(edge.path);
    return [edge, +edge.resolved + (file ? priors[purposeOf(file)] : 0)];
  }));
  return edges.toSorted((a, b) => merits.get(b)! - merits.get(a)!);
}

/** The symbols that a section quotes or spells as code, where the name has one meaning. */
function symbolsNamedIn(
  { index }: Reader,
  { file, startLine, endLine }: Excerpt,
): SymbolPosition[] {
  const text = file.lines.slice(startLine - 1, endLine).join("\n");
  const names = new Set(
    [...text.matchAll(NAME_IN_PROSE)].map(([, quoted, bare]) => quoted ?? bare!),
  );
  return [...names].slice(0, MAX_NAMES_IN_A_SECTION).flatMap((name) => {
    const positions = symbolsNamed(index, name).filter(({ path, span }) => {
      const symbol = index.spans(path)[span]!;
      return name.endsWith(symbol.name) && !symbol.visible &&
        purposeOf(index.file(path)!) === "source";
    });
    return new Set(positions.map(({ path }) => path)).size === 1 ? [positions[0]!] : [];
  });
}
