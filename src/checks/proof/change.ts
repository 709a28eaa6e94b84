import { type Config, loadConfig, PROJECT_CONFIG } from "../../core/config.ts";
import { Refusal } from "../../core/errors.ts";
import type { Project } from "../../core/project/project.ts";
import { readProjectText } from "../../lib/files.ts";
import { type Base, type ChangedFile, changesSince } from "../base/base.ts";
import { textOfVersion } from "../base/file_version.ts";
import { Copy } from "../copies/copy.ts";
import { projectChecks } from "../definitions.ts";
import type { CheckDefinition, Checks } from "../engine/definition.ts";
import { scriptFilesOf } from "./check_scripts.ts";
import { type GoneCode, goneCodeOf } from "./gone_code.ts";
import { mixtureOf } from "./mixed_files.ts";
import type { Outcome } from "./outcome.ts";
import { type Sides, sidesOf } from "./sides.ts";
import { TestEdits } from "./test_edits.ts";

const STATIC_CHECK = /^(?:lint|types?|typecheck|format|fmt|build|compile|vet|clippy|style|docs)\b/;
/** Files whose coming or going may change which checks are detected. */
const DECIDES_CHECKS =
  /(?:^|\/)(?:go\.(?:mod|work)|Gemfile|(?:GNU)?[Mm]akefile|pytest\.\w+|tox\.ini|manage\.py|\.rspec|phpunit\..*|mix\.exs|.*\.lock|.*-lock\.\w+)$/;

/** Whether a check, by its name, only reads the code. */
export function isStaticCheck(name: string): boolean {
  return STATIC_CHECK.test(name);
}

/** What was done to a project since its base, as all of its checks need to know it. */
export class Change {
  readonly edits: TestEdits;
  #copy?: Promise<Copy>;
  #baseChecks?: Promise<Checks | undefined>;
  #goneCode?: Promise<GoneCode>;

  private constructor(readonly project: Project, readonly files: ChangedFile[]) {
    this.edits = new TestEdits(project.root, files);
  }

  /** Reads the change. */
  static async since(project: Project, base: Base): Promise<Change> {
    return new Change(project, await changesSince(project, base));
  }

  /** The copy in which other trees run. It is made on first use. */
  copy(): Promise<Copy> {
    return this.#copy ??= Copy.of(this.project);
  }

  /** The config as the base has it. One that cannot be read held nobody to anything. */
  async baseConfig(): Promise<Config> {
    if (!this.#changesConfig) return this.project.config;
    try {
      return loadConfig(await this.#layOutBase());
    } catch (error) {
      if (error instanceof Refusal && error.code === "invalid") return this.project.config;
      throw error;
    }
  }

  get #changesConfig(): boolean {
    return this.files.some(({ path }) => path === PROJECT_CONFIG);
  }

  async #layOutBase(): Promise<string> {
    const copy = await this.copy();
    copy.layOut(
      new Map(this.files.filter(({ lost }) => !lost).map((file) => [file.path, file.before])),
    );
    return copy.root;
  }

  /** The base's checks, if the change may have altered which there are or what they run. */
  baseChecks(): Promise<Checks | undefined> {
    return this.#baseChecks ??= this.#readBaseChecks();
  }

  /** What the change took out of the code. */
  goneCode({ code }: Sides): Promise<GoneCode> {
    return this.#goneCode ??= goneCodeOf(this.project, code);
  }

  /** The change as one check sees it, given the check's definitions before and after. */
  sidesFor(name: string, definitions: CheckDefinition[], now: Outcome, approved: boolean): Sides {
    const before = new Map(this.files.map((file) => [file.path, file.before]));
    const read = (path: string) =>
      (readProjectText(this.project.root, path) ?? "") + textOfVersion(before.get(path));
    return sidesOf(this.files, {
      scripts: this.files.length > 0 ? scriptFilesOf(definitions, read) : new Set(),
      ranFiles: new Set(now.ran.report.tests.map(({ file }) => file)),
      isStatic: isStaticCheck(name),
      approvedScripts: approved,
    });
  }

  async #readBaseChecks(): Promise<Checks | undefined> {
    const { config } = this.project;
    const altersDetection = ({ path, before, after }: ChangedFile) => {
      const mixture = mixtureOf(path);
      if (!mixture || mixture.holds === "tests") {
        return DECIDES_CHECKS.test(path) && !(before && after);
      }
      const now = textOfVersion(after);
      return !before || !after || mixture.divide(textOfVersion(before), now).oldTests !== now;
    };
    if (!this.#changesConfig && (config.checks || !this.files.some(altersDetection))) {
      return undefined;
    }
    return projectChecks({ root: await this.#layOutBase(), config: await this.baseConfig() });
  }
}
