"""The notebook-level names that a cell's code binds, changes and reads."""

import ast
import functools
import re
import symtable
import warnings
from collections.abc import Iterator
from dataclasses import dataclass

_MAGIC_LINE = re.compile(r"^([ \t]*)[%!].*$", re.M)


@dataclass(frozen=True)
class Names:
    bound: frozenset[str] = frozenset()
    imported: frozenset[str] = frozenset()
    # Objects that the cell may alter, as in `model.fit(...)` or `table["x"] = ...`.
    changed: frozenset[str] = frozenset()
    read: frozenset[str] = frozenset()


def parse(source: str) -> ast.Module:
    """The cell's syntax tree without its magics, or an empty one if it is not Python."""
    for code in (source, _MAGIC_LINE.sub(r"\1pass", source)):
        try:
            with warnings.catch_warnings(action="ignore"):
                return ast.parse(code)
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            continue
    return ast.Module([], [])


@functools.lru_cache(maxsize=1024)
def names(source: str) -> Names:
    tree = parse(source)
    try:
        top = symtable.symtable(ast.unparse(tree), "cell", "exec")
    except (SyntaxError, ValueError, RecursionError):
        return Names()
    imported = frozenset(each.get_name() for each in top.get_symbols() if each.is_imported())
    assigned = frozenset(each.get_name() for each in top.get_symbols() if each.is_assigned())
    return Names(assigned | imported, imported, frozenset(_changed(tree)), frozenset(_read(top)))


def defines_function(source: str, name: str) -> bool:
    """Found by pattern, so that a cell with a syntax error is still recognised."""
    return bool(re.search(rf"^(def +{name} *\(|{name} *= *lambda\b)", source, re.M))


def imports(source: str) -> list[str]:
    nodes = ast.walk(parse(source))
    return [ast.unparse(node) for node in nodes if isinstance(node, ast.Import | ast.ImportFrom)]


def definitions_only(source: str) -> str:
    """The cell's imports, functions, classes and constants, without anything that it runs."""

    def is_definition(node: ast.stmt) -> bool:
        if isinstance(node, ast.Assign):
            return not any(isinstance(part, ast.Call) for part in ast.walk(node))
        return isinstance(node, ast.Import | ast.ImportFrom | ast.FunctionDef | ast.ClassDef)

    return "\n".join(ast.unparse(node) for node in parse(source).body if is_definition(node))


def after_statement(source: str, line: int) -> str:
    """What follows the top-level statement that is at `line`."""
    ends = [node.end_lineno or 0 for node in parse(source).body if node.lineno <= line]
    return "\n".join(source.split("\n")[ends[-1] :]) if ends else ""


def _read(table: symtable.SymbolTable) -> Iterator[str]:
    for symbol in table.get_symbols():
        if symbol.is_global() and symbol.is_referenced():
            yield symbol.get_name()
    for child in table.get_children():
        yield from _read(child)


def _changed(tree: ast.Module) -> Iterator[str]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
            target = node.value.func
        elif isinstance(node, ast.Attribute | ast.Subscript) and isinstance(node.ctx, ast.Store):
            target = node
        else:
            continue
        owner: ast.expr = target
        while isinstance(owner, ast.Attribute | ast.Subscript):
            owner = owner.value
        if isinstance(owner, ast.Name) and owner is not target:
            yield owner.id
