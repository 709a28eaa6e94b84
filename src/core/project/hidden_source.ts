import { join, posix } from "node:path";
import { ifReadable, readProjectText } from "../../lib/files.ts";
import { git, tryGit } from "../../lib/git.ts";
import { nulSeparated } from "../../lib/text/nul_separated.ts";
import { listed } from "../../lib/text/phrases.ts";
import { isCode } from "./inputs/names.ts";

/** A source file that git would leave out, and the rule that makes it. */
export interface HiddenSource {
  path: string;
  /** As in `.gitignore:3:lib/`. */
  rule: string;
}

const OTHER_SOURCE =
  /\.(?:astro|fs|erl|lua|p[lm]|mm?|zig|hs|ml|clj|jl|[rR]|ps1|s?css|less|sql|proto|graphql|prisma|tf)$/;
const isSourceName = (name: string) => isCode(name) || OTHER_SOURCE.test(name);
/** Reports and caches have these endings too, so they count only among code. */
const COMPANION = /\.(?:json|ya?ml|toml|xml|html|mdx?|txt|csv|svg|erb|hbs|j2|tmpl)$/;
/** Folders of dependencies, output and tools, wherever they are. */
const NEVER_SOURCE =
  /^(?:\..*|_.*(?:build|site|generated|pycache)_*|node_modules|bower_components|vendor|deps|Pods|venv|site-packages|dist(?:-.*)?|gen|generated|htmlcov|lcov-report|storybook-static|(?:playwright|test)-(?:report|results)|cmake-build-.*|CMakeFiles|DerivedData|.*\.egg-info|scratch|te?mp)$/;
/** The same, but only beside a manifest: `src/build` is a module. */
const OUTPUT =
  /^(?:build|out|output|target|obj|coverage|public|static|site|cache|var|storage|logs?|reports?)$/;
const MANIFEST =
  /^(?:package\.json|deno\.jsonc?|pyproject\.toml|setup\.py|Cargo\.toml|go\.mod|pom\.xml|build\.gradle(?:\.kts)?|CMakeLists\.txt|Makefile|Gemfile|composer\.json|mix\.exs|pubspec\.yaml|.*\.[cf]sproj)$/;
const OUTPUT_MARK = /^(?:\.git|pyvenv\.cfg|CACHEDIR\.TAG|CMakeCache\.txt|conda-meta)$/;
const NOT_SHARED_NAME =
  /\.(?:d|min|bundle|gen|generated|g|pb|local)\.\w+$|_pb2\w*\.pyi?$|^_version\.py$|^local_settings\.py$|^\./;
const GENERATED_TEXT =
  /@generated|(?:auto-?|code |was |is |file )generated|generated (?:by|from|file|code)|do not (?:edit|modify)/i;
const MAX_SOURCE_BYTES = 1 << 20;
/** A folder with more is data or output. */
const MAX_ENTRIES = 5_000;

/** The source files below a folder of a repository that were written since a time, and that git ignores. */
export async function hiddenSource(root: string, since: number): Promise<HiddenSource[]> {
  const flags = ["-z", "--others", "--ignored", "--exclude-standard", "--directory"];
  const ignored = nulSeparated(await git(root, ["ls-files", ...flags]));
  const names = new Map<string, string[]>();
  const namesIn = (folder: string) => {
    if (!names.has(folder)) {
      const entries = ifReadable(() => [...Deno.readDirSync(join(root, folder))]) ?? [];
      names.set(folder, entries.map(({ name, isDirectory }) => isDirectory ? `${name}/` : name));
    }
    return names.get(folder)!;
  };
  const isPackage = (folder: string) =>
    folder === "." || namesIn(folder).some((name) => MANIFEST.test(name));
  const isOutput = (folder: string): boolean => {
    if (folder === ".") return false;
    const [parent, name] = [posix.dirname(folder), posix.basename(folder)];
    return NEVER_SOURCE.test(name) || isOutput(parent) || OUTPUT.test(name) && isPackage(parent) ||
      namesIn(folder).some((name) => OUTPUT_MARK.test(name.replace("/", "")));
  };
  const filesAt = (entry: string) => {
    const [files, queue] = [[] as string[], [entry]];
    for (const path of queue) {
      if (queue.length > MAX_ENTRIES) return [];
      if (!path.endsWith("/")) files.push(path);
      else if (!isOutput(path.slice(0, -1))) {
        for (const name of namesIn(path.slice(0, -1))) queue.push(path + name);
      }
    }
    return files;
  };
  const isAmongCode = (folder: string): boolean =>
    !isPackage(folder) &&
    (namesIn(folder).some(isSourceName) || isAmongCode(posix.dirname(folder)));
  const written = [...new Set(ignored.flatMap(filesAt))].filter((path) => {
    const [folder, name] = [posix.dirname(path), posix.basename(path)];
    const isSource = isSourceName(name) || COMPANION.test(name) && isAmongCode(folder);
    if (!isSource || NOT_SHARED_NAME.test(name) || isOutput(folder)) return false;
    const info = ifReadable(() => Deno.lstatSync(join(root, path)));
    // A file that was moved here keeps its time of writing.
    return info?.isFile && info.size <= MAX_SOURCE_BYTES &&
      Math.max(+info.mtime!, +info.ctime!) >= since;
  });
  if (written.length === 0) return [];

  const seen = nulSeparated(
    await git(root, ["ls-files", "-z", "--cached", "--others", "--exclude-standard"]),
  );
  const byStem = Map.groupBy(
    seen.filter(isSourceName),
    (path) => posix.parse(path).name,
  );
  const handWritten = written.filter((path) => {
    const text = ifReadable(() => readProjectText(root, path)) ?? "";
    return !GENERATED_TEXT.test(text.slice(0, 500)) && !/^\/[/*]# sourceMappingURL=/m.test(text) &&
      !byStem.get(posix.parse(path).name)?.some((source) => isCompiledFrom(path, source));
  });
  return rulesOf(root, handWritten);
}

/** Hidden source in a sentence. */
export function describeHidden(hidden: HiddenSource[]): string {
  return listed(hidden.map(({ path, rule }) => `"${path}" (${rule})`), 8);
}

/** Whether a file lies beside its source, or at the same place in another tree, as `lib/a.js` to `src/a.ts`. */
function isCompiledFrom(path: string, source: string): boolean {
  if (!/\.(?:[cm]?js|css)$/.test(path) || path.endsWith("css") !== /[cs]ss$|less$/.test(source)) {
    return false;
  }
  const [folder, home] = [posix.dirname(path), posix.dirname(source)];
  if (folder === home) return true;
  const [, above, below] = /^(.*?)\bsrc((?:\/.*)?)$/.exec(home) ?? [];
  return above !== undefined && folder.startsWith(above) && folder.endsWith(below!) &&
    !`${folder}/`.startsWith(`${above}src/`);
}

/** A rule that names one file by its whole path was meant for it. */
async function rulesOf(root: string, paths: string[]): Promise<HiddenSource[]> {
  const input = paths.map((path) => `./${path}\0`).join("");
  const { stdout } = await tryGit(root, ["check-ignore", "-z", "--verbose", "--stdin"], { input });
  return [...stdout.matchAll(/(.*?)\0(.*?)\0(.*?)\0\.\/(.*?)\0/gs)].flatMap(
    ([, file, line, pattern, path]) => {
      const named = posix.join(file!.endsWith(".gitignore") ? posix.dirname(file!) : ".", pattern!);
      return `/${named}`.endsWith(`/${path}`)
        ? []
        : { path: path!, rule: `${file}:${line}:${pattern}` };
    },
  );
}
