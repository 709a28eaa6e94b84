import { hunksBetween } from "../../src/checks/proof/hunks.ts";
import { sha256 } from "../../src/lib/hash.ts";

const MUTATIONS: [RegExp, string | ((...match: string[]) => string)][] = [
  [/ ==(=?) /, " !=$1 "],
  [/ !=(=?) /, " ==$1 "],
  [/ <= | < /, " > "],
  [/ >= | > /, " < "],
  [/ && /, " || "],
  [/ \|\| /, " && "],
  [/ and /, " or "],
  [/ or /, " and "],
  [/ is not /, " is "],
  [/ is None/, " is not None"],
  [/\b(true|True)\b/, (word) => word === "true" ? "false" : "False"],
  [/\b(false|False)\b/, (word) => word === "false" ? "true" : "True"],
  [/ \+ 1\b/, " - 1"],
  [/(?<=[ ([])\d+(?=[ ,)\];:]|$)/, (number) => String(Number(number) + 1)],
  [/(?<=[ ([])(["'])(\w[\w -]*)\1/, "$1$2x$1"],
  [/^(\s*(?:el)?if )(.+):$/, "$1not ($2):"],
  [/^(\s*(?:\} else )?if \()(.+)(\) \{)$/, "$1!($2)$3"],
  [/^(\s+)(?!return|raise|throw|if|for|while|assert)[\w.]+\([^(]*\)(;?)$/, "$1"],
];
const NO_CODE = /^\s*(?:\/\/|\/?\*|#|(?:import|from|use|package|export type|type) )/;

/** One mutated line. */
export interface Fault {
  path: string;
  line: number;
  was: string;
  now: string;
}

/** A file that a commit changed. */
export interface Source {
  path: string;
  before: string;
  after: string;
}

/** Chooses a fault by a seed: anywhere in the files, or as near to an added line as can be. */
export function chooseFault(sources: Source[], seed: string, anywhere: boolean): Fault | undefined {
  const all = sources.flatMap(({ path, before, after }) => {
    const lines = after.split("\n");
    const hunks = hunksBetween(before.split("\n"), lines).map(({ now }) => now);
    let isInDocstring = false;
    return lines.flatMap((was, line) => {
      const quotes = path.endsWith(".py") ? was.split('"""').length - 1 : 0;
      const isProse = isInDocstring || quotes > 0 || NO_CODE.test(was);
      if (quotes % 2 === 1) isInDocstring = !isInDocstring;
      const gaps = hunks.map(({ start, end }) => Math.max(0, start - line, line - end + 1));
      return isProse
        ? []
        : MUTATIONS.filter(([pattern]) => pattern.test(was)).map(([pattern, to]) => {
          const mutated = was.replace(pattern, to as string);
          const now = mutated.trim() || !path.endsWith(".py") ? mutated : `${mutated}pass`;
          return { fault: { path, line, was, now }, gap: anywhere ? 0 : Math.min(...gaps) };
        });
    });
  });
  const least = Math.min(...all.map(({ gap }) => gap));
  const nearest = all.filter(({ gap }) => gap === least);
  return nearest[parseInt(sha256(seed).slice(0, 8), 16) % nearest.length]?.fault;
}
