import { dirname, join, relative, resolve } from "node:path";
import ts from "typescript";
import type { Project } from "../projects.ts";
import type { Mention, WholeProgram } from "./census.ts";

const OPTIONS: ts.CompilerOptions = {
  allowJs: true,
  checkJs: true,
  strict: true,
  allowImportingTsExtensions: true,
  esModuleInterop: true,
  jsx: ts.JsxEmit.Preserve,
  module: ts.ModuleKind.Preserve,
  moduleDetection: ts.ModuleDetectionKind.Force,
  moduleResolution: ts.ModuleResolutionKind.Bundler,
  target: ts.ScriptTarget.ESNext,
};

/** One program of all the files, in which a package of the project stands for its source. */
function programOf({ path: root, entries }: Project, files: string[]): ts.Program {
  const sources = new Map(
    Object.entries(entries).flatMap(([folder, entry]) => {
      const { name } = JSON.parse(Deno.readTextFileSync(join(root, folder, "package.json")));
      return [name, resolve(root, folder)].map((key) => [key, join(root, folder, entry)]);
    }),
  );
  const host = { ...ts.createCompilerHost(OPTIONS), getCurrentDirectory: () => root };
  host.resolveModuleNameLiterals = (literals, from) =>
    literals.map(({ text }) => {
      const source = sources.get(text.startsWith(".") ? resolve(dirname(from), text) : text);
      return ts.resolveModuleName(source ?? text, from, OPTIONS, host);
    });
  return ts.createProgram(files, OPTIONS, host);
}

/** What a declaration, or the left side of an assignment, gives its name. */
function valueOf(declaration: ts.Node): ts.Node | undefined {
  const { parent } = declaration;
  let value = ts.isPropertyAccessExpression(declaration)
    ? isAssignment(parent) && parent.left === declaration ? parent : undefined
    : (declaration as ts.VariableDeclaration).initializer;
  while (value) {
    if (isAssignment(value)) value = value.right;
    else if (ts.isParenthesizedExpression(value) || ts.isAsExpression(value)) {
      value = value.expression;
    } else break;
  }
  return value;
}

function isAssignment(node: ts.Node): node is ts.AssignmentExpression<ts.EqualsToken> {
  return ts.isBinaryExpression(node) && node.operatorToken.kind === ts.SyntaxKind.EqualsToken;
}

function declaresFunction(node: ts.Node): boolean {
  const value = ts.isParameter(node) || ts.isBindingElement(node) ? undefined : valueOf(node);
  return ts.isFunctionDeclaration(node) || ts.isMethodDeclaration(node) ||
    ts.isMethodSignature(node) || ts.isAccessor(node) || ts.isFunctionLike(value);
}

/** Whether a name only brings its function into a file, or hands it out. */
function isImportOrExport({ parent, text }: ts.MemberName): boolean {
  if (text === "exports" || text === "module") return true;
  if (ts.findAncestor(parent, (it) => ts.isImportDeclaration(it) || ts.isExportDeclaration(it))) {
    return true;
  }
  const holder = ts.isObjectLiteralElement(parent) ? parent.parent.parent : parent;
  if (ts.isExportAssignment(holder)) return true;
  if (isAssignment(holder)) return /^(module\.)?exports\b/.test(holder.left.getText());
  const variable = ts.findAncestor(parent, ts.isVariableDeclaration);
  return /^require\([^()]*\)(\.\w+)?$/.test(variable?.initializer?.getText() ?? "");
}

