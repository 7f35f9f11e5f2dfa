"""Grading and feedback beside stock nbgrader, on the same simulated class.

Usage: python benchmarks/against_stock.py [--students 60] [LESSON...]
"""

import argparse

from nbgrader.api import Gradebook
from timing import COURSE, course_copy, hand_in, heading, row, scratch, timed

from olslab.course import cells
from olslab.course.names import names


def automatic_scores(course, lesson):
    with Gradebook(f"sqlite:///{course.root}/gradebook.db") as book:
        return {
            (submission.student_id, grade.name): grade.auto_score
            for submission in book.assignment_submissions(lesson)
            for grade in submission.notebooks[0].grades
        }


def calls_another_answer(course, lesson, student, test):
    """Stock then runs the student's earlier function, where olslab runs a right one."""
    notebook = cells.read_notebook(course.autograded(student, lesson))
    answers = {cells.grade_id(cell): cell for cell in cells.with_role(notebook, cells.Role.ANSWER)}
    answer = answers.pop(cells.exercise_of(test))
    return bool(names(answer.source).read & answers.keys())


def compare(lesson, n_students, folder):
    ours, stock = course_copy(folder / "ours"), course_copy(folder / "stock", stock=True)
    timed("nbgrader", stock.root, "generate_assignment", lesson, "--force")
    hand_in([ours, stock], lesson, n_students)
    grading = [timed("nbgrader", stock.root, "autograde", lesson)]
    grading.append(timed("olslab", ours.root, "grade", lesson))
    feedback = [timed("nbgrader", stock.root, "generate_feedback", lesson)]
    feedback.append(timed("olslab", ours.root, "feedback", lesson))

    mine, theirs = automatic_scores(ours, lesson), automatic_scores(stock, lesson)
    assert mine.keys() == theirs.keys()
    differing = [key for key in mine if mine[key] != theirs[key]]
    unexplained = [
        key for key in differing if not (mine[key] and calls_another_answer(ours, lesson, *key))
    ]
    row(
        lesson,
        n_students,
        *(f"{seconds:.1f}" for seconds in grading),
        f"{grading[0] / grading[1]:.0f}×",
        *(f"{seconds:.1f}" for seconds in feedback),
        f"{feedback[0] / feedback[1]:.0f}×",
        len(mine) - len(differing),
        len(differing) - len(unexplained),
    )
    return [(lesson, *key, mine[key], theirs[key]) for key in unexplained]


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("lessons", nargs="*")
    parser.add_argument("--students", type=int, default=60)
    options = parser.parse_args()
    heading(
        *("Lesson", "Students", "autograde s", "grade s", "Ratio"),
        *("generate_feedback s", "feedback s", "Ratio", "Same marks", "Cost once"),
    )
    disagreements = []
    for name in COURSE.lessons(options.lessons):
        with scratch() as temporary:
            disagreements += compare(name, options.students, temporary)
    assert not disagreements, f"the marks disagree: {disagreements}"
