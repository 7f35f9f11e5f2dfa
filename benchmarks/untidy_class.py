"""Grading notebooks that defeat the shortcuts: those that the Run All test generates.

Usage: python benchmarks/untidy_class.py [LESSON...]
"""

import sys

from timing import COURSE, course_copy, heading, row, scratch, timed

N_STUDENTS = 60

if __name__ == "__main__":
    sys.path.insert(0, str(COURSE.root / "grader_tests"))
    from grading.untidy import Student

    heading("Lesson", "Students", "grade s", "per student")
    for lesson in COURSE.lessons(sys.argv[1:] or ["1", "4", "10"]):
        with scratch() as folder:
            course = course_copy(folder / "course")
            for seed in range(N_STUDENTS):
                Student(lesson, seed).notebook.hand_in(course, f"s{seed:04}", lesson)
            seconds = timed("olslab", course.root, "grade")
            row(lesson, N_STUDENTS, seconds, seconds / N_STUDENTS)
