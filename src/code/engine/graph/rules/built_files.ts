import {
  folderOf,
  isBelow,
  joinPath,
  nameOf,
  objectOf,
  type ProjectFiles,
  stringsIn,
} from "../project_files.ts";

const BUILD_FOLDER = /^(?:dist|lib|build|out|es|esm|cjs)\//;
const FLAVOUR = /^(?:esm?|cjs|mjs|umd|types|src|node|browser|commonjs)[\w-]*\//;
const SOURCE_FOLDERS = ["src", "lib", "source", ""];

/**
 * The paths, without endings, of the sources from which a file may be built: those that its
 * package's tsconfig files state, and those that are usual.
 */
export function sourcesOfBuilt(layout: ProjectFiles, path: string) {
  const home = folderOf(layout.above(path, "package.json") ?? "");
  const stem = path.replace(/(\.d|\.min)?\.[cm]?[jt]s$/, "");
  const configs = layout.filesIn(home).filter((file) => /^tsconfig.*\.json$/.test(nameOf(file)));
  const stated = configs.flatMap((config) => {
    const { compilerOptions, include } = layout.json(config);
    const { outDir, declarationDir, rootDir } = objectOf(compilerOptions);
    const roots = stringsIn([rootDir, include]).map((root) => root.replace(/\/?\*.*/s, ""));
    return stringsIn([outDir, declarationDir]).map((output) => joinPath(home, output))
      .filter((output) => output !== home && isBelow(output, stem))
      .flatMap((output) => roots.map((root) => joinPath(home, root, stem.slice(output.length))));
  });
  const inPackage = stem.slice(home ? home.length + 1 : 0);
  const inOutput = inPackage.replace(BUILD_FOLDER, "");
  const inners = inOutput === inPackage ? [] : [inOutput, inOutput.replace(FLAVOUR, "")];
  const usual = inners.flatMap((inner) =>
    SOURCE_FOLDERS.map((folder) => joinPath(home, folder, inner))
  );
  return { stated, usual };
}
