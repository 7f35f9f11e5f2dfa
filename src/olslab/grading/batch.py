"""Grading a class: many workers, and one writer to the gradebook."""

import itertools
import stat
from collections.abc import Callable, Collection, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, field
from pathlib import Path

from nbgrader import api

from olslab.course.layout import Course
from olslab.errors import Ungradable
from olslab.execution.outputs import storable
from olslab.files import write_whole
from olslab.grading import tables
from olslab.grading.exam import Graded
from olslab.grading.gradebook import open_gradebook
from olslab.grading.lesson import Lesson
from olslab.grading.marks import Result
from olslab.grading.panel import Panel
from olslab.grading.recording import Recorder
from olslab.grading.results import Reader
from olslab.grading.submission import SECRET_FILE, TIMESTAMP_FILE, Submission


@dataclass
class Batch:
    n_graded: int = 0
    # By lesson.
    results: dict[str, list[Result]] = field(default_factory=dict)
    # A line for each change of marks that `olslab grade` has not listed yet.
    changes: list[str] = field(default_factory=list)
    # What went wrong, and is in no result.
    faults: list[str] = field(default_factory=list)

    @property
    def is_complete(self) -> bool:
        return not self.faults and not any(r.problem for rs in self.results.values() for r in rs)


def grade_class(
    course: Course,
    names: Sequence[str],
    panel: Panel,
    *,
    jobs: int,
    force: bool = False,
    students: Collection[str] | None = None,
    on_progress: Callable[[int, int], object] = lambda done, total: None,
) -> Batch:
    """Grade what is new or changed, for these students or for all."""
    lessons, batch = [Lesson(course, name) for name in names], Batch()
    with open_gradebook(course) as book:
        everyone = {s: ok for lesson in lessons for s, ok in _submissions(book, lesson, students)}
        pending = [submission for submission, is_done in everyone.items() if force or not is_done]
        # A folder's name can hold bytes that are not text, which the gradebook cannot store.
        for each in [each for each in pending if storable(each.student) != each.student]:
            batch.faults.append(f"Rename {each.folder.parent}: its name is not UTF-8 text.")
            pending.remove(each)
        on_progress(0, len(pending))
        to_grade = list(dict.fromkeys(submission.lesson for submission in pending))
        for lesson in to_grade:
            panel.rehearse(lesson)
        recorders = {lesson: Recorder(book, lesson) for lesson in to_grade}
        for done, (submission, future) in enumerate(_graded(pending, panel, jobs), start=1):
            try:
                graded = future.result()
            except Ungradable as problem:
                if everyone[submission]:
                    batch.faults.append(f"{submission.student} keeps their marks. {problem}")
                else:
                    recorders[submission.lesson].record_problem(submission, str(problem))
            else:
                # The files come first: the gradebook's commit is what marks the work as done.
                _write_autograded(submission, graded)
                recorders[submission.lesson].record(submission, graded)
                batch.n_graded += 1
            on_progress(done, len(pending))
        for lesson in lessons:
            _conclude(book, lesson, students, batch)
    return batch


def _submissions(
    book: api.Gradebook, lesson: Lesson, students: Collection[str] | None
) -> Iterator[tuple[Submission, bool]]:
    """Each with whether its marks are up to date."""
    gradings = tables.gradings(book, lesson.name, {})
    marked = {each.student_id for each in book.assignment_submissions(lesson.name)}
    for student in lesson.course.students(lesson.name):
        if students is None or student in students:
            submission, grading = Submission(lesson, student), gradings.get(student)
            # Taken before grading, so that a file which changes meanwhile is graded again.
            is_done = submission.basis == (grading and grading.basis)
            yield submission, is_done and student in marked and submission.autograded.is_file()


def _conclude(
    book: api.Gradebook, lesson: Lesson, students: Collection[str] | None, batch: Batch
) -> None:
    """Changes count as listed only by a run for the whole class, which prints them."""
    reader = Reader(book, lesson)
    results = batch.results[lesson.name] = reader.results(students)
    rows = reader.rows(students)
    gradings = tables.gradings(book, lesson.name, {})
    for result in results:
        if grading := result.marks and gradings.get(result.student):
            # For `nbgrader export`. olslab works penalties out whenever it reads.
            rows[result.student].late_submission_penalty = result.late_penalty or None
            who = f"{lesson.name}: {result.student} {result.name}".strip()
            batch.changes += [f"{who}: {c}" for c in grading.changes[grading.n_changes_listed :]]
            if students is None:
                grading.n_changes_listed = len(grading.changes)
    book.db.commit()


def _graded(
    pending: Sequence[Submission], panel: Panel, jobs: int
) -> Iterator[tuple[Submission, Future[Graded]]]:
    """Only a few results wait at a time, so memory does not grow with the class."""
    queue = iter(pending)
    running: dict[Future[Graded], Submission] = {}
    pool = ThreadPoolExecutor(jobs)
    try:
        while True:
            for submission in itertools.islice(queue, 2 * jobs - len(running)):
                running[pool.submit(panel.grade, submission)] = submission
            if not running:
                return
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                yield running.pop(future), future
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def _write_autograded(submission: Submission, graded: Graded) -> None:
    # nbgrader leaves files read-only, and Windows will not replace those.
    for file in filter(Path.is_file, submission.autograded.parent.glob("*")):
        file.chmod(file.stat().st_mode | stat.S_IWUSR)
    write_whole(submission.autograded, graded.notebook_text)
    # Formgrader counts a submission as graded only if the two timestamps are equal.
    for name in (TIMESTAMP_FILE, SECRET_FILE):
        original, copy = submission.folder / name, submission.autograded.with_name(name)
        if original.is_file() and not original.is_symlink():
            write_whole(copy, original.read_bytes())
        else:
            copy.unlink(missing_ok=True)
