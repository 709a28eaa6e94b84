import type { Definitions } from "../definitions.ts";
import { memoized } from "../memo.ts";
import type { Modules } from "../modules.ts";
import { Calls } from "./calls.ts";
import { Evaluator } from "./evaluator.ts";
import { Exports } from "./exports.ts";
import { Extensions } from "./extensions.ts";
import { fileScope } from "./file_scope.ts";
import { Members } from "./members.ts";
import { Names } from "./names.ts";

/** Longer than any chain of calls that people write. The limit protects the stack. */
const DEEPEST = 160;
/** Types that refer to each other can branch without end, so one question gets so many steps. */
const MOST_STEPS = 4000;

/** Follows routes to what they name. Its parts call each other through it. */
export class Resolver {
  readonly names: Names;
  readonly exports: Exports = new Exports(this);
  readonly members: Members = new Members(this);
  readonly extensions: Extensions = new Extensions(this);
  readonly calls: Calls = new Calls(this);
  readonly routes: Evaluator = new Evaluator(this);
  /** A file's names, arranged for lookup. */
  readonly scope = memoized((path) => fileScope(this.definitions, this.modules, path));
  /** How often a question has been cut short. An answer given meanwhile is not worth keeping. */
  cuts = 0;
  #depth = 0;
  #steps = 0;

  constructor(readonly definitions: Definitions, readonly modules: Modules) {
    this.names = new Names(this);
  }

  /** Takes a step that may lead back to itself, unless the question has gone on too long. */
  step<Result>(take: () => Result): Result | undefined {
    if (this.#depth === 0) this.#steps = 0;
    if (this.#depth > DEEPEST || this.#steps++ > MOST_STEPS) return void this.cuts++;
    this.#depth++;
    try {
      return take();
    } finally {
      this.#depth--;
    }
  }
}
