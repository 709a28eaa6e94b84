import type { Plugin } from "esbuild";
import { join } from "node:path";
import ts from "typescript";

/**
 * Makes an import from a `mod.ts` load only the files that export those names.
 *
 * When esbuild splits code, whoever imports through `export { a } from` gets every file that the
 * barrel lists, even with `sideEffects: false`. It does see through `export *`. So it is shown each
 * statement of a barrel as a module of its own, and the barrel as an `export *` of those.
 */
export const freeBarrels: Plugin = {
  name: "free-barrels",
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /^\..*\bmod\.ts$/ }, ({ path, resolveDir, kind }) => {
      const file = join(resolveDir, path);
      // `import()` asks for all of a barrel, so it gets the file itself.
      if (kind !== "import-statement" || !statementsOf(file).every(ts.isExportDeclaration)) return;
      return { path: file, suffix: "?names", sideEffects: false };
    });
    onResolve({ filter: /^\?\d+$/ }, ({ path: suffix, pluginData: barrel }) => {
      return { path: barrel, suffix, sideEffects: false };
    });
    onLoad({ filter: /mod\.ts$/ }, ({ path, suffix }) => {
      if (!suffix) return;
      const statements = statementsOf(path);
      const contents = suffix === "?names"
        ? statements.map((_, at) => `export * from "?${at}";`).join("\n")
        : statements[Number(suffix.slice(1))]!.getText();
      return { contents, loader: "ts", pluginData: path };
    });
  },
};

function statementsOf(path: string): readonly ts.Statement[] {
  const text = Deno.readTextFileSync(path);
  return ts.createSourceFile(path, text, ts.ScriptTarget.Latest, true).statements;
}
