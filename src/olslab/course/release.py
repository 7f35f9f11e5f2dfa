"""The student edition in `release/`, made by nbgrader's own preprocessors."""

import copy
import logging
from collections.abc import Iterable
from typing import Any

from nbformat import NotebookNode
from nbgrader import preprocessors as stock
from traitlets.config import Config

from olslab.course import cells
from olslab.course.cells import Role
from olslab.course.faults import faults
from olslab.errors import CourseError

Resources = dict[str, Any]


class RefuseFaults(stock.NbGraderPreprocessor):
    def preprocess(self, nb: NotebookNode, resources: Resources) -> tuple[NotebookNode, Resources]:
        if found := faults(nb):
            raise CourseError("\n".join(found))
        return nb, resources


class FinishForStudents(stock.NbGraderPreprocessor):
    def preprocess_cell(
        self, cell: NotebookNode, resources: Resources, index: int
    ) -> tuple[NotebookNode, Resources]:
        cell.source = cell.source.rstrip()
        # Tells a student's edit from an author's, whichever edition the student started on.
        cell.metadata["olslab"] = {"handed_out": cells.digest(cell.source)}
        if cells.role(cell) is Role.TEST or cells.has_tag(cell, cells.NEEDS_ANSWER_TAG):
            # With this tag, Run All goes on past an unfinished exercise.
            cell.metadata["tags"] = [*cell.metadata.get("tags", []), "raises-exception"]
        return cell, resources


TO_TEMPLATE = [
    RefuseFaults,
    stock.LockCells,
    stock.ClearSolutions,
    stock.CheckCellMetadata,
    stock.ComputeChecksums,
]
TEMPLATE_TO_RELEASE = [
    stock.ClearHiddenTests,
    stock.ClearMarkScheme,
    FinishForStudents,
    stock.ComputeChecksums,
]


def template_edition(source: NotebookNode, config: Config) -> NotebookNode:
    """What answers are put into for grading: no solutions, and every hidden test."""
    return _processed(source, TO_TEMPLATE, config)


def release_edition(source: NotebookNode, config: Config) -> NotebookNode:
    return _processed(source, TO_TEMPLATE + TEMPLATE_TO_RELEASE, config)


def _processed(source: NotebookNode, steps: Iterable[Any], config: Config) -> NotebookNode:
    notebook = copy.deepcopy(source)
    for step in steps:
        # Formgrader's own log would show a line for every cell.
        notebook, _ = step(config=config, log=logging.getLogger(__name__)).preprocess(notebook, {})
    return notebook
