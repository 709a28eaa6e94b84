import { tryJson } from "../../../../lib/json.ts";
import { decodeLossily } from "../../../../lib/text/decode.ts";
import { partOf } from "../units/ripples.ts";
import type { Unit } from "../units/unit.ts";
import type { Footprint, RecordedRun } from "./record.ts";

/** The key of the part that stands for reading a file as data. */
export const READ = "read";
/** A build of the project's code, from which a change to its source cannot be told. */
const BUILT = /(?:^|\/)(?:dist|build|lib|out|cjs|esm|target)[\w-]*\//;

/** One line that a runner's hook wrote. Paths are from the root. */
export interface Trace {
  /** The test file that it is of, and the test if it is of one only. */
  suite?: string;
  test?: string;
  /** In place of a trace: the names of all the tests in `suite`. */
  holds?: string[];
  /** In place of `suite`: its name in `restsOn`. Every test of the process rests on "". */
  shared?: string;
  restsOn?: string[];
  /** The names of the processes that it started and that record too, and in those their own. */
  children?: string[];
  child?: string;
  /** For each file loaded, the functions that ran: by V8's name, or by Python's first line. */
  ran: Record<string, (string | number)[]>;
  /** For each file, the name of every function that V8 listed, whether or not it ran. */
  known?: Record<string, string[]>;
  read?: string[];
  opaque?: boolean;
}

/** The traces of one process. One that was killed before it told of the shared ones has none. */
export function tracesIn(bytes: Uint8Array): Trace[] {
  const traces = decodeLossily(bytes).split("\n").flatMap((line) => tryJson(line) as Trace ?? []);
  const isWhole = traces.some(({ shared }) => shared === "") ||
    traces.every(({ test, holds }) => test === undefined && !holds);
  return isWhole ? traces : [];
}

/** Credits what each child process did to the trace that started it. One that told nothing is opaque. */
export function withChildren(processes: Trace[][]): Trace[][] {
  const children = Map.groupBy(processes.flat(), ({ child }) => child);
  return processes.map((traces) =>
    traces.filter(({ child }) => !child).map((trace) => {
      const ran = { ...trace.ran };
      const own: Trace[] = trace.children?.flatMap((name) =>
        children.get(name) ?? { ran: {}, opaque: true }
      ) ?? [];
      for (const [file, lines] of own.flatMap(({ ran }) => Object.entries(ran))) {
        ran[file] = [...ran[file] ?? [], ...lines];
      }
      const all = [trace, ...own];
      const read = all.flatMap(({ read = [] }) => read);
      return { ...trace, ran, read, opaque: all.some(({ opaque }) => opaque) };
    })
  );
}

/** Turns traces into footprints. `units` has each listed file that they loaded. */
export function footprintsOf(
  processes: Trace[][],
  listed: Set<string>,
  units: Map<string, Unit[]>,
) {
  const parts = new Map<string, number>();
  const numberOf = (part: string) => parts.getOrInsert(part, parts.size);
  const footprints: Footprint[] = [];
  const tests = new Map<string, Map<string, number>>();
  const keyAt = new Map<string, number[]>();

  for (const traces of processes) {
    const known = Map.groupBy(
      traces.flatMap(({ known = {} }) => Object.entries(known)),
      ([file]) => file,
    );
    const partsIn = (file: string, ran: Trace["ran"][string]): number[] => {
      const functions = (units.get(file) ?? []).filter(({ kind }) => kind === "function");
      const numbers = (some: Unit[]) => some.map(({ key }) => numberOf(partOf(file, key)));
      if (file.endsWith(".py")) {
        return ran.flatMap((line) =>
          keyAt.getOrInsertComputed(
            partOf(file, String(line)),
            () => numbers(functions.filter(({ lines }) => lines[0] <= +line && +line <= lines[1])),
          )
        );
      }
      // A compiler may have renamed a function, and then its silence says nothing.
      const listed = known.get(file)?.at(-1)?.[1] ?? [];
      const isListed = (name?: string) =>
        listed.filter((other) => other === name).length >=
          functions.filter(({ runsAs }) => runsAs === name).length;
      return numbers(functions.filter(({ runsAs }) => ran.includes(runsAs!) || !isListed(runsAs)));
    };

    const shared = new Map<string, number>();
    const place = (places: Map<string, number>, name: string) =>
      places.getOrInsertComputed(name, () => footprints.push({ parts: [], restsOn: [] }) - 1);
    for (const { suite, test = "", holds, ran, read = [], restsOn = [], ...trace } of traces) {
      if (holds || (suite !== undefined && !listed.has(suite))) continue;
      const footprint = footprints[
        suite === undefined
          ? place(shared, trace.shared!)
          : place(tests.getOrInsert(suite, new Map()), test)
      ]!;
      const [own, others] = [true, false].map((isOwn) =>
        Object.keys(ran).filter((file) => listed.has(file) === isOwn)
      );
      footprint.parts = [
        ...new Set([
          ...footprint.parts,
          ...[...own!, ...suite ? [suite] : []].map((file) => numberOf(partOf(file))),
          ...own!.flatMap((file) => partsIn(file, ran[file]!)),
          ...read.filter((file) => listed.has(file)).map((file) => numberOf(partOf(file, READ))),
        ]),
      ].sort((a, b) => a - b);
      if (suite !== undefined) {
        const bases = ["", ...restsOn].map((name) => place(shared, name));
        footprint.restsOn = [...new Set([...footprint.restsOn, ...bases])];
      }
      if (trace.opaque || others!.some((file) => BUILT.test(file))) footprint.opaque = true;
    }
  }
  const run: Pick<RecordedRun, "parts" | "footprints"> = { parts: [...parts.keys()], footprints };
  return { run, tests };
}