/** The functions of a project and their uses, according to the TypeScript compiler. */
export function checkScripts(project: Project, paths: string[]): WholeProgram {
  const compiled = paths.filter((path) => /\.[cm]?[jt]sx?$/.test(path));
  const program = programOf(project, compiled.map((path) => join(project.path, path)));
  const checker = program.getTypeChecker();
  const own = new Set(compiled);
  const pathOf = (node: ts.Node) => relative(project.path, node.getSourceFile().fileName);
  const functions: WholeProgram["functions"] = [];
  const mentions: Mention[] = [];

  /** `a = b = function () {}` is one function, so a function that is a value goes by the value. */
  function idOf(declaration: ts.Node): string {
    const value = valueOf(declaration);
    const node = ts.isFunctionLike(value) ? value : declaration;
    return `${own.has(pathOf(node)) ? "" : "library:"}${pathOf(node)}:${node.pos}:${node.kind}`;
  }

  function symbolAt(name: ts.Node): ts.Symbol | undefined {
    const { parent } = name;
    if (ts.isShorthandPropertyAssignment(parent)) {
      return checker.getShorthandAssignmentValueSymbol(parent);
    }
    // In JavaScript, the checker takes the `a` of `a.b = …` for the member that is declared.
    if (ts.isPropertyAccessExpression(parent) && parent.expression === name && valueOf(parent)) {
      return checker.resolveName(name.getText(), name, ts.SymbolFlags.Value, false);
    }
    return isTakenApart(name)
      ? checker.getTypeAtLocation(parent.parent).getNonNullableType().getProperty(name.getText())
      : checker.getSymbolAtLocation(name);
  }

  function isTakenApart(name: ts.Node): boolean {
    const { parent } = name;
    return ts.isBindingElement(parent) && ts.isObjectBindingPattern(parent.parent) &&
      (parent.propertyName ?? parent.name) === name;
  }

  function declarationsOf(symbol?: ts.Symbol): ts.Declaration[] {
    const isAlias = symbol && symbol.flags & ts.SymbolFlags.Alias;
    const declarations = (isAlias ? checker.getAliasedSymbol(symbol) : symbol)?.declarations ?? [];
    // An alias stops at `module.exports = require(…)`, but its type goes on to the function.
    return declarations.flatMap((it) => {
      const exported = isAlias && isAssignment(it) &&
        checker.getTypeAtLocation(it.right).getSymbol();
      return [it, ...exported && exported.declarations?.filter(ts.isFunctionLike) || []];
    });
  }

  /** The name whose value a declaration only hands on, as `{ a }` and `const b = x.a` do. */
  function handedOn(declaration: ts.Declaration): ts.Node | undefined {
    if (ts.isShorthandPropertyAssignment(declaration)) return declaration.name;
    if (ts.isBindingElement(declaration)) {
      const name = declaration.propertyName ?? declaration.name;
      return isTakenApart(name) ? name : undefined;
    }
    const value = ts.isParameter(declaration) ? undefined : valueOf(declaration);
    if (value && ts.isPropertyAccessExpression(value)) return value.name;
    return value && ts.isIdentifier(value) ? value : undefined;
  }

  function mention(name: ts.MemberName, place: Omit<Mention, "targets">): void {
    const declarations = new Set(declarationsOf(symbolAt(name)));
    const isIndirect = isImportOrExport(name);
    if (declarations.size === 0) mentions.push({ ...place, targets: [], isIndirect });
    const held: ts.Declaration[] = [];
    for (const declaration of declarations) {
      const source = handedOn(declaration);
      for (const next of source ? declarationsOf(symbolAt(source)) : []) {
        if (source!.getText() === name.text) declarations.add(next);
        else held.push(next);
      }
      if (declaration.getSourceFile().isDeclarationFile && own.has(pathOf(declaration))) {
        mentions.push({ ...place, targets: [], isIndirect: true });
      }
    }
    if (held.length > 0) mentions.push({ ...place, targets: held.map(idOf), isIndirect: true });
    if (declarations.size === 0) return;
    mentions.push({
      ...place,
      ...receiverOf(name),
      targets: [...declarations].map(idOf),
      isIndirect,
    });
  }

  function receiverOf({ parent }: ts.Node): Pick<Mention, "receiver" | "reaches"> {
    if (!ts.isPropertyAccessExpression(parent)) return {};
    if (parent.expression.kind === ts.SyntaxKind.SuperKeyword) return { reaches: [] };
    const type = checker.getApparentType(checker.getTypeAtLocation(parent.expression));
    const owner = type.getSymbol()?.declarations?.find(ts.isClassLike);
    return { receiver: owner && idOf(owner) };
  }

  function overriddenBy(member: ts.Node, name: string): ts.Declaration[] {
    const owner = member.parent;
    const bases = ts.isObjectLiteralExpression(owner)
      ? [checker.getContextualType(owner)?.getNonNullableType()]
      : basesOf(owner);
    return bases.flatMap((base) => base?.getProperty(name)?.declarations ?? [])
      .filter((declaration) => declaration !== member);
  }

  function basesOf(owner: ts.Node, seen = new Set<ts.Type>()): ts.Type[] {
    const isType = ts.isClassLike(owner) || ts.isInterfaceDeclaration(owner);
    for (const written of isType && owner.heritageClauses?.flatMap((it) => it.types) || []) {
      const base = checker.getTypeAtLocation(written);
      if (seen.has(base)) continue;
      seen.add(base);
      for (const declaration of base.getSymbol()?.declarations ?? []) basesOf(declaration, seen);
    }
    return [...seen];
  }

  function visitName(name: ts.MemberName, path: string, file: ts.SourceFile): void {
    const line = file.getLineAndCharacterOfPosition(name.getStart()).line + 1;
    const place = { path, line, name: name.text };
    const { parent } = name;
    const isItsName = (parent as ts.NamedDeclaration).name === name;
    if (isItsName && declaresFunction(parent)) {
      // Overload signatures, and a getter with its setter, go by the first of them.
      const first = ts.isFunctionLike(parent) &&
        checker.getSymbolAtLocation(name)?.declarations?.find(ts.isFunctionLike);
      const isLater = first ? first !== parent : functions.at(-1)?.id === idOf(parent);
      const isLocal = isLater || file.isDeclarationFile || name.text === "exports" ||
        !!ts.findAncestor(parent.parent, (it) => ts.isFunctionLike(it) || ts.isTypeLiteralNode(it));
      const overrides = overriddenBy(parent, name.text).map(idOf);
      const bases = basesOf(parent.parent).flatMap((it) => it.getSymbol()?.declarations ?? []);
      const lineage = [parent.parent, ...bases].map(idOf);
      functions.push({ ...place, id: idOf(parent), overrides, lineage, isLocal });
    } else if (
      !isItsName || ts.isPropertyAccessExpression(parent) || isTakenApart(name) ||
      ts.isShorthandPropertyAssignment(parent) || isImportOrExport(name)
    ) mention(name, place);
  }

  for (const path of compiled) {
    const file = program.getSourceFile(join(project.path, path))!;
    file.forEachChild(function visit(node: ts.Node) {
      if (ts.isMemberName(node)) visitName(node, path, file);
      node.forEachChild(visit);
    });
  }
  return { compiled, functions, mentions };
}
