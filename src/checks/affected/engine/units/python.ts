import type { Node } from "web-tree-sitter";
import { hasCalls, type Units } from "./unit.ts";

/** Calls that only make a value. */
const MAKES_A_VALUE =
  /^(?:(?:re\.)?compile|re\.escape|(?:\w+\.)?(?:TypeVar|ParamSpec|NewType|cast|namedtuple|NamedTuple|getLogger|field|auto|Lock|RLock|local|ContextVar|OrderedDict|defaultdict|deque|Path|Decimal|timedelta|partial)|frozenset|set|dict|list|tuple|object|range|str|int|float|len|sorted|property|(?:[rbf]*["'][^]*["']|\w+)\.(?:join|format|split|strip|items|keys|values))$/;
/** Decorators that neither register what they are given nor read its documentation. */
const ONLY_WRAPS =
  /^@(?:\w+\.)*(?:property|setter|getter|deleter|staticmethod|classmethod|abstractmethod|overload|override|final|wraps|(?:async)?contextmanager|dataclass|total_ordering|cache|lru_cache|cached_property|mark\.\w+)(?:\(|$)/;
const PLAIN_BASE =
  /^(?:\w+\.)?(?:object|\w*(?:Error|Exception|Warning|Enum)|NamedTuple|TypedDict|Protocol|Generic|ABC|dict|list|tuple|str|int)(?:\[|$)/;
const HAS_BLOCKS = /^(?:if|try|with)_statement$/;

/** Where a statement stands: in which class, and under which conditions. */
interface Place {
  owner?: string;
  conditions: string;
}

/** Divides a block of Python. */
export function dividePython(units: Units, block: Node, place: Place = { conditions: "" }): void {
  for (const node of block.namedChildren) {
    const text = () => place.conditions + units.textOf(node);
    const { type } = node;
    if (type === "comment" || type === "pass_statement") continue;
    if (type.endsWith("_definition")) addDefinition(units, node, place);
    else if (type === "import_statement" || type === "import_from_statement") {
      addImport(units, node, place);
    } else if (isDocstring(node)) addDocstring(units, node);
    else if (HAS_BLOCKS.test(type)) addBranches(units, node, place);
    else {
      const assignment = node.firstNamedChild?.type === "assignment" && node.firstNamedChild;
      const target = assignment && assignment.childForFieldName("left")!;
      const isNamed = target && target.type === "identifier" &&
        assignment.childForFieldName("right")?.type !== "assignment";
      // It lists names for `import *`, and is not changed by what they stand for.
      if (isNamed && target.text === "__all__") {
        units.add(node, { kind: "value", names: ["__all__"], text: text(), uses: "" });
        continue;
      }
      if (isNamed) {
        units.add(node, { kind: "value", names: [target.text], owner: place.owner, text: text() });
      }
      if (!isNamed || hasCalls(node, MAKES_A_VALUE)) {
        units.add(node, { kind: "effect", text: text() });
      }
    }
  }
}

function addBranches(units: Units, node: Node, place: Place): void {
  const blocks = node.namedChildren.flatMap((child) =>
    child.type === "block" ? child : child.namedChildren.filter(({ type }) => type === "block")
  );
  const text = place.conditions + units.textOf(node, node.endIndex, blocks);
  if (!/^if (?:\w+\.)?TYPE_CHECKING:$/.test(text)) units.add(node, { kind: "effect", text });
  for (const [at, block] of blocks.entries()) {
    dividePython(units, block, { ...place, conditions: `${text} ${at}` });
  }
}

function addImport(units: Units, node: Node, { conditions }: Place): void {
  const from = node.childForFieldName("module_name")?.text;
  const imports = node.childrenForFieldName("name");
  if (imports.length === 0) units.add(node, { kind: "effect" });
  for (const each of imports) {
    const name = (each.childForFieldName("name") ?? each).text;
    const local = each.childForFieldName("alias")?.text ?? name.split(".")[0]!;
    const text = `${conditions} ${from} ${name}`;
    units.add(node, {
      kind: "value",
      names: [local],
      scope: "module",
      text,
      uses: from ? name : "",
    });
  }
}

function addDefinition(units: Units, node: Node, { owner, conditions }: Place): void {
  const definition = node.childForFieldName("definition") ?? node;
  const name = definition.childForFieldName("name")!.text;
  const body = definition.childForFieldName("body")!;
  const docstring = body.namedChildren.slice(0, 1).filter(isDocstring);
  const decorators = node.namedChildren.filter(({ type }) => type === "decorator")
    .map((decorator) => units.textOf(decorator));
  const bases = definition.childForFieldName("superclasses")?.namedChildren ?? [];
  const head = conditions + units.textOf(node, body.startIndex).trimEnd();
  // A framework may keep it, and read its signature and its documentation.
  const isRegistered = decorators.some((decorator) => !ONLY_WRAPS.test(decorator)) ||
    bases.some((base) => !PLAIN_BASE.test(base.text));
  if (isRegistered && !owner) {
    const text = head + (docstring[0]?.text ?? "");
    units.add(node, { kind: "effect", text, uses: decorators.join() });
  }
  if (definition.type === "class_definition") {
    units.add(node, {
      kind: "value",
      names: [name],
      owner: name,
      text: head,
      isDerived: bases.length > 0,
    });
    if (owner) units.add(node, { kind: "value", names: [name], owner, text: head, uses: name });
    return dividePython(units, body, { owner: name, conditions });
  }
  if (isRegistered && owner) {
    const text = decorators.join() + (docstring[0]?.text ?? "");
    units.add(node, { kind: "value", names: [name], owner, text, uses: decorators.join() });
  }
  for (const each of docstring) addDocstring(units, each);
  units.add(node, {
    kind: "function",
    names: [name],
    owner,
    head,
    text: conditions + units.textOf(node, node.endIndex, docstring),
    isCached: decorators.some((decorator) => /cache|memo/i.test(decorator)),
  });
}

function isDocstring(node: Node): boolean {
  return node.type === "expression_statement" && node.firstNamedChild!.type === "string";
}

function addDocstring(units: Units, node: Node): void {
  units.add(node, { kind: "value", names: ["__doc__", "getdoc"], uses: "" });
}
