"""The notebook-level names that a cell's code binds, changes and reads."""

import ast
import dis
import functools
import re
import warnings
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from types import CodeType

from olslab.course.syntax import UNREADABLE, magic_in, top_level

# Ways to reach a notebook's names without naming them, and IPython's record of earlier cells.
_INDIRECT = re.compile(
    r"eval|exec|globals|locals|vars|dir|__main__|__import__|import_module|modules|user_ns"
    r"|_getframe|f_globals|__globals__|In|Out|_{1,3}|_i{0,3}\d*|_oh|_ih"
)
_INDIRECT_MAGICS = ("run", "store", "load", "who_ls", "reset_selective", "rerun", "macro")


@dataclass(frozen=True)
class Names:
    bound: frozenset[str] = frozenset()
    # Objects that the code may alter, as in `model.fit(...)` or `table["x"] = ...`.
    changed: frozenset[str] = frozenset()
    read: frozenset[str] = frozenset()


@dataclass(frozen=True)
class Statement(Names):
    """One top-level statement."""

    # The full name of what each import binds.
    imported: Mapping[str, str] = field(default_factory=dict)
    # Whether it only imports, or gives a name to a function, a class or a constant.
    is_definition: bool = False
    # Whether it may read or bind names that cannot be told from its text.
    is_indirect: bool = False
    # The dotted name that it calls for the call's own sake, as in `np.random.seed(0)`.
    calls: str = ""
    # Of an undecorated `def`. It is compiled so that it can be read, and is never run.
    function: CodeType | None = None


@functools.lru_cache(maxsize=1024)
def names(source: str) -> Names:
    parts = statements(source)
    return Names(
        frozenset().union(*(part.bound for part in parts)),
        frozenset().union(*(part.changed for part in parts)),
        frozenset().union(*(part.read for part in parts)),
    )


@functools.lru_cache(maxsize=1024)
def statements(source: str) -> tuple[Statement, ...]:
    return tuple(map(_statement, top_level(source)))


def reach(name: str, among: Collection[Statement]) -> set[str]:
    """`name`, and every name that is read by a statement which binds one of these."""
    reached, waiting = {name}, list(among)
    while binders := [each for each in waiting if each.bound & reached]:
        waiting = [each for each in waiting if not each.bound & reached]
        reached.update(*(each.read for each in binders))
    return reached


def _statement(node: ast.stmt) -> Statement:
    try:
        with warnings.catch_warnings(action="ignore"):
            module = ast.Module([node], [])
            code = compile(module, "cell", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, True)
    except UNREADABLE:
        return Statement(is_indirect=True)
    bound, bound_inside, read = set(), set(), set()
    indirect = {magic_in(node)[0]} & set(_INDIRECT_MAGICS)
    for part in _code_objects(code):
        for step in dis.get_instructions(part):
            if step.opname in ("LOAD_NAME", "LOAD_GLOBAL"):
                read.add(step.argval)
            elif step.opname in ("STORE_GLOBAL", "DELETE_GLOBAL") and part is not code:
                bound_inside.add(step.argval)
            elif part is code and re.fullmatch("(STORE|DELETE)_(NAME|GLOBAL)", step.opname):
                bound.add(step.argval)
        indirect |= set(filter(_INDIRECT.fullmatch, part.co_names))
        # `table.query("x > @limit")` and a formula's `y ~ f(x)` read names too.
        for text in (each for each in part.co_consts if isinstance(each, str)):
            read.update(re.findall(r"\w+" if "~" in text else r"(?<=@)\w+", text))
    bound.discard("__doc__")

    is_plain_def = isinstance(node, ast.FunctionDef) and not node.decorator_list
    return Statement(
        frozenset(bound | bound_inside),
        frozenset(read & set(_changed(node))),
        frozenset(read),
        imported=dict(_imported(node)),
        is_definition=_is_definition(node) and not bound_inside,
        # Binding `_`, as in `for _ in ...`, is no use of IPython's record.
        is_indirect=bool(indirect - (bound - read)),
        calls=_dotted(node.value.func) if _is_bare_call(node) else "",  # type: ignore[attr-defined]
        function=_inner(code)[-1] if is_plain_def and _inner(code) else None,
    )


def _inner(code: CodeType) -> list[CodeType]:
    return [constant for constant in code.co_consts if isinstance(constant, CodeType)]


def _code_objects(code: CodeType) -> Iterator[CodeType]:
    waiting = [code]
    while waiting:
        yield (latest := waiting.pop())
        waiting += _inner(latest)


def _is_definition(node: ast.stmt) -> bool:
    match node:
        case ast.FunctionDef() | ast.ClassDef() | ast.Import() | ast.ImportFrom():
            return True
        case ast.Assign([ast.Name()], ast.Constant() | ast.Lambda()):
            return True
    return False


def _imported(node: ast.stmt) -> Iterator[tuple[str, str]]:
    if isinstance(node, ast.Import):
        for each in node.names:
            top = each.name.partition(".")[0]
            yield (each.asname, each.name) if each.asname else (top, top)
    elif isinstance(node, ast.ImportFrom):
        yield from ((each.asname or each.name, f"{node.module}.{each.name}") for each in node.names)


def _is_bare_call(node: ast.AST) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Call)


def _changed(statement: ast.stmt) -> Iterator[str]:
    for node in ast.walk(statement):
        match node:
            case ast.Expr(ast.Call(ast.Attribute() as target)):
                yield _dotted(target).partition(".")[0]
            case ast.Attribute(ctx=ast.Store()) | ast.Subscript(ctx=ast.Store()):
                yield _dotted(node).partition(".")[0]


def _dotted(node: ast.expr) -> str:
    """`a.b[0].c` as "a.b.c", or "" if it does not start from a name."""
    parts = []
    while isinstance(node, ast.Attribute | ast.Subscript):
        parts += [node.attr] if isinstance(node, ast.Attribute) else []
        node = node.value
    return ".".join([node.id, *reversed(parts)]) if isinstance(node, ast.Name) else ""
