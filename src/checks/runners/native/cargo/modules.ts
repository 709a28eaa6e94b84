import { posix } from "node:path";
import { readProjectText } from "../../../../lib/files.ts";
import { remembered } from "../layout.ts";

/** Comments and literals, which are passed over, and what gives a file its structure. */
const TOKENS = new RegExp(
  [
    /#\[\s*path\s*=\s*"(?<path>[^"]+)"/,
    /\binclude!\s*\(\s*"(?<included>[^"]+\.rs)"/,
    /\/\/.*|\/\*[^]*?\*\/|\bb?r(?<hashes>#*)"[^]*?"\k<hashes>|"(?:[^"\\]|\\[^])*"|'(?:[^'\\]|\\.)'/,
    /\bmod\s+(?:r#)?(?<module>\w+)\s*(?<opens>[;{])/,
    /[{}]/,
  ].map(({ source }) => source).join("|"),
  "g",
);

/** Finds the files of Rust crates, and the tests in them. */
export type RustSources = ReturnType<typeof rustSources>;

/** The Rust sources of a project. */
export function rustSources(root: string) {
  const read = remembered((path) => readProjectText(root, path));

  /** A crate's files by module path, such as "a::b". Conditions can give a module several. */
  const modulesOf = remembered((source) => {
    const modules = new Map<string, string[]>();
    const visit = (file: string, path: string[], folder: string, trail: string[]) => {
      const text = read(file);
      if (text === undefined || trail.includes(file)) return;
      const add = (names: string[]) =>
        modules.set(names.join("::"), [...modules.get(names.join("::")) ?? [], file]);
      add(path);
      const blocks: (string | undefined)[] = [];
      let given: string | undefined;
      for (const { 0: token, groups = {} } of text.matchAll(TOKENS)) {
        if (token === "{") blocks.push(undefined);
        else if (token === "}") blocks.pop();
        given = groups.path ?? given;
        if (!groups.module && !groups.included) continue;
        const inline = blocks.filter((name) => name !== undefined);
        const here = inline.length > 0 ? posix.join(folder, ...inline) : posix.dirname(file);
        const inner = [...path, ...inline, ...groups.module ? [groups.module] : []];
        const enter = (child: string, below = posix.dirname(child)) =>
          visit(child, inner, below, [...trail, file]);
        if (groups.included) enter(posix.join(posix.dirname(file), groups.included));
        else if (groups.opens === "{") {
          blocks.push(groups.module);
          add(inner);
        } else if (given) enter(posix.join(here, given));
        else {
          const below = posix.join(folder, ...inline, groups.module!);
          enter(`${below}.rs`, below);
          enter(`${below}/mod.rs`);
        }
        given = undefined;
      }
    };
    visit(source, [], posix.dirname(source), []);
    return modules;
  });
  const wordsIn = remembered((file) => new Set(read(file)!.match(/(?:fn\s+)?[\p{L}\w]+/gu)));

  return {
    read,
    /** The files of the crate with this root. */
    filesOf: (source: string): string[] => [...modulesOf(source).values()].flat(),
    /** A test's file and title. A macro may have made it, and the modules around it. */
    declaration(source: string, test: string) {
      const parts = test.split("::").map((part) => part.replace(/^r#/, ""));
      const modules = modulesOf(source);
      let depth = parts.length - 1;
      while (depth > 0 && !modules.has(parts.slice(0, depth).join("::"))) depth--;
      const files = modules.get(parts.slice(0, depth).join("::")) ?? [];
      const titles = parts.slice(depth).reverse();
      for (const prefix of ["fn ", ""]) {
        for (const title of titles) {
          const file = files.find((file) => wordsIn(file).has(prefix + title));
          if (file) return { file, title };
        }
      }
      return { file: files[0] ?? "", title: titles[0]! };
    },
  };
}
