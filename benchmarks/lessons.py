"""What students and authors wait for.

Usage: python benchmarks/lessons.py [LESSON...]
"""

import json
import sys
import time

import nbformat
from nbclient import NotebookClient
from timing import COURSE, course_copy, heading, row, scratch, timed

from olslab.course import cells
from olslab.course.cells import Role

CLOCK = """
import json as _json, time as _time
_marks = []
for _event in ("pre_run_cell", "post_run_cell"):
    get_ipython().events.register(_event, lambda _: _marks.append(_time.perf_counter()))
import ipywidgets as _widgets
_sliders = []
_widgets.Widget.on_widget_constructed(_sliders.append)
"""
MOVE_SLIDERS = """
_moves = []
for _slider in [each for each in _sliders if type(each).__name__.endswith("Slider")]:
    _ends = getattr(_slider, "options", None) or (_slider.min, _slider.max)
    if hasattr(_slider, "base"):
        _ends = [_slider.base**_power for _power in _ends]
    _slider.value = _ends[-1]
    _start = _time.perf_counter()
    for _end in (0, -1, 0, -1):
        _slider.value = _ends[_end]
    _moves.append((_time.perf_counter() - _start) / 4)
print(_json.dumps([_marks[1:-1], _moves]))
"""


def solved(lesson):
    notebook = cells.read_notebook(COURSE.release(lesson))
    source = {cell.id: cell.source for cell in COURSE.read_source(lesson).cells}
    for cell in cells.with_role(notebook, Role.ANSWER, Role.WRITTEN):
        cell.source = cells.without_solution_markers(source[cell.id])
    return notebook


def run_in_kernel(sources):
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, sources)))
    start = time.perf_counter()
    NotebookClient(notebook, extra_arguments=["--log-level=ERROR"]).execute()
    return time.perf_counter() - start, notebook.cells[-1].outputs


def in_the_notebook(lesson):
    code = [cell for cell in solved(lesson).cells if cell.cell_type == "code"]
    sources = [cell.source for cell in code]
    start_up, whole = run_in_kernel(sources[:1])[0], run_in_kernel(sources)[0]
    marks, moves = json.loads(run_in_kernel([CLOCK, *sources, MOVE_SLIDERS])[1][-1].text)
    spans = [1000 * (end - start) for start, end in zip(marks[::2], marks[1::2], strict=True)]
    checks = sorted(ms for ms, c in zip(spans, code, strict=True) if cells.role(c) is Role.TEST)
    slider = round(1000 * max(moves)) if moves else ""
    return (
        whole,
        f"{whole / start_up:.1f}×",
        round(checks[len(checks) // 2]),
        round(checks[-1]),
        slider,
    )


if __name__ == "__main__":
    heading(
        *("Lesson", "validate s", "check s", "Ratio", "Full run s", "Over start-up"),
        *("Median check ms", "Slowest check ms", "Slider ms"),
    )
    with scratch() as folder:
        timed("olslab", folder, "start", "--no-lab")
        work = folder / "work"
        untouched = timed("olslab", work, "check", status=1)
        for lesson in COURSE.lessons():
            nbformat.write(solved(lesson), work / f"{lesson}.ipynb")
        for lesson in COURSE.lessons(sys.argv[1:]):
            validate = timed("nbgrader", work, "validate", f"{lesson}.ipynb")
            check = timed("olslab", work, "check", f"{lesson}.ipynb")
            row(lesson, validate, check, f"{validate / check:.1f}×", *in_the_notebook(lesson))

        heading("Command", "Seconds")
        course = course_copy(folder / "course").root
        row("`check`, nothing solved", untouched)
        row("`check`, all solved", timed("olslab", work, "check"))
        for place, command in [
            (folder, "--help"),
            (folder, "start other --no-lab"),
            (work, "refresh 06_features_and_validation.ipynb"),
            (course, "handout"),
            (course, "build --check"),
            (course, "build 4"),
            (course, "build"),
        ]:
            row(f"`{command}`", timed("olslab", place, *command.split()))
