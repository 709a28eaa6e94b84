// A symbol is also used by a name that is put together from parts, or that a language derives from
// its own, so that a search for its name finds nothing.

import type { Definition } from "../../graph/definitions.ts";
import { isCallable } from "../../languages/file_facts.ts";
import { familyOf } from "../../languages/languages.ts";
import type { FileText, Occurrence } from "../text/file_text.ts";
import { type Sources, unspelledUse, type Use } from "./use.ts";

/** Another word for a symbol, and how it is written where it may mean that. */
interface Spelling {
  word: string;
  fits(file: FileText, occurrence: Occurrence): boolean;
}

/** What follows the start of a name in a string, and in a macro of C or Rust. */
const GOES_ON = { inString: /^(?:[$#]?\{|%s|["'`]\s*[+.])/, inMacro: /^\s*##|^ \$/ };
/** How a class is given the name that templates know it by. */
const REGISTERS_TAG =
  /(?:\b(?:selector|tag): *|@customElement\(|@Pipe\(\{\s*name: *|\.define\((?=[^()]*$))["']\[?([\w-]+)/;
const REFLECTS =
  /\b(?:getattr|globals|vars|eval|send|public_send|getMethod|call_user_func|window\[|globalThis\[)/;

/**
 * Where a function's name may be put together, as by `"visit_" + kind` or `name##_init`: in its
 * file, in those of its class's bases, or in a header that it includes.
 */
export function usesByPart({ graph, words }: Sources, definition: Definition): Use[] {
  const { path: home, symbol } = definition;
  const prefix = /^_*[a-z]+(?:_|(?=[A-Z]))/.exec(symbol.name)?.[0];
  if (!prefix || !isCallable(symbol)) return [];
  const suffix = /_[a-z]+$/.exec(symbol.name)?.[0];
  const holder = graph.holderOf(definition);
  const near = [
    definition,
    ...holder ? graph.ancestorsOf(holder) : [],
    ...familyOf(home) === "c" ? graph.importsOf(home) : [],
  ];
  return [...new Set(near.map(({ path }) => path))].flatMap((path) => {
    const file = words.textOf(path);
    // Most strings are put together for other reasons, unless they start as a method's name does.
    const reflects = () => REFLECTS.test(file.text);
    const starts = file.occurrencesOf(prefix).filter(({ before, after, place }) =>
      place === "code"
        ? GOES_ON.inMacro.test(after)
        : /["'`]$/.test(before) && GOES_ON.inString.test(after) &&
          (symbol.kind === "method" || reflects())
    );
    const ends = (suffix ? file.occurrencesOf(suffix) : []).filter(({ before, place }) =>
      place === "code"
        ? /(?:##\s*|\$\w+ )$/.test(before)
        : /(?:\+\s*["'`]|\w\})$/.test(before) && reflects()
    );
    return [...starts, ...ends].map(({ line }) => unspelledUse(graph, path, line));
  });
}

/** The uses of a symbol by the word that its language, or an alias of it, turns its name into. */
export function usesByOtherSpelling(sources: Sources, definition: Definition): Use[] {
  const { graph, words, time } = sources;
  return spellingsOf(sources, definition).flatMap(({ word, fits }) =>
    [...words.filesWith(word, false)].flatMap((path) => {
      if (time.isUp()) return [];
      const file = words.textOf(path);
      return file.occurrencesOf(word).filter((it) => it.place !== "mention" && fits(file, it))
        .map(({ line }) => unspelledUse(graph, path, line));
    })
  );
}

function spellingsOf({ words }: Sources, { path, symbol }: Definition): Spelling[] {
  const { name, kind } = symbol;
  const family = familyOf(path);
  const [, verb, initial, rest] = /^(get|set|is)(\p{Lu})(.*)/u.exec(name) ?? [];
  if (family === "jvm" && kind === "method" && verb) {
    // Kotlin, Groovy and templates take an accessor for a property.
    return [{
      word: initial!.toLowerCase() + rest,
      fits: (file, { before, after, place, isInTemplate }) =>
        before.endsWith(".") && !after.startsWith("(") &&
        (verb === "set") === /^\s*[+-]?=(?!=)/.test(after) &&
        (!!isInTemplate || /\.groovy$/.test(file.path) ||
          /\.kts?$/.test(file.path) && place === "code"),
    }];
  }
  if (family === "csharp" && kind === "class" && /.Attribute$/.test(name)) {
    return [{
      word: name.replace(/Attribute$/, ""),
      fits: (file, { before, after }) =>
        (file.family === family || !file.family) && /\[[^\]]*$/.test(before) &&
        /^\s*[\](,<]/.test(after),
    }];
  }
  if (family === "script" && kind === "class") {
    const file = words.textOf(path);
    const heads = file.occurrencesOf(name).map(({ line, before }) =>
      symbol.startLine <= line && line <= symbol.endLine ? file.lines(symbol.docLine, line) : before
    );
    const tags = new Set(heads.flatMap((head) => REGISTERS_TAG.exec(head)?.[1] ?? []));
    return [...tags].map((word) => ({
      word,
      fits: (_, { before, after, place }) =>
        place === "text" && /(?:<|\| ?|<[\w-]+\s(?:[^<>]*[\s[*])?)$/.test(before) &&
        !after.startsWith("-"),
    }));
  }
  if (family !== "ruby" || kind !== "method") return [];
  const isRuby = (file: FileText, { place, isInTemplate }: Occurrence) =>
    file.family === family && place === "code" || !!isInTemplate;
  if (/\w=$/.test(name)) {
    return [{
      word: name.slice(0, -1),
      fits: (file, at) =>
        isRuby(file, at) && at.before.endsWith(".") &&
        /^\s*(?:\|\||[+-])?=(?![=~>])/.test(at.after),
    }];
  }
  return words.textOf(path).occurrencesOf(name).flatMap(({ before }) => {
    const word = /\balias(?:_method)?[ (]:?(\w+[?!]?),? :?$/.exec(before)?.[1];
    return word ? { word, fits: isRuby } : [];
  });
}
