"""Telling which of a lesson's cells a saved cell is, and which lesson a notebook is."""

from collections.abc import Mapping, Sequence

from nbformat import NotebookNode

from olslab.course import cells
from olslab.course.cells import Role
from olslab.course.saved import SavedCell


class Recogniser:
    """Built from any edition of one lesson."""

    def __init__(self, lesson: NotebookNode) -> None:
        numbered = list(enumerate(lesson.cells))
        self._by_id = {cell.id: index for index, cell in numbered}
        self._by_id |= {cells.grade_id(cell): i for i, cell in numbered if cells.grade_id(cell)}
        self._by_text: dict[str, list[int]] = {}
        for index, cell in numbered:
            self._by_text.setdefault(cells.visible_part(cell.source).strip(), []).append(index)
        self._exercises = {
            cells.grade_id(cell): i for i, cell in numbered if cells.role(cell) is Role.ANSWER
        }
        self._shared = {i for i, c in numbered if cells.role(c) in (Role.SETUP, Role.WRITTEN)}

    def places(self, saved: Sequence[SavedCell]) -> list[int | None]:
        """Each cell's index in the lesson, by its ids or else its text. None if it is new."""
        found: list[int | None] = []
        previous = -1
        for cell in saved:
            by_id = [self._by_id[label] for label in cell.labels if label in self._by_id]
            by_text = self._by_text.get(cell.source.strip(), [])
            # Where two cells of a lesson read the same, take the one that comes next.
            known = by_id or [i for i in by_text if i > previous] or by_text
            place = known[0] if known else None
            previous = previous if place is None else place
            found.append(place)
        return found

    def resemblance(self, saved: Sequence[SavedCell]) -> int:
        """How many of the cells that are particular to this lesson the notebook has."""
        functions = {name for cell in saved if cell.cell_type == "code" for name in cell.functions}
        defined = {index for name, index in self._exercises.items() if name in functions}
        return len(({*self.places(saved), *defined} - {None}) - self._shared)


def which_lesson(saved: Sequence[SavedCell], lessons: Mapping[str, Recogniser]) -> str | None:
    resemblances = {name: lesson.resemblance(saved) for name, lesson in lessons.items()}
    return max(filter(resemblances.get, lessons), key=resemblances.__getitem__, default=None)
