/** A name at a line of a project's file. Lines start at 1. */
export interface Place {
  path: string;
  line: number;
  name: string;
}

/** A function or method. The ids of those outside the project start with `library:`. */
export interface Declared extends Place {
  id: string;
  /** The methods that it overrides or implements, at any remove. */
  overrides: string[];
  /** Its class, and all that the class extends or implements. */
  lineage?: string[];
  /** The other methods of its name in its class. */
  overloads?: string[];
}

/** A name in code. One that is bound to something other than a function may be left out. */
export interface Mention extends Place {
  /** What the tool binds it to: nothing, if the tool cannot tell. */
  targets: string[];
  /** The class of its receiver, if that is known: only methods of that lineage can be reached. */
  receiver?: string;
  /** The only other methods that it can reach: none through `super`, and some through a Go interface. */
  reaches?: string[];
  /** It imports, exports or stands in for its targets, and is no use of them. */
  isIndirect?: boolean;
}

/** What a language's tool knows of a project. */
export interface Census {
  compiled: string[];
  drawn: Declared[];
  /** All that may override a drawn function, at least. */
  functions: Declared[];
  /** All that may concern a drawn function, at least. */
  mentions: Mention[];
}

/** Picks the sample from the candidates, passing over those that the tool does not accept. */
export type Draw = <Candidate extends Place>(
  candidates: Candidate[],
  accepts?: (candidate: Candidate) => Promise<boolean>,
) => Promise<Candidate[]>;

/** What a tool that checks the whole program at once reports. */
export interface WholeProgram extends Omit<Census, "drawn"> {
  functions: (Declared & { isLocal?: boolean })[];
}

/** Draws from a whole program's functions. */
export async function drawFrom(program: WholeProgram, draw: Draw): Promise<Census> {
  return { ...program, drawn: await draw(program.functions.filter(({ isLocal }) => !isLocal)) };
}
