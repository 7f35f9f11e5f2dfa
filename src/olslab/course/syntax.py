"""A cell's code as Python, read the way that IPython reads it."""

import ast
import re
import warnings
from collections.abc import Iterator

# These run their text as ordinary code in the notebook's namespace.
_RUNNING_MAGICS = ("time", "timeit", "capture", "prun")
_FUNCTION = re.compile(r"^(?:def +(\w+) *\(|(\w+) *= *lambda\b)", re.M)
UNREADABLE = (SyntaxError, ValueError, RuntimeError, MemoryError)


def plain_python(source: str) -> ast.Module | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(source)
    except UNREADABLE:
        return None


def parse(source: str) -> ast.Module:
    """The cell's syntax tree, with magics as calls. It is empty if the cell cannot be run."""
    if tree := plain_python(source):
        return tree
    # Imported here because it is slow to load, and few cells need it.
    from IPython.core.inputtransformer2 import TransformerManager

    try:
        tree = plain_python(TransformerManager().transform_cell(source))
    except Exception:
        tree = None
    return tree or ast.Module([], [])


def top_level(source: str, depth: int = 3) -> Iterator[ast.stmt]:
    """The cell's statements, and those that a magic such as `%%time` runs for it."""
    for node in parse(source).body:
        name, line, body = magic_in(node)
        if name not in _RUNNING_MAGICS or not depth:
            yield node
        elif body:
            yield from top_level(body, depth - 1)
        else:
            yield from top_level(re.sub(r"^(-\w+ +(\d+ +)?)*", "", line), depth - 1)
            if isinstance(node, ast.Assign):
                yield node


def magic_in(node: ast.stmt) -> tuple[str, str, str]:
    """The name, the line and the body of the magic that a statement calls, or empty strings."""
    match getattr(node, "value", None):
        case ast.Call(ast.Attribute(attr="run_line_magic" | "run_cell_magic"), arguments):
            texts = [str(each.value) for each in arguments if isinstance(each, ast.Constant)]
            name, line, body, *_ = *texts, "", "", ""
            return name, line, body
    return "", "", ""


def functions_defined(source: str) -> set[str]:
    """Found by pattern, so that a cell with a syntax error is still recognised."""
    return {by_def or by_lambda for by_def, by_lambda in _FUNCTION.findall(source)}


def imports(source: str) -> list[str]:
    nodes = ast.walk(parse(source))
    return [ast.unparse(node) for node in nodes if isinstance(node, ast.Import | ast.ImportFrom)]
