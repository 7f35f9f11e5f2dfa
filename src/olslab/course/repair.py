"""Putting a student's answers and added cells into a clean copy of the lesson."""

import copy
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from nbformat import NotebookNode, from_dict

from olslab.course import cells
from olslab.course.cells import Role
from olslab.course.names import names
from olslab.course.own_words import is_prose, words_added
from olslab.course.recognition import Recogniser
from olslab.course.saved import SavedCell

_ANSWERED_ELSEWHERE = "# This function is defined in another of your cells."


@dataclass(frozen=True)
class Repaired:
    notebook: NotebookNode
    repairs: list[str]
    # Choices that a person may want to look at.
    doubts: list[str]
    # The set-up cell as the student had it.
    own_setup: str
    # Every cell as the student had it.
    saved: list[SavedCell]
    # Where the answer to a blank written question may be, each as the end of a sentence.
    other_writing: list[str]


def repair(template: NotebookNode, saved: Sequence[SavedCell]) -> Repaired:
    """`template` is the lesson with placeholders for answers. It must hold no solution."""
    return _Repair(template, saved).result()


class _Repair:
    def __init__(self, template: NotebookNode, saved: Sequence[SavedCell]) -> None:
        self.template = template
        self.roles = [cells.role(cell) for cell in template.cells]
        self.saved = list(saved)
        self.place = dict(zip(saved, Recogniser(template).places(saved), strict=True))
        self.own = [cell for cell in saved if self._is_students_work(cell)]
        self.answers: dict[int, SavedCell] = {}
        # For a spare copy of an answer: the first and last lesson cell that it may go before.
        self.bounds: dict[SavedCell, tuple[int, int]] = {}
        self.repairs: list[str] = []
        self.doubts: list[str] = []

    def result(self) -> Repaired:
        for index in self._indices(Role.ANSWER):
            self._choose_answer(index)
        for index in self._indices(Role.WRITTEN):
            written = [cell for cell in self.own if self.place[cell] == index]
            self._fill(index, written[-1] if written else None, len(written))
        added = self._added_cells()
        for index in self._indices(Role.WRITTEN):
            self._adopt_prose(index, added)
        self._note_damage()

        notebook = copy.copy(self.template)
        notebook.cells = []
        for index in range(len(self.template.cells) + 1):
            for cell in added[index]:
                notebook.cells.append(_added_cell(cell, self.saved.index(cell)))
            if index < len(self.template.cells):
                notebook.cells.append(self._lesson_cell(index))
        setups = [cell.source for cell in self.saved if self._role(cell) is Role.SETUP]
        writing = ["text was added elsewhere"] if self._may_have_written_elsewhere() else []
        return Repaired(notebook, self.repairs, self.doubts, "\n".join(setups), self.saved, writing)

    def _is_students_work(self, cell: SavedCell) -> bool:
        index = self.place[cell]
        if cell.untouched or not cell.source.strip():
            return False
        if index is None:
            return True
        if cell.source.strip() == cells.visible_part(self.template.cells[index].source).strip():
            return False
        return self._role(cell) is not Role.TEST or bool(names(cell.source).bound)

    def _choose_answer(self, index: int) -> None:
        name = self._name(index)
        copies = [
            cell
            for cell in self.own
            if self.place[cell] == index
            or (self._role(cell) is not Role.ANSWER and self._defines(cell, name))
            if cell not in self.answers.values()
        ]
        tests = [i for i in self._indices(Role.TEST) if cells.exercise_of(self._name(i)) == name]
        # An old attempt that was switched off by making it markdown yields to live code.
        defining = (
            [cell for cell in copies if self._defines(cell, name)]
            or [cell for cell in copies if name in cell.functions]
            or copies
        )
        if not copies and any(
            name in cell.functions for cell in self.own if cell.cell_type != "code"
        ):
            self.doubts.append(f"{name} is written only in a text cell, which cannot be run.")
        tested = self._before_test(defining, tests[0])
        self._fill(index, tested[-1] if tested else None, len(defining))
        for cell in defining:
            self.bounds[cell] = (0, index) if cell in tested else (tests[-1] + 1, 10**6)
            if cell not in tested and cell.source != tested[-1].source:
                self.doubts.append(
                    f"{name} is defined again below its test; the one above the test was graded."
                )

    def _before_test(self, copies: list[SavedCell], test_index: int) -> list[SavedCell]:
        """The copies of an answer that had run by the time the student's notebook tested it."""
        found = []
        for cell in self.saved[self.saved.index(copies[0]) :] if copies else ():
            if cell in copies:
                found.append(cell)
            elif (self.place[cell] or 0) >= test_index:
                break
        return found

    def _fill(self, index: int, cell: SavedCell | None, n_copies: int) -> None:
        if cell is None:
            return
        self.answers[index] = cell
        name = self._name(index)
        if n_copies > 1:
            self.repairs.append(f"{name}: {n_copies} copies of the answer were kept, in order.")
        elif cell.labels[:1] != (name,) or self.place[cell] != index:
            self.repairs.append(f"{name}: the answer was found without its grading metadata.")
        if cell.cell_type != self.template.cells[index].cell_type:
            self.repairs.append(f"{name}: the cell's type was changed back.")

    def _added_cells(self) -> dict[int, list[SavedCell]]:
        """The student's other cells, under the index of the lesson cell that they go before."""
        slot_of = {cell: index for index, cell in self.answers.items()}
        added: dict[int, list[SavedCell]] = defaultdict(list)
        waiting: list[SavedCell] = []
        position = 0

        def settle(before: int) -> None:
            for cell in waiting:
                first, last = self.bounds.get(cell, (0, before))
                added[min(max(before, first), last)].append(cell)
            waiting.clear()

        for cell in self.saved:
            index = slot_of.get(cell, self.place[cell])
            is_spare = cell in self.own and cell not in slot_of
            if index is not None and not (is_spare and self._role(cell) is Role.ANSWER):
                # What came just before an answer stays before it, wherever the answer was moved.
                settle(min(position, index) if cell in slot_of else position)
                position = index + 1
            if is_spare:
                waiting.append(cell)
        settle(position)
        return added

    def _adopt_prose(self, index: int, added: dict[int, list[SavedCell]]) -> None:
        """Look for a written answer in the student's other text, rather than give it a zero."""
        if index in self.answers:
            return
        beside = added[index] + added[index + 1]
        prose = [cell for cell in beside if is_prose(cell)]
        elsewhere = [cell for group in added.values() for cell in group if is_prose(cell)]
        if not prose and index not in self.place.values():
            prose = [cell for cell in elsewhere if cell.cell_type != "code"]
        if prose:
            for group in added.values():
                group[:] = [cell for cell in group if cell not in prose]
            pictures = {name: data for cell in prose for name, data in cell.attachments.items()}
            text = "\n\n".join(cell.source for cell in prose)
            self._fill(index, SavedCell("markdown", text, (), False, pictures), 1)

    def _may_have_written_elsewhere(self) -> bool:
        """Whether a written answer is blank, and yet the notebook has the student's own words."""
        blank = [index for index in self._indices(Role.WRITTEN) if index not in self.answers]
        handed_out = "\n".join(cells.visible_part(cell.source) for cell in self.template.cells)
        position = -1
        for cell in self.saved if blank else ():
            place = self.place[cell]
            position = position if place is None else place
            if cell.untouched or cell.source.strip() in handed_out:
                continue
            is_beside = place is None and (position in blank or position + 1 in blank)
            # Code has comments and labels of its own, so there it takes more to suggest an essay.
            enough = 1 if is_beside else 8 if self._role(cell) is Role.ANSWER else 3
            if is_prose(cell) or (
                cell.cell_type == "code" and words_added(cell, handed_out) >= enough
            ):
                return True
        return False

    def _note_damage(self) -> None:
        order = list(self.place.values())
        for index in self._indices(Role.SETUP, Role.TEST, Role.ANSWER, Role.WRITTEN):
            found = [cell for cell in self.saved if self.place[cell] == index]
            lesson_cell, name = self.template.cells[index], self._name(index)
            if not found and index not in self.answers:
                self.repairs.append(f"{name}: the cell was missing, and was put back.")
            if not found or cells.role(lesson_cell) not in (Role.SETUP, Role.TEST):
                continue
            handed_out = cells.visible_part(lesson_cell.source)
            if any(not cell.untouched and cell.source.strip() != handed_out for cell in found):
                self.repairs.append(f"{name}: the cell was edited, and was restored.")
            if len(found) > 1:
                self.repairs.append(f"{name}: the cell was copied, and is run once.")
            elif index - 1 in order[order.index(index) :]:
                self.repairs.append(f"{name}: the cell was moved, and was put back.")

    def _lesson_cell(self, index: int) -> NotebookNode:
        cell: NotebookNode = from_dict(self.template.cells[index])
        if answer := self.answers.get(index):
            cell.source = answer.source
            if answer.attachments and cell.cell_type == "markdown":
                cell.attachments = from_dict(answer.attachments)
        elif cells.role(cell) is Role.ANSWER and any(
            own.cell_type == "code" and self._name(index) in names(own.source).bound
            for own in self.own
        ):
            cell.source = _ANSWERED_ELSEWHERE
        return cell

    def _indices(self, *roles: Role) -> Iterator[int]:
        return (index for index, role in enumerate(self.roles) if role in roles)

    def _name(self, index: int) -> str:
        return cells.grade_id(self.template.cells[index])

    def _role(self, cell: SavedCell) -> Role:
        index = self.place[cell]
        return Role.ADDED if index is None else self.roles[index]

    @staticmethod
    def _defines(cell: SavedCell, name: str) -> bool:
        return cell.cell_type == "code" and name in cell.functions


def _added_cell(saved: SavedCell, number: int) -> NotebookNode:
    cell = {
        "cell_type": saved.cell_type,
        "id": f"added-{number}",
        "metadata": {"olslab": {"added": True}},
        "source": saved.source,
    }
    if saved.cell_type == "code":
        return from_dict({**cell, "outputs": [], "execution_count": None})
    return from_dict({**cell, "attachments": saved.attachments} if saved.attachments else cell)
