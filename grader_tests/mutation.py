"""Small changes to a solution: operators, signs, axes, constants and argument order."""

import ast
import copy

OPERATORS = {
    ast.Add: [ast.Sub],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Div],
    ast.Div: [ast.Mult, ast.FloorDiv],
    ast.FloorDiv: [ast.Mod],
    ast.MatMult: [ast.Mult],
    ast.Pow: [ast.Mult],
    ast.BitAnd: [ast.BitOr],
    ast.BitOr: [ast.BitAnd],
    ast.Lt: [ast.Gt, ast.LtE],
    ast.LtE: [ast.GtE, ast.Lt],
    ast.Gt: [ast.Lt, ast.GtE],
    ast.GtE: [ast.LtE, ast.Gt],
    ast.Eq: [ast.NotEq],
    ast.NotEq: [ast.Eq],
}
NAMES = {"mean": "sum", "sum": "mean", "min": "max", "max": "min", "std": "var"}
NAMES |= {"argmin": "argmax", "argmax": "argmin", "idxmin": "idxmax", "idxmax": "idxmin"}


def changed(node, **fields):
    clone = copy.copy(node)
    vars(clone).update(fields)
    return clone


def variations(node):
    if isinstance(node, ast.BinOp | ast.AugAssign):
        yield from (changed(node, op=new()) for new in OPERATORS.get(type(node.op), []))
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Sub | ast.Div):
        yield changed(node, left=node.right, right=node.left)
    if isinstance(node, ast.Compare):
        for new in OPERATORS.get(type(node.ops[0]), []):
            yield changed(node, ops=[new(), *node.ops[1:]])
    if isinstance(node, ast.UnaryOp):
        yield node.operand
    if isinstance(node, ast.Attribute) and node.attr == "T":
        yield node.value
    if isinstance(node, ast.Attribute) and node.attr in NAMES:
        yield changed(node, attr=NAMES[node.attr])
    if isinstance(node, ast.Constant) and isinstance(node.value, bool):
        yield ast.Constant(not node.value)
    elif isinstance(node, ast.Constant) and isinstance(node.value, int | float):
        yield ast.Constant(node.value + 1)
        if node.value == 1:
            yield ast.Constant(0)
    if isinstance(node, ast.Call) and len(node.args) >= 2:
        yield changed(node, args=[node.args[1], node.args[0], *node.args[2:]])


class Replace(ast.NodeTransformer):
    def __init__(self, old, new):
        self.old, self.new = old, new

    def visit(self, node):
        return self.new if node is self.old else self.generic_visit(node)


def mutants(code):
    """Map each mutant's changed line to its whole code."""
    original = ast.unparse(ast.parse(code)).splitlines()
    found = {}
    for index, node in enumerate(ast.walk(ast.parse(code))):
        for variation in variations(node):
            tree = ast.parse(code)
            mutant = ast.unparse(Replace(list(ast.walk(tree))[index], variation).visit(tree))
            pairs = zip(original, mutant.splitlines(), strict=True)
            found |= {new.strip(): mutant for old, new in pairs if old != new}
    return found
