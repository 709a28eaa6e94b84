import { posix } from "node:path";
import { type RankedFile, rankFiles } from "../../../../code/engine/mod.ts";
import { readProjectText } from "../../../../lib/files.ts";
import { matchesOf } from "../owning/likely_files.ts";
import type { Survey } from "../survey.ts";
import { inEnglish } from "./english.ts";
import { readGoal, type WorkKind } from "./goal.ts";
import { type Subject, subjectOf } from "./subject.ts";
import type { ProjectWords } from "./vocabulary.ts";

const DOCUMENTS_SEARCHED = 5;
const MOST_NAMES = 4;

/** A goal, or a part of one, as it reads against a project. */
export interface Request {
  english: string;
  /** What to search for: that, and what the project itself calls the same things. */
  query: string;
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
  const rendering = inEnglish(text, words);
  const { text: english, unread, native } = rendering;
  const subject = subjectOf(rendering, words);
  const documented = namesInDocuments(survey, unread);
  const query = [english, ...native.values(), ...documented].join(" ");
  return {
    ...{ english, query },
    unread,
    kinds: stated ?? readGoal(english).kinds,
    subject: { ...subject, known: subject.known + documented.length },
    named: filesNamed(survey, text),
    matches: matchesOf(survey, query),
  };
}

/** The code's names in the section of a translated document that holds these foreign words. */
function namesInDocuments({ root, index }: Survey, unread: string[]): string[] {
  if (unread.length === 0) return [];
  const document = rankFiles(index, unread.join(" "), DOCUMENTS_SEARCHED)
    .find(({ purpose }) => purpose === "document");
  const section = document?.symbols[0];
  if (!section) return [];
  const text = (readProjectText(root, document.path) ?? "").split("\n")
    .slice(section.startLine - 1, section.endLine).join("\n");
  if (!unread.some((word) => text.toLowerCase().includes(word))) return [];
  const names = new Set(text.match(/(?<=`\.?)[A-Za-z_]\w{3,}/g));
  return [...names].filter((name) => index.filesDefining(name).length > 0).slice(0, MOST_NAMES);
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
