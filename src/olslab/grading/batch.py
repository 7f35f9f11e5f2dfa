"""Grading a class: many workers, and one writer to the gradebook."""

import itertools
import shutil
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait

from nbgrader import api

from olslab.course.layout import Course
from olslab.errors import Ungradable
from olslab.execution.launcher import Launcher
from olslab.files import write_whole
from olslab.grading.gradebook import open_gradebook, records
from olslab.grading.lesson import Lesson
from olslab.grading.recording import Recorder
from olslab.grading.results import Result, load_results
from olslab.grading.scoring import Graded, grade, launcher_for
from olslab.grading.submission import SECRET_FILE, TIMESTAMP_FILE, Submission


def grade_class(
    course: Course,
    names: Sequence[str],
    *,
    jobs: int,
    force: bool = False,
    contained: bool = True,
    on_progress: Callable[[int, int], object] = lambda done, total: None,
) -> tuple[int, dict[str, list[Result]]]:
    """Grade what is new or changed. Returns how many were graded, and everyone's results."""
    lessons = [Lesson(course, name) for name in names]
    with (
        launcher_for(course, lessons, contained=contained) as launcher,
        open_gradebook(course) as book,
    ):
        recorders = {lesson: Recorder(book, lesson) for lesson in lessons}
        pending = [each for lesson in lessons for each in _pending(book, lesson, force)]
        on_progress(0, len(pending))
        n_graded = 0
        for done, (submission, future) in enumerate(_graded(pending, launcher, jobs), start=1):
            recorder = recorders[submission.lesson]
            try:
                graded = future.result()
            except Ungradable as problem:
                shutil.rmtree(submission.autograded.parent, ignore_errors=True)
                recorder.record_problem(submission, str(problem))
            else:
                # The files come first: the gradebook's commit is what marks the work as done.
                _write_autograded(submission, graded)
                recorder.record(submission, graded)
                n_graded += 1
            on_progress(done, len(pending))
        return n_graded, {lesson.name: load_results(book, lesson) for lesson in lessons}


def _pending(book: api.Gradebook, lesson: Lesson, force: bool) -> Iterator[Submission]:
    known = records(book, lesson.name)
    marked = {each.student_id for each in book.assignment_submissions(lesson.name)}
    for student in lesson.course.students(lesson.name):
        submission, record = Submission(lesson, student), known.get(student)
        # Taken before grading, so that a file which changes meanwhile is graded again.
        fingerprint = submission.fingerprint
        is_done = record and not record.problem and record.fingerprint == fingerprint
        if force or not (is_done and student in marked and submission.autograded.is_file()):
            yield submission


def _graded(
    pending: Sequence[Submission], launcher: Launcher, jobs: int
) -> Iterator[tuple[Submission, Future[Graded]]]:
    """Only a few results wait at a time, so memory does not grow with the class."""
    queue = iter(pending)
    running: dict[Future[Graded], Submission] = {}
    pool = ThreadPoolExecutor(jobs)
    try:
        while True:
            for submission in itertools.islice(queue, 2 * jobs - len(running)):
                running[pool.submit(grade, submission, launcher)] = submission
            if not running:
                return
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                yield running.pop(future), future
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def _write_autograded(submission: Submission, graded: Graded) -> None:
    write_whole(submission.autograded, graded.notebook_text())
    # Formgrader counts a submission as graded only if the two timestamps are equal.
    for name in (TIMESTAMP_FILE, SECRET_FILE):
        original, copy = submission.folder / name, submission.autograded.with_name(name)
        if original.is_file() and not original.is_symlink():
            write_whole(copy, original.read_bytes())
        else:
            copy.unlink(missing_ok=True)
