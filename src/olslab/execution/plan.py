"""Which cells of a repaired notebook have to run."""

from nbformat import NotebookNode

from olslab.course import cells
from olslab.course.cells import Role
from olslab.course.names import imports, names


def lesson_imports(notebook: NotebookNode) -> list[str]:
    """The import statements that every run of this lesson executes."""
    fixed = cells.with_role(notebook, Role.SETUP, Role.TEST)
    return [statement for cell in fixed for statement in imports(cell.source)]


def cells_to_run(notebook: NotebookNode) -> list[NotebookNode]:
    """The student's cells and the tests, with only those teaching cells that they depend on."""
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    setup = cells.with_role(notebook, Role.SETUP)[0]
    # Plotting through `plt` or calling an answer does not make every such cell a dependency.
    given = names(setup.source).imported | set(map(cells.grade_id, code))
    own = [names(cell.source) for cell in cells.with_role(notebook, Role.ANSWER, Role.ADDED)]
    # Students run cells out of order, so a name may come from a cell further down.
    unbound = {name for each in own for name in each.read} - given
    unbound -= {name for each in own for name in each.bound}
    first_to_bind = {name: cell.id for cell in reversed(code) for name in names(cell.source).bound}
    providers = {first_to_bind[name] for name in unbound & first_to_bind.keys()}

    wanted: set[str] = set()
    chosen = []
    for cell in reversed(code):
        role, used = cells.role(cell), names(cell.source)
        if role is Role.TEACHING and not (
            (used.bound | used.changed) & wanted or cell.id in providers
        ):
            continue
        if role is not Role.TEST:
            wanted |= used.read - given
        if role is not Role.SETUP:
            chosen.append(cell)
    return chosen[::-1]
