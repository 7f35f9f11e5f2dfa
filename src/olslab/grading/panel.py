"""The judges at work on a course's submissions. It loads quickly, without nbgrader."""

import atexit
import contextlib
import dataclasses
import sys
import threading
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from olslab.course import cells
from olslab.course.layout import Course
from olslab.course.syntax import imports
from olslab.errors import CourseError, NotContained
from olslab.execution import containment
from olslab.execution.judges import OPT_OUT_VARIABLE, Judges
from olslab.grading.exam import Graded
from olslab.locations import HELD_BACK

if TYPE_CHECKING:
    from olslab.grading.lesson import Lesson
    from olslab.grading.submission import Submission

_TASKS = "olslab.grading.scoring"
_SECONDS_KEPT = 20


class Panel:
    def __init__(self, judges: Judges, course: Course, lessons: Iterable[str]) -> None:
        """Starts loading the libraries that these lessons use."""
        self._judges = judges
        for lesson in lessons:
            for setup in cells.with_role(course.read_source(lesson), cells.Role.SETUP):
                judges.preload(imports(setup.source))

    def rehearse(self, lesson: "Lesson") -> None:
        """Refuses to go on unless containment works, or the instructor has opted out of it."""
        course = lesson.course
        for readable in containment.readable_paths() if self._judges.contained else ():
            if course.root.resolve().is_relative_to(readable):
                raise CourseError(f"Student code can read {readable}. Move the course out of it.")
        secrets = [course.source(lesson.name), *(course.root / HELD_BACK).glob("*")]
        try:
            if self._judges.contained and sys.platform != "linux":
                raise NotContained("it needs Linux, which on Windows means WSL2")
            self._judges.ask(f"{_TASKS}:rehearse", lesson.exam, secrets)
        except NotContained as cause:
            raise CourseError(
                f"Student code cannot be contained here: {cause}. Grade on a Linux host with "
                "Landlock and libseccomp, or let the code run with all of your own rights: "
                "`olslab grade --no-containment`, or for nbgrader's own commands set "
                f"{OPT_OUT_VARIABLE}=1."
            ) from None

    def grade(self, submission: "Submission") -> Graded:
        timestamp = submission.timestamp()
        handed_in = submission.folder, submission.files, submission.documents
        graded = self._judges.ask(f"{_TASKS}:grade", submission.lesson.exam, *handed_in)
        return dataclasses.replace(graded, timestamp=timestamp)


class StandingPanel:
    """Formgrader asks for one submission at a time, so the judges wait a while for the next."""

    def __init__(self) -> None:
        self._lock = threading.RLock()
        self._open = contextlib.ExitStack()
        self._panel: Panel | None = None
        self._purpose: object = None
        self._timer: threading.Timer | None = None
        atexit.register(self._close)

    @contextlib.contextmanager
    def for_lesson(self, lesson: "Lesson") -> Iterator[Panel]:
        with self._lock:
            if self._timer:
                self._timer.cancel()
            # Judges that were started before a check was edited still have the old one.
            if self._purpose != (purpose := (lesson.course.root, lesson.basis)):
                self._close()
            try:
                if self._panel is None:
                    panel = Panel(self._open.enter_context(Judges()), lesson.course, [lesson.name])
                    self._panel, self._purpose = panel, purpose
                yield self._panel
            except BaseException:
                self._close()
                raise
            self._timer = threading.Timer(_SECONDS_KEPT, self._close)
            self._timer.daemon = True
            self._timer.start()

    def _close(self) -> None:
        with self._lock:
            self._panel = None
            self._open.close()
