"""Which cells of a repaired notebook the quick runs execute, and what that could get wrong."""

import builtins
import re
import sys
from collections.abc import Iterable, Sequence
from types import FunctionType

from nbformat import NotebookNode

from olslab.checks.inspection import NOTEBOOK_MODULE, library_names
from olslab.course import cells
from olslab.course.cells import Role
from olslab.course.names import Statement, names, reach, statements

# A teaching cell that calls into one of these only draws, or runs a check.
_DRAWING = ("matplotlib", "seaborn", "plotly", "ipywidgets", "olslab")
_SETTING = re.compile("set|seed|config|option|filter|use|enable|register")


class Plan:
    def __init__(self, notebook: NotebookNode) -> None:
        self._code = [cell for cell in notebook.cells if cell.cell_type == "code"]
        self._exercises = [cells.grade_id(c) for c in cells.with_role(notebook, Role.ANSWER)]
        self._setup = _statements(cells.with_role(notebook, Role.SETUP))
        self._own = _statements(self._with_role(Role.ANSWER, Role.ADDED, Role.WRITTEN))
        self._imported = {name: full for s in self._setup for name, full in s.imported.items()}
        self._taught = {
            name
            for each in _statements(self._with_role(Role.TEACHING))
            for name in each.bound | (each.changed - self._imported.keys())
        }
        self._taught -= set(self._exercises)
        self.cells = self._without_needless_teaching(self._with_late_helpers_first())

    def earlier_used(self, exercise: str) -> set[str]:
        """The earlier exercises whose answers this one may depend on."""
        earlier = set(self._exercises[: self._exercises.index(exercise)])
        return earlier if self._is_indirect else earlier & reach(exercise, self._own)

    def stands_alone(self, exercise: str) -> bool:
        """Whether the answer is made of definitions alone, which no skipped cell could affect."""
        reached = reach(exercise, self._own)
        if self._is_indirect or reached & (self._taught | {"get_ipython"}):
            return False
        variables = reached - self._imported.keys()
        return not any(
            each.changed & variables or (each.bound & reached and not each.is_definition)
            for each in self._own
        )

    @property
    def only_defines(self) -> bool:
        """Whether every answer is the same after the last cell as it was at its test."""
        if self._is_indirect or any(cells.role(cell) is Role.TEACHING for cell in self.cells):
            return False
        meanings = set(self._imported.items())
        for each in self._own:
            if not each.is_definition or "*" in each.imported:
                return False
            meanings |= {(name, each.imported.get(name, str(id(each)))) for name in each.bound}
        bound = [name for name, _ in meanings]
        return len(bound) == len(set(bound)) and not vars(builtins).keys() & bound

    @property
    def runs_own_checks(self) -> bool:
        """Whether the student's code may run a check, on any function and at any point."""
        return self._is_indirect or any(
            each.read & {"check", "olslab"} or "checks.lesson" in str(each.imported)
            for each in self._own
        )

    def names_in_source(self, exercise: str) -> set[str]:
        """What `library_names` should find, where the source leaves no doubt about it."""
        if not self.stands_alone(exercise):
            return set()
        above: list[Statement] = []
        for cell in self._code:
            if cells.role(cell) is not Role.TEST:
                above += statements(cell.source)
            elif cells.exercise_of(cells.grade_id(cell)) == exercise:
                break
        namespace: dict[str, object] = {"__name__": NOTEBOOK_MODULE}
        # Another exercise's use of a library costs that exercise only.
        for name in reach(exercise, self._own) - (set(self._exercises) - {exercise}):
            binders = [each for each in (*self._setup, *self._own) if name in each.bound]
            if len(binders) != 1 or binders[0] not in above:
                continue
            if (code := binders[0].function) and not code.co_freevars:
                namespace[name] = FunctionType(code, namespace)
            elif name in binders[0].imported:
                module, _, member = binders[0].imported[name].rpartition(".")
                namespace[name] = getattr(sys.modules.get(module), "__dict__", {}).get(member)
        return library_names(namespace.get(exercise))

    @property
    def _is_indirect(self) -> bool:
        return any(each.is_indirect for each in self._own)

    def _with_role(self, *roles: Role) -> list[NotebookNode]:
        return [cell for cell in self._code if cells.role(cell) in roles]

    def _with_late_helpers_first(self) -> list[NotebookNode]:
        """Students run cells out of order, so a name may come from a cell further down."""
        first_to_bind = {
            name: index
            for index, cell in reversed(list(enumerate(self._code)))
            if cells.role(cell) is not Role.TEST
            for name in names(cell.source).bound - vars(builtins).keys()
        }
        order: list[NotebookNode] = []
        for index, cell in enumerate(self._code):
            if cells.role(cell) is Role.TEST:
                exercise, early = cells.exercise_of(cells.grade_id(cell)), set[int]()
                while True:
                    so_far = [*self._code[:index], *(self._code[each] for each in early)]
                    known = [c for c in so_far if cells.role(c) is not Role.TEST]
                    needed = {first_to_bind.get(n, 0) for n in reach(exercise, _statements(known))}
                    if not (late := {each for each in needed if each > index} - early):
                        break
                    early |= late
                order += [self._code[each] for each in sorted(early)]
            order.append(cell)
        return order

    def _without_needless_teaching(self, order: Sequence[NotebookNode]) -> list[NotebookNode]:
        # Plotting through `plt` or calling an answer does not make every such cell a dependency.
        given = self._imported.keys() | set(self._exercises)
        wanted: set[str] = set()
        chosen = []
        for cell in reversed(order):
            if cells.role(cell) is not Role.TEST:
                used = names(cell.source)
                is_needed = (used.bound | used.changed) & wanted or self._sets_up_library(cell)
                if cells.role(cell) is Role.TEACHING and not is_needed:
                    continue
                wanted |= used.read - given
            chosen.append(cell)
        return chosen[::-1]

    def _sets_up_library(self, cell: NotebookNode) -> bool:
        """As `pd.set_option(...)` and `pd.options.x = ...` do. Showing a last value does not."""
        parts = statements(cell.source)
        for each in parts:
            is_shown = each is parts[-1] and each.calls and not _SETTING.search(each.calls)
            used = set() if is_shown else {*each.changed, each.calls.partition(".")[0]}
            origins = [self._imported[name] for name in used & self._imported.keys()]
            if each.imported or any(not origin.startswith(_DRAWING) for origin in origins):
                return True
        return False


def _statements(code: Iterable[NotebookNode]) -> list[Statement]:
    return [each for cell in code for each in statements(cell.source)]
