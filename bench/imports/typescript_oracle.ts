import { relative } from "node:path";
import ts from "typescript";

/** The imports between the files of a folder of TypeScript, according to the compiler. */
export function compilerImports(root: string): Set<string> {
  const options = {
    module: ts.ModuleKind.ESNext,
    moduleResolution: ts.ModuleResolutionKind.Bundler,
    target: ts.ScriptTarget.ESNext,
    types: [],
  };
  const files = ts.sys.readDirectory(root, [".ts", ".tsx"]);
  const program = ts.createProgram(files, options);
  const checker = program.getTypeChecker();
  const own = new Set(files);
  const local = (path: string) => relative(root, path).replaceAll("\\", "/");
  const imports = new Set<string>();

  /** The checker gives a string a module's symbol only where the string is a specifier. */
  function addImport(from: string, text: ts.StringLiteralLike): void {
    const target = checker.getSymbolAtLocation(text)?.declarations?.find(ts.isSourceFile)?.fileName;
    if (target && target !== from && own.has(target)) {
      imports.add(`${local(from)} -> ${local(target)}`);
    }
  }

  for (const file of files) {
    const source = program.getSourceFile(file)!;
    source.forEachChild(function visit(node: ts.Node) {
      if (ts.isStringLiteralLike(node)) addImport(file, node);
      node.forEachChild(visit);
    });
  }
  return imports;
}
