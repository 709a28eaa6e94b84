import type { Answer } from "./systems/system.ts";
import type { Case, Kind } from "./truth.ts";

/** Which files count as callers, and which count neither way. All others are wrong. */
export interface Reading {
  right: Kind[];
  neither: Kind[];
  skipsOwnFile?: boolean;
}

/** The method's rules. */
export const MAIN: Reading = { right: ["direct", "dispatched"], neither: ["unknown", "related"] };

/** The other choices that the method names. */
export const READINGS: Record<string, Reading> = {
  "No dispatch": { right: ["direct"], neither: [...MAIN.neither, "dispatched"] },
  "Unknown is wrong": { ...MAIN, neither: ["related"] },
  "Unknown is right": { right: [...MAIN.right, "unknown"], neither: ["related"] },
  "Overloads as one": { ...MAIN, right: [...MAIN.right, "overload"] },
  "Other files": { ...MAIN, skipsOwnFile: true },
};

/** A drawn function with a system's answer. */
export interface Asked {
  truth: Case;
  answer: Answer;
}

/** Sorts a function's callers, and the files listed for it, into found, missed and wrong. */
export function judge({ path: own, files }: Case, listed: string[], reading: Reading) {
  const counts = (path: string) => !(reading.skipsOwnFile && path === own);
  const ofKinds = (kinds: Kind[]) =>
    new Set(Object.keys(files).filter((path) => counts(path) && kinds.includes(files[path]!.kind)));
  const callers = ofKinds(reading.right);
  const given = new Set(listed.filter(counts)).difference(ofKinds(reading.neither));
  return {
    found: [...callers.intersection(given)],
    missed: [...callers.difference(given)],
    wrong: [...given.difference(callers)],
  };
}

/** The mean precision and recall over the functions that have one, or NaN if none has. */
export function score(asked: Asked[], reading: Reading, { withPossible = false } = {}) {
  const judged = asked.map(({ truth, answer: { resolved, possible } }) =>
    judge(truth, withPossible ? [...resolved, ...possible] : resolved, reading)
  );
  const meanAgainst = (fault: "wrong" | "missed") => {
    const shares = judged.map((it) => it.found.length / (it.found.length + it[fault].length))
      .filter((share) => !Number.isNaN(share));
    return shares.reduce((sum, share) => sum + share, 0) / shares.length;
  };
  return { precision: meanAgainst("wrong"), recall: meanAgainst("missed") };
}
