import { isAbsolute, posix } from "node:path";
import { readProjectText } from "../../../../lib/files.ts";
import type { RunnerJob } from "../../runner.ts";
import { entriesOf, inProject, manifests, remembered, upwards } from "../layout.ts";

const TEXT_OR_COMMENT = /\/\/.*|\/\*[^]*?\*\/|`[^`]*`|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'/g;
const OUTPUT_COMMENT = /^\/\/\s*(unordered )?output:/i;

/** Finds in a project's Go files what a run names. */
export type GoSources = ReturnType<typeof goSources>;

/** The sources of a run in `cwd`. `filesFolder` holds the files that it was given, if any. */
export function goSources(job: RunnerJob, cwd: string, filesFolder?: string) {
  const read = remembered((path) => readProjectText(job.root, path) ?? "");
  const above = upwards(inProject(job, cwd) ?? ".");
  const used = above.flatMap((folder) =>
    (read(`${folder}/go.work`).match(/(?<=\s"?)\.[^\s")]*/g) ?? [])
      .map((path) => posix.join(folder, path))
  );
  const modules = [...above, ...used, ...manifests(job, /^go\.mod$/).map(posix.dirname)]
    .flatMap((folder) => {
      const path = /^\s*module\s+"?([^\s"]+)/m.exec(read(`${folder}/go.mod`))?.[1];
      return path ? { path, folder } : [];
    }).sort((a, b) => b.path.length - a.path.length);

  const testFiles = (folder: string) =>
    entriesOf(job.root, folder).filter(({ name }) => name.endsWith("_test.go"))
      .map(({ name }) => posix.join(folder, name));
  const declarations = remembered((folder) => {
    const files = new Map<string, string>();
    for (const path of testFiles(folder)) {
      const functions = /^func\s+(\([^)]*\)\s*)?((?:Test|Fuzz|Example|Benchmark)[^\s(]*)\s*\(/gm;
      for (const [, receiver, test] of read(path).matchAll(functions)) {
        const key = receiver ? `.${test}` : test!;
        if (!files.has(key)) files.set(key, path);
      }
    }
    return files;
  });
  // Go writes a subtest's spaces as underscores.
  const spellings = remembered((path) =>
    new Map(
      [...read(path).matchAll(/"([^"\n]*)"|`([^`\n]*)`/g)].map(([, quoted, raw]) => quoted ?? raw!)
        .map((text) => [text.replaceAll(" ", "_"), text]),
    )
  );

  return {
    /** A package's folder, or its import path if it is not the project's. */
    folderOf(name: string): string {
      if (filesFolder) return inProject(job, filesFolder) ?? name;
      const module = modules.find(({ path }) => `${name}/`.startsWith(`${path}/`));
      return module ? posix.join(module.folder, `.${name.slice(module.path.length)}`) : name;
    },
    /** The functions that a plain `go test` runs, in all of a folder's test files. */
    testsIn: (folder: string) =>
      testFiles(folder).flatMap((file) => testsOf(read(file)).map((name) => ({ name, file }))),
    /** A test's file and title. Suites such as testify's run their methods as subtests. */
    declaration(folder: string, test: string) {
      const [top, ...below] = test.split("/");
      const files = declarations(folder);
      const method = below[0] && (files.get(`.${below[0]}`) ?? files.get(`.Test${below[0]}`));
      const file = method || (files.get(top!) ?? "");
      const last = below.at(-1)?.replace(/(?<=.)#\d+$/, "");
      return { file, title: last === undefined ? top! : spellings(file).get(last) ?? last };
    },
    /** The first place in the project that a test's log or stack names. */
    place(folder: string, text: string): string | undefined {
      for (const [, name, line] of text.matchAll(/^\s+(\S.*?\.go):(\d+)/gm)) {
        const path = isAbsolute(name!) ? inProject(job, name!) : posix.join(folder, name!);
        if (path && read(path)) return `${path}:${line}`;
      }
    },
  };
}

/** An example runs only if it says what it prints. */
function testsOf(source: string): string[] {
  const code = source.replace(TEXT_OR_COMMENT, (text) => OUTPUT_COMMENT.test(text) ? "//" : "");
  return code.split(/^func\s+/m).slice(1).flatMap((text) => {
    const [, name, kind] = /^((Test|Fuzz|Example)(?!\p{Ll})[^\s(]*)\s*\(/u.exec(text) ?? [];
    const runs = kind === "Example" ? text.includes("//") : name !== "TestMain";
    return name && runs ? name : [];
  });
}
