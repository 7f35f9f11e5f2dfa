"""nbgrader's settings. `olslab` reads this file too."""

from pathlib import Path

from olslab.classroom import hooks as feedback_hooks
from olslab.grading import hooks as grading_hooks

c = get_config()  # noqa: F821
here = Path(__file__).resolve().parent

c.CourseDirectory.course_id = "olslab"
c.CourseDirectory.root = str(here)

# Makes `nbgrader autograde` and Formgrader's buttons repair, contain and score as olslab does.
grading_hooks.configure(c)
# Keeps the hidden tests out of `nbgrader generate_feedback`.
feedback_hooks.configure(c)

# To give late work no marks, once a lesson has a due date:
# c.LateSubmissionPlugin.penalty_method = "zero"
