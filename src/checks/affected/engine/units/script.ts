import type { Node } from "web-tree-sitter";
import { hasCalls, type UnitDraft, type Units } from "./unit.ts";

/** Calls that only make a value. */
const MAKES_A_VALUE =
  /^(?:require|Symbol(?:\.for)?|RegExp|(?:Weak)?(?:Map|Set)|Text(?:En|De)coder|Uint8Array|Object\.(?:freeze|create|keys|values|entries|fromEntries)|String(?:\.raw)?|Number|[^]*\.(?:join|split|charCodeAt|toLowerCase|toUpperCase))$/;
const FUNCTION = /^(?:arrow_function|(?:generator_)?function(?:_expression|_declaration)?)$/;
const CLASS = /^(?:abstract_)?class(?:_declaration)?$/;
const ONLY_TYPES =
  /^(?:(?:interface|type_alias|ambient)_declaration|(?:function|(?:abstract_)?method|index)_signature)$/;
const WRAPS = /^(?:parenthesized|as|satisfies|non_null)_expression$/;
const EXPORTS = /^(?:module\.)?exports$/;

type Naming = Pick<UnitDraft, "owner" | "scope"> & { names: string[] };

/** Divides a file of JavaScript or TypeScript. */
export function divideScript(units: Units, program: Node): void {
  // In a plain script, other files see all that it declares.
  const isModule = /\b(?:import|export|exports|require)\b/.test(units.source);
  for (const node of program.namedChildren) {
    addStatement(units, node, isModule ? "file" : "project");
  }
}

function addStatement(units: Units, node: Node, scope: Naming["scope"]): void {
  const { type } = node;
  const names = [node.childForFieldName("name")?.text ?? ""];
  if (type === "comment" || type === "empty_statement") return;
  if (ONLY_TYPES.test(type)) units.add(node, { kind: "type", names, scope });
  else if (type === "import_statement") addImport(units, node);
  else if (type === "export_statement") addExport(units, node);
  else if (FUNCTION.test(type) || CLASS.test(type) || type === "enum_declaration") {
    addNamed(units, node, node, { names, scope });
  } else if (type === "lexical_declaration" || type === "variable_declaration") {
    for (const declarator of node.namedChildren) addDeclarator(units, declarator, scope);
  } else if (
    node.firstNamedChild?.type === "assignment_expression" && type === "expression_statement"
  ) {
    addAssignment(units, node.firstNamedChild);
  } else units.add(node, { kind: "effect" });
}

function addImport(units: Units, node: Node): void {
  const source = node.childForFieldName("source")?.text;
  const clause = node.namedChildren.find(({ type }) => type === "import_clause");
  if (!clause) return units.add(node, { kind: "effect" });
  for (const part of clause.namedChildren) {
    for (const each of part.type === "named_imports" ? part.namedChildren : [part]) {
      addSpecifier(units, node, each, source, "file");
    }
  }
}

function addSpecifier(
  units: Units,
  statement: Node,
  node: Node,
  source = "",
  scope: Naming["scope"],
) {
  if (node.type === "comment") return;
  const name = node.childForFieldName("name")?.text ?? "";
  const local = node.childForFieldName("alias")?.text ?? (name || node.text.split(" ").at(-1)!);
  const isType = /^\w+ type\b/.test(statement.text) || /^type \w/.test(node.text);
  const text = `${source} ${node.text}`;
  // A default export goes by other names where it is imported.
  const kind = isType ? "type" : local === "default" ? "effect" : "value";
  units.add(node, { kind, names: [local], scope, text, uses: name });
}

function addExport(units: Units, node: Node): void {
  const declaration = node.childForFieldName("declaration");
  const clause = node.namedChildren.find(({ type }) => type === "export_clause");
  const source = node.childForFieldName("source")?.text;
  if (clause) {
    for (const each of clause.namedChildren) addSpecifier(units, node, each, source, "project");
  } else if (!declaration || node.childForFieldName("decorator")) {
    units.add(node, { kind: /^export type\b/.test(node.text) ? "type" : "effect" });
  } else {
    addStatement(units, declaration, "project");
    const name = declaration.childForFieldName("name")?.text;
    if (/^export default\b/.test(node.text)) {
      units.add(node, { kind: "effect", text: `default ${name}` });
    }
  }
}

