"""Prints, as JSON, the classes, functions and names in the given files, for Pyright to bind."""

import ast
import json
import re
import sys
from pathlib import Path

found = {"classes": [], "functions": [], "names": []}


def spot(line, end, name):
    """Where a name is, given the byte at which it ends. Language servers count in UTF-16."""
    before = lines[line - 1][:end].decode(errors="replace")
    column = len(before.encode("utf-16-le")) // 2 - len(name)
    return {"path": path, "line": line, "column": max(column, 0), "name": name}


def name_of(node):
    if isinstance(node, ast.Subscript):
        return name_of(node.value)
    if isinstance(node, (ast.Name, ast.Attribute)):
        name = node.id if isinstance(node, ast.Name) else node.attr
        return spot(node.end_lineno, node.end_col_offset, name)
    return None


def defined(node):
    """Where the name of a class or function is, and the id that goes with that."""
    end = re.search(rb"(class|def)\s+" + node.name.encode(), lines[node.lineno - 1]).end()
    place = spot(node.lineno, end, node.name)
    return place, "{path}:{line}:{column}".format(**place)


def visit(node, owner, within=None, is_local=False):
    if isinstance(node, ast.ClassDef):
        owner = within = defined(node)[1]
        found["classes"].append({"id": owner, "bases": list(filter(None, map(name_of, node.bases)))})
    elif isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef)):
        place, own_id = defined(node)
        found["functions"].append({**place, "owner": owner, "isLocal": is_local})
        owner, is_local = own_id, True
        # The name in `@name.setter` is part of the definition.
        node.decorator_list = [
            it for it in node.decorator_list if not ast.unparse(it).startswith(f"{node.name}.")
        ]
    elif isinstance(node, ast.alias):
        place = spot(node.lineno, node.col_offset + len(node.name), node.name)
        found["names"].append({**place, "isIndirect": True, "alias": node.asname})
    elif isinstance(node, ast.Attribute):
        narrowed = {"self": {"receiver": within}, "super()": {"reaches": []}}
        found["names"].append({**name_of(node), **narrowed.get(ast.unparse(node.value), {})})
    elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load):
        found["names"].append(name_of(node))
    for child in ast.iter_child_nodes(node):
        visit(child, owner, within, is_local)


for path in sys.argv[1:]:
    source = Path(path).read_bytes()
    lines = source.splitlines()
    visit(ast.parse(source), path)
print(json.dumps(found))
