"""The error that the command line shows as a message, without a traceback."""


class CourseError(Exception):
    """Something that the user can put right. The message names the cause."""


class Ungradable(CourseError):
    """A notebook that cannot be given a mark, not even a zero."""


class WrongLesson(Ungradable):
    """A sound notebook, but not the lesson that it was handed in for."""


class OtherLesson(WrongLesson):
    """It is another of the course's lessons."""


class MachineFault(Ungradable):
    """The grading machine failed, which says nothing about the work."""


class BrokenSetup(CourseError):
    """The set-up cell failed, so no result would say anything about the answers."""


class NotContained(CourseError):
    """Student code would not be contained. The message is the cause, as the end of a sentence."""


class BadTime(CourseError, ValueError):
    """A date and time whose meaning is not certain. nbgrader expects a ValueError."""
