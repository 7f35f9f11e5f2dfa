"""Grading a class: many workers, and one writer to the gradebook."""

import itertools
import shutil
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait

from nbgrader import api

from olslab.course.layout import Course
from olslab.errors import CourseError, MachineFault, Ungradable
from olslab.execution.outputs import storable
from olslab.files import write_whole
from olslab.grading.exam import Graded
from olslab.grading.gradebook import open_gradebook, records
from olslab.grading.lesson import Lesson
from olslab.grading.panel import Panel
from olslab.grading.recording import Recorder
from olslab.grading.results import Result, load_results
from olslab.grading.submission import SECRET_FILE, TIMESTAMP_FILE, Submission


def grade_class(
    course: Course,
    names: Sequence[str],
    panel: Panel,
    *,
    jobs: int,
    force: bool = False,
    on_progress: Callable[[int, int], object] = lambda done, total: None,
) -> tuple[int, dict[str, list[Result]]]:
    """Grade what is new or changed. Returns how many were graded, and everyone's results."""
    lessons = [Lesson(course, name) for name in names]
    with open_gradebook(course) as book:
        recorders = {lesson: Recorder(book, lesson) for lesson in lessons}
        everyone = {each: ok for lesson in lessons for each, ok in _submissions(book, lesson)}
        up_to_date = {submission for submission, is_done in everyone.items() if is_done}
        pending = [submission for submission in everyone if force or submission not in up_to_date]
        # A folder's name can hold bytes that are not text, which the gradebook cannot store.
        unnamed = [each for each in pending if storable(each.student) != each.student]
        faults = [f"Rename {each.folder.parent}: its name is not UTF-8 text." for each in unnamed]
        pending = [each for each in pending if each not in unnamed]
        on_progress(0, len(pending))
        for lesson in dict.fromkeys(submission.lesson for submission in pending):
            panel.rehearse(lesson)
        n_graded = 0
        for done, (submission, future) in enumerate(_graded(pending, panel, jobs), start=1):
            recorder = recorders[submission.lesson]
            try:
                graded = future.result()
            except Ungradable as problem:
                if isinstance(problem, MachineFault) and submission in up_to_date:
                    faults.append(f"{submission.student} keeps their earlier marks. {problem}")
                    continue
                shutil.rmtree(submission.autograded.parent, ignore_errors=True)
                recorder.record_problem(submission, str(problem))
            else:
                # The files come first: the gradebook's commit is what marks the work as done.
                _write_autograded(submission, graded)
                recorder.record(submission, graded)
                n_graded += 1
            on_progress(done, len(pending))
        if faults:
            raise CourseError("\n".join(faults))
        return n_graded, {lesson.name: load_results(book, lesson) for lesson in lessons}


def _submissions(book: api.Gradebook, lesson: Lesson) -> Iterator[tuple[Submission, bool]]:
    """Each with whether its marks are up to date."""
    known = records(book, lesson.name)
    marked = {each.student_id for each in book.assignment_submissions(lesson.name)}
    for student in lesson.course.students(lesson.name):
        submission, record = Submission(lesson, student), known.get(student)
        # Taken before grading, so that a file which changes meanwhile is graded again.
        fingerprint = submission.fingerprint
        is_done = record and not record.problem and record.fingerprint == fingerprint
        yield submission, bool(is_done and student in marked and submission.autograded.is_file())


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
    write_whole(submission.autograded, graded.notebook_text)
    # Formgrader counts a submission as graded only if the two timestamps are equal.
    for name in (TIMESTAMP_FILE, SECRET_FILE):
        original, copy = submission.folder / name, submission.autograded.with_name(name)
        if original.is_file() and not original.is_symlink():
            write_whole(copy, original.read_bytes())
        else:
            copy.unlink(missing_ok=True)