function addDeclarator(units: Units, node: Node, scope: Naming["scope"]): void {
  const [pattern, value] = [node.childForFieldName("name"), node.childForFieldName("value")];
  if (!pattern) return;
  if (pattern.type === "identifier") {
    return addNamed(units, node, value, { names: [pattern.text], scope });
  }
  if (pattern.type !== "object_pattern" || !value || hasCalls(value, MAKES_A_VALUE)) {
    return units.add(node, { kind: "effect" });
  }
  for (const each of pattern.namedChildren) {
    const names = each.text.match(/[\w$]+/g) ?? [];
    units.add(node, { kind: "value", names, scope, text: `${units.textOf(each)} ${value.text}` });
  }
}

/** `res.send = function () {}`, `exports.a = exports.b = 1` or `module.exports = { a, b }`. */
function addAssignment(units: Units, node: Node): void {
  const targets: Node[] = [];
  let value = node;
  for (; value.type === "assignment_expression"; value = value.childForFieldName("right")!) {
    targets.push(value.childForFieldName("left")!);
  }
  if (targets.every(({ text }) => EXPORTS.test(text))) {
    if (value.type === "object") return addMembers(units, value.namedChildren);
    const name = value.childForFieldName("name")?.text;
    if (!name || !(FUNCTION.test(value.type) || CLASS.test(value.type))) {
      return units.add(node, { kind: "effect" });
    }
    units.add(node, { kind: "effect", text: `exports ${name}` });
    return addNamed(units, node, value, { names: [name] });
  }
  const objects = targets.map((target) => target.childForFieldName("object")?.text ?? "");
  const names = targets.flatMap((target) => target.childForFieldName("property")?.text ?? []);
  const isExport = objects.every((object) => EXPORTS.test(object));
  const owner = objects[0]!.replace(/\.prototype$/, "");
  // What is set on another's object, such as `process` or `Array.prototype`, may change anything.
  const isOwn = units.all.some((unit) => unit.names.includes(owner));
  if (names.length < targets.length || !(isExport || (isOwn && FUNCTION.test(value.type)))) {
    return units.add(node, { kind: "effect" });
  }
  addNamed(units, node, value, { names, owner: isExport ? undefined : owner });
}

/** Adds a node that gives a value a name. */
function addNamed(units: Units, node: Node, value: Node | null, naming: Naming): void {
  while (value && WRAPS.test(value.type)) value = value.firstNamedChild;
  const body = value?.childForFieldName("body");
  if (value && body && (FUNCTION.test(value.type) || value.type === "method_definition")) {
    const own = value.childForFieldName("name")?.text ?? naming.names.at(-1);
    const runsAs = own === "constructor" ? naming.owner : own;
    const head = units.textOf(node, body.startIndex);
    return units.add(node, { kind: "function", ...naming, head, runsAs });
  }
  if (value && body && CLASS.test(value.type)) {
    const [owner] = naming.names;
    const text = units.textOf(node, body.startIndex);
    units.add(node, { kind: "value", ...naming, owner, text, isDerived: /\bextends\b/.test(text) });
    const isDecorated = value.descendantsOfType("decorator").length > 0;
    // A framework keeps what is decorated, and reads all of it but the bodies of its methods.
    const bodies = body.namedChildren.flatMap((member) => member.childForFieldName("body") ?? []);
    if (isDecorated) {
      units.add(node, { kind: "effect", text: units.textOf(node, node.endIndex, bodies) });
    }
    return addMembers(units, body.namedChildren, owner);
  }
  units.add(node, { kind: "value", ...naming });
  // A field's value is made with each instance, which is not as the file loads.
  const isField = node.type.endsWith("field_definition") && !/\bstatic\b/.test(node.text);
  if (value && !isField && hasCalls(value, MAKES_A_VALUE)) units.add(node, { kind: "effect" });
}

function addMembers(units: Units, members: Node[], owner?: string): void {
  for (const node of members.filter(({ type }) => type !== "comment" && type !== "decorator")) {
    const isShorthand = node.type === "shorthand_property_identifier";
    const name = (isShorthand ? node : node.childForFieldName("name") ??
      node.childForFieldName("property") ?? node.childForFieldName("key"))?.text;
    const isPrivate = name?.startsWith("#");
    const names = [name?.replace("#", "") ?? ""];
    const naming: Naming = { names, owner, scope: isPrivate ? "file" : "project" };
    if (ONLY_TYPES.test(node.type)) units.add(node, { kind: "type", ...naming });
    else if (!name || (!owner && !/^[\w$]+$/.test(name))) units.add(node, { kind: "effect" });
    else if (node.type === "method_definition") addNamed(units, node, node, naming);
    else addNamed(units, node, node.childForFieldName("value"), naming);
  }
}
