import { posix } from "node:path";
import type { RankedFile } from "../../../../code/engine/mod.ts";
import { matchesOf } from "../owning/likely_files.ts";
import type { Survey } from "../survey.ts";
import { inEnglish } from "./english.ts";
import { readGoal, type WorkKind } from "./goal.ts";
import { type Subject, subjectOf } from "./subject.ts";
import type { ProjectWords } from "./vocabulary.ts";

/** A goal, or a part of one, as it reads against a project. */
export interface Request {
  /** As it was given. */
  text: string;
  english: string;
  /** Its foreign words that nothing explained. */
  unread: string[];
  kinds: WorkKind[];
  subject: Subject;
  /** The files that it gives by path, whether or not they exist yet. */
  named: string[];
  matches: RankedFile[];
}

/** Reads a goal against a project. Kinds of work that the caller states replace those it suggests. */
export function readRequest(
  survey: Survey,
  words: ProjectWords,
  text: string,
  stated?: WorkKind[],
): Request {
  const { text: english, unread } = inEnglish(text, words);
  return {
    ...{ text, english, unread },
    kinds: stated ?? readGoal(english).kinds,
    subject: subjectOf(english, words),
    named: filesNamed(survey, text),
    matches: matchesOf(survey, english),
  };
}

/** By path or by the end of one. A name that several files have is left to the search. */
function filesNamed({ index, isOutput }: Survey, goal: string): string[] {
  const paths = index.paths();
  const words = goal.match(/[\p{sc=Latin}\d_./-]+/gu)?.map((word) =>
    word.replace(/^\.\/|\.$/g, "")
  );
  return [...new Set(words)].flatMap((word) => {
    if (/^readme$/i.test(word)) return paths.filter((path) => /^readme(\.\w+)?$/i.test(path));
    if (!/\w\.[a-z]|\w\/\w/i.test(word) || /^\/|\.\./.test(word)) return [];
    if (index.file(word)) return [word];
    const found = paths.filter((path) => path.endsWith(`/${word}`));
    if (found.length > 0) return found.length === 1 ? found : [];
    const isNew = /\/.*\.\w+$/.test(word) &&
      paths.some((path) => path.startsWith(`${posix.dirname(word)}/`));
    return isNew ? [word] : [];
  }).filter((path) => !isOutput(path));
}
