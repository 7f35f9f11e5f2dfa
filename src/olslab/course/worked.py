"""The worked edition in `notebooks/`: solutions and outputs, without the hidden tests."""

import copy
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from nbformat import NotebookNode

from olslab.course import cells
from olslab.errors import CourseError

_INTERACTIVE_NOTE = (
    "*This figure is interactive in JupyterLab. The static figure beside it shows the same idea.*"
)


def executed(source: NotebookNode, folder: Path) -> NotebookNode:
    """Run a source notebook in a real kernel, hidden tests included."""
    notebook = copy.deepcopy(source)
    started: list[NotebookNode] = []
    client = NotebookClient(
        notebook,
        timeout=300,
        record_timing=False,
        store_widget_state=False,
        coalesce_streams=True,
        extra_arguments=["--log-level=ERROR", "--HistoryManager.hist_file=:memory:"],
        resources={"metadata": {"path": str(folder)}},
        on_cell_execute=lambda cell, **_: started.append(cell),
    )
    try:
        client.execute()
    except (CellExecutionError, CellTimeoutError, DeadKernelError) as error:
        cell = started[-1]
        is_test = cells.role(cell) is cells.Role.TEST
        fault = "the solution fails its own tests" if is_test else "it fails"
        cause = f"{error.ename}: {error.evalue}" if isinstance(error, CellExecutionError) else error
        raise CourseError(f"cell {cells.grade_id(cell) or cell.id}: {fault}.\n{cause}") from None
    # The kernel records its own version, which would make the file differ between machines.
    notebook.metadata = copy.deepcopy(source.metadata)
    return notebook


def worked_edition(source: NotebookNode) -> NotebookNode:
    notebook = copy.deepcopy(source)
    for cell in notebook.cells:
        if cells.role(cell) is cells.Role.TEST:
            cell.source = cells.visible_part(cell.source)
        elif cells.role(cell) is cells.Role.ANSWER:
            cell.source = cells.without_solution_markers(cell.source)
        elif cells.has_tag(cell, cells.INTERACTIVE_TAG):
            # Widgets and plotly figures are blank without a kernel, as on GitHub.
            note = {"text/markdown": _INTERACTIVE_NOTE}
            cell.outputs = [nbformat.v4.new_output("display_data", note)]
            cell.metadata.tags.append("nbval-ignore-output")
        cell.metadata.pop("nbgrader", None)
        cell.metadata.pop("olslab", None)
    return notebook
