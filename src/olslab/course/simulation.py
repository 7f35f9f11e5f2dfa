"""Simulated submissions, put together from the tables of sample answers."""

import copy
import random
from collections.abc import Iterator

from nbformat import NotebookNode

from olslab.course import cells
from olslab.course.cells import Role
from olslab.course.layout import Course
from olslab.course.sample_answers import sample_answers

SIMULATED_PREFIX = "simulated"


def simulated_notebooks(course: Course, lesson: str, n_students: int) -> Iterator[NotebookNode]:
    """Seeded mixes of right, wrong and blank answers, no two with the same code."""
    release = cells.read_notebook(course.release(lesson))
    right, wrong = {}, {}
    samples = sample_answers(course, lesson)
    for cell in cells.with_role(course.read_source(lesson), Role.ANSWER):
        name = cells.grade_id(cell)
        own = [sample for sample in samples if sample.exercise == name]
        solution = cells.without_solution_markers(cell.source)
        right[name] = [solution, *(sample.code for sample in own if sample.kind == "right")]
        wrong[name] = [sample.code for sample in own if sample.kind == "wrong"]

    rng = random.Random(lesson)
    seen: set[tuple[str, ...]] = set()
    for _ in range(100 * n_students):
        notebook = copy.deepcopy(release)
        skill = rng.uniform(0.35, 0.95)
        answers = cells.with_role(notebook, Role.ANSWER)
        for cell in answers:
            name = cells.grade_id(cell)
            if rng.random() < skill:
                cell.source = rng.choice(right[name])
            elif wrong[name] and rng.random() < 0.75:
                # Weighted, because in a real class a few mistakes are much the commonest.
                weights = [1 / rank for rank in range(1, len(wrong[name]) + 1)]
                cell.source = rng.choices(wrong[name], weights)[0]
        for cell in cells.with_role(notebook, Role.WRITTEN):
            if rng.random() < 0.85:
                cell.source = "A simulated written answer, standing in for a student's own words."
        if (code := tuple(cell.source for cell in answers)) not in seen:
            seen.add(code)
            yield notebook
        if len(seen) == n_students:
            return
