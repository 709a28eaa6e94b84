import { identifierWords, isStopWord, terms } from "../../../../lib/text/analyser.ts";
import type { Rendering } from "./english.ts";
import { readGoal } from "./goal.ts";
import type { ProjectWords } from "./vocabulary.ts";

const ADDS = /^(add|build|create|implement|introduce|develop|let|allow|enable|support|feat|new)s?$/;
const CHANGES =
  /^(fix(e[sd])?|repair|debug|correct|resolve|refactor|remove|rename|update|change|improve|replace|move|avoid|prevent|stop|reduce|increase|speed|simplify|deprecate|bug|crash(es)?|fails?|broken)$/;
/** "When I add an item…" and "Cannot create…" tell of what goes wrong. */
const COMPLAINS = /^(when|after|if|cannot|not|t|unable)$/;
const WISH = /\b((want|need)s?(?! the\b)|(like|make) an?|(should|must) be able)\b/i;
const WISHES = /^(want|need|like|make)s?$/;
/** Nouns for a whole part of a product, which say nothing of what it is about. */
const WHOLES = /^(systems?|features?|management|modules?|sections?|apps?|platform|crud|stack)$/;
const FILLER = new Set(terms(
  "please ability able option way simple basic full whole complete proper better missing more some " +
    "not no don t s doesn use using show see get so new own each every test table",
));
/** These end the phrase that says what is wanted. The first group goes on to say where. */
const PLACES = /^(to|in|into|on|inside|of)$/;
/** After these, "to" leads to a verb: "allow users to bookmark posts". */
const BEFORE_VERB = /^(able|ability|way|option|people|users|admins|members|owners|customers)$/;
const OTHER_JOINS = /^(for|with|without|when|so|that|which|where|if|from|by|and|[,;.:\n])$/;
/** As in "fix(parser): …", where the colon ends no phrase. */
const COMMIT_PREFIX = /^(?:([\w/-]+(?:\(.*?\))?)!?: )?(.*)$/s;
const AS_CODE = /`|\w(_|\.|::)\w|\p{Ll}\p{Lu}|\(\)/u;
/** A word that only this many files mention is not yet something that the project has. */
const PASSING_MENTIONS = 1;

/** What a goal is about, and how much of that the project already has. */
export interface Subject {
  /** Whether it asks for more, as opposed to a change of what is there. */
  adds: boolean;
  /** Whether it speaks of a whole part of the product, such as a system. */
  whole: boolean;
  /** How many of its words the project has. */
  known: number;
  /** The words for what is wanted. */
  wanted: string[];
  /** Those of them that the code does not have. */
  absent: string[];
  /** The files that are named after what is wanted, or after where it is wanted. */
  anchors: string[];
  /** Whether it spells out an identifier that the code has, as only a small, exact goal does. */
  exact: boolean;
}

/** Whether an English phrase has a verb that asks for work. */
export function asksForWork(phrase: string): boolean {
  return identifierWords(phrase).some((word) => ADDS.test(word) || CHANGES.test(word));
}

/** Looks up the subject of a goal in a project. */
export function subjectOf({ text, native, unread }: Rendering, project: ProjectWords): Subject {
  const [, prefix = "", goal = ""] = COMMIT_PREFIX.exec(text)!;
  const [scope, tokens] = [tokensOf(prefix), tokensOf(goal)];
  const [wanted, places]: [string[], string[]] = [[], scope.filter(isContent)];
  let phrase: string[] | undefined = wanted;
  let whole = false;
  for (const [at, token] of tokens.entries()) {
    if (token === "to" && phrase === wanted && BEFORE_VERB.test(tokens[at - 1] ?? "")) continue;
    if (wanted.length > 0 && PLACES.test(token)) phrase = places;
    else if (wanted.length > 0 && OTHER_JOINS.test(token)) phrase = undefined;
    else if (phrase === places ? isContent(token) : isTopic(token)) phrase?.push(token);
    whole ||= phrase === wanted && WHOLES.test(token);
  }
  const spellings = (word: string) => [word, native.get(word) ?? []].flat();
  const namedAfter = (word: string) => spellings(word).flatMap((own) => project.namedAfter(own));
  const mentions = (word: string) => spellings(word).flatMap((own) => project.mentioning(own));
  const all = [...scope, ...tokens];
  const absent = wanted.filter((word) =>
    namedAfter(word).length === 0 && mentions(word).length <= PASSING_MENTIONS
  );
  const verb = all.find((token) => [ADDS, CHANGES, COMPLAINS].some((kind) => kind.test(token))) ??
    "";
  // "Inventory system" is a wish, and "Search feature returns duplicates" is none.
  const isBareName = whole && absent.length === wanted.length;
  const isKnown = (word: string) =>
    !unread.includes(word) &&
    spellings(word).some((own) => project.has(own) || project.occurs(own));
  return {
    adds: ADDS.test(verb) || (!CHANGES.test(verb) && (WISH.test(goal) || isBareName)),
    known: new Set(all.filter(isContent).filter(isKnown)).size,
    ...{ whole, wanted, absent },
    anchors: [...wanted, ...places].flatMap(namedAfter),
    exact: goal.split(/\s+/).some((word) => AS_CODE.test(word) && namedAfter(word).length > 0),
  };
}

function tokensOf(text: string): string[] {
  return (text.match(/[\p{L}\p{N}]+|[,;:\n]|\.(?!\w)/gu) ?? [])
    .flatMap((token) => /\p{Ll}\p{Lu}/u.test(token) ? identifierWords(token) : token.toLowerCase());
}

function isContent(word: string): boolean {
  return /\p{L}{2}/u.test(word) && !isStopWord(word) && !FILLER.has(terms(word)[0]!) &&
    ![ADDS, CHANGES, WISHES, WHOLES].some((kind) => kind.test(word));
}

/** "Page" and "endpoint" say in what form something is wanted, and not what. */
function isTopic(word: string): boolean {
  return isContent(word) &&
    !readGoal(word).kinds.some((kind) => ["data", "backend", "frontend"].includes(kind));
}
