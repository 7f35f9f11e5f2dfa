"""Authoring faults that would leak a solution or give a wrong mark."""

import ast
import re
from collections import Counter
from collections.abc import Iterator

from nbformat import NotebookNode

from olslab.course import cells
from olslab.course.cells import Role
from olslab.course.names import names
from olslab.course.syntax import parse

_SOLUTION = re.compile(r"^([ \t]*)[^\n]*BEGIN SOLUTION.*?END SOLUTION[^\n]*$", re.M | re.S)


def faults(notebook: NotebookNode) -> list[str]:
    """One line for each fault in a source notebook, naming the cell."""
    found = [
        f"cell {duplicate}: this id is used more than once."
        for duplicate, count in Counter(map(cells.grade_id, notebook.cells)).items()
        if duplicate and count > 1
    ]
    if not cells.with_role(notebook, Role.SETUP):
        found.append(f"no cell has the id {cells.SETUP_ID}.")
    for index, cell in enumerate(notebook.cells):
        label = cells.grade_id(cell) or f"{index + 1} ({cell.id})"
        found += [f"cell {label}: {fault}" for fault in _cell_faults(notebook, index)]
    return found


def _cell_faults(notebook: NotebookNode, index: int) -> Iterator[str]:
    cell = notebook.cells[index]
    role, name = cells.role(cell), cells.grade_id(cell)
    for marker, home in (("SOLUTION", (Role.ANSWER, Role.WRITTEN)), ("HIDDEN TESTS", (Role.TEST,))):
        ends = re.findall(f"(BEGIN|END) {marker}", cell.source)
        if ends and role not in home:
            yield f"it has {marker} markers, but is not that kind of nbgrader cell."
        elif ends != ["BEGIN", "END"] * (len(ends) // 2):
            yield f"its {marker} markers do not pair up."
    if role is Role.ANSWER:
        later_tests = [each for each in notebook.cells[index:] if cells.role(each) is Role.TEST]
        if name not in (cells.exercise_of(cells.grade_id(test)) for test in later_tests):
            yield f"this answer has no test. Add a test cell below it with the id test_{name}."
        yield from _answer_faults(name, cell.source)
    elif role is Role.TEST:
        earlier = [each for each in notebook.cells[:index] if cells.role(each) is Role.ANSWER]
        if cells.exercise_of(name) not in map(cells.grade_id, earlier):
            yield "a test's id must be test_<name>, after an answer cell with the id <name>."
        if not parse(cells.visible_part(cell.source)).body:
            yield "it has no visible check."
    elif cell.cell_type == "code":
        exercises = set(map(cells.grade_id, cells.with_role(notebook, Role.ANSWER)))
        for exercise in sorted(names(cell.source).bound & exercises):
            yield f"it defines {exercise}, which puts a solution outside its markers."
    if cell.metadata.get("nbgrader", {}).get("task"):
        yield 'a "Manually graded task" cannot be marked. Make it a "Manually graded answer".'
    for section in cells.to_revisit(cell):
        if not any(section in cells.sections(each) for each in notebook.cells):
            yield f"its metadata names a section to revisit, {section!r}, that the lesson lacks."
    if cell.get("outputs"):
        yield "it has stored outputs. Clear them: source notebooks keep none."


def _answer_faults(name: str, source: str) -> Iterator[str]:
    handed_out = parse(_SOLUTION.sub(r"\1pass", source)).body
    functions = [node for node in handed_out if isinstance(node, ast.FunctionDef)]
    if name not in (function.name for function in functions):
        yield f"it must define the function {name}, with the def line outside the markers."
    statements = [node for node in handed_out if node not in functions]
    for function in functions:
        statements += function.body[1 if ast.get_docstring(function) else 0 :]
    if not all(isinstance(node, ast.Pass | ast.Import | ast.ImportFrom) for node in statements):
        yield "some of the solution is outside its BEGIN SOLUTION and END SOLUTION markers."
