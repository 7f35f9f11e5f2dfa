"""The instructor's commands as the class grows.

Usage: python benchmarks/class_sizes.py [LESSON]
"""

import sys

from timing import COURSE, heading, row, scratch, timed

from olslab.classroom.demo import DOWNLOAD, SHEET

if __name__ == "__main__":
    [lesson] = COURSE.lessons(sys.argv[1:] or ["7"])
    heading(
        *("Students", "demo", "collect", "grade", "per student", "peak MB", "grade, unchanged"),
        *("feedback", "export", "export --into", "report"),
    )
    for n_students in (10, 60, 600, 1000):
        with scratch() as folder:
            memory = []
            options = ("--lesson", lesson, "--students", n_students)
            demo = timed("olslab", COURSE.root, "demo", folder, *options)
            collect = timed("olslab", folder, "collect", lesson, DOWNLOAD)
            grade = timed("olslab", folder, "grade", memory=memory)
            later = [["grade"], ["feedback"], ["export"], ["export", "--into", SHEET], ["report"]]
            rest = [timed("olslab", folder, *command) for command in later]
            row(n_students, demo, collect, grade, grade / n_students, round(max(memory)), *rest)
