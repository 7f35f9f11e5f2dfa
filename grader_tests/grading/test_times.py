"""A time means what it says, or is refused."""

from datetime import datetime

import pytest
from courses import LESSON, Notebook, gradebook, mark_by_hand, olslab, results, run

from olslab.errors import BadTime
from olslab.grading.times import in_utc

TEN_AT_NIGHT = datetime(2027, 3, 2, 22)


@pytest.mark.parametrize(
    "text",
    [
        *(f"2027-03-02 17:00:00{zone}" for zone in (" -0500", " -05:00", "-05:00", "-05", " -5")),
        *(f"2027-03-02 17:00 {zone}" for zone in ("EST", "est", "UTC-5", "GMT-05:00", "−05:00")),
        *(f"2027-03-02 22:00:00{zone}" for zone in ("", "Z", " UTC", ".000000 UTC", " +0000")),
        "2027-03-02 17:00 America/New_York",
        "2027-03-02T17:00 -0500",
        "20270302T220000Z",
        "2027-03-02 14:00:00 PST",
        "2027-03-02 23:00:00 CET",
        "2027-03-03 03:30 +5:30",
        "2027-03-03 00:00 UTC+2",
        "2 March 2027, 5pm EST",
        "March 2, 2027 5:00 PM -05:00",
        "Tue, 02 Mar 2027 17:00:00 -0500",
        "Tue Mar  2 17:00:00 EST 2027",
        "Tue Mar 02 2027 17:00:00 GMT-0500 (Eastern Standard Time)",
    ],
)
def test_a_usual_spelling_is_read_rightly(text):
    assert in_utc(text) == TEN_AT_NIGHT


def test_summer_time_is_known():
    assert in_utc("2027-07-02 18:00 America/New_York") == TEN_AT_NIGHT.replace(month=7)


@pytest.mark.parametrize(
    "text",
    [
        *(f"2027-03-02 17:00 {zone}" for zone in ("CST", "IST", "BST", "ET", "Mars/Base", "+25")),
        "02/03/2027 17:00",
        "27-03-02 17:00",
        "2027-03-02",
        "2027-03 17:00",
        "2 March 17:00",
        "17:00",
        "2027-02-30 17:00",
        "2027-03-14 02:30 America/New_York",
        "2027-11-07 01:30 America/New_York",
        "2027-03-02 17.30 -05:00",
        "2027-03-02 17 -05:00",
        "2027-03-02 PST 17:00",
        "soon",
    ],
)
def test_an_uncertain_one_is_refused(text):
    with pytest.raises(BadTime):
        in_utc(text)


def test_nbgraders_own_command_sets_the_due_date_that_was_typed(course):
    add = "db", "assignment", "add", LESSON
    run("nbgrader", course, *add, "--duedate=2027-03-02 17:00:00 -0500")
    printed = run("nbgrader", course, *add, "--duedate=2027-03-02 17:00:00 CST", status=1)
    assert "not the name of one time zone" in printed
    assert "Traceback" not in printed
    with gradebook(course) as book:
        assert book.find_assignment(LESSON).duedate == TEN_AT_NIGHT

    for student, time in (("late", "17:01:00 -0500"), ("early", "23:59:00 +0200")):
        stamp = Notebook.solved().hand_in(course, student).with_name("timestamp.txt")
        stamp.write_text(f"2027-03-02 {time}")
    olslab(course, "grade")
    assert {s: r.is_late for s, r in results(course).items()} == {"late": True, "early": False}


def test_with_no_due_date_there_is_no_penalty(course):
    course.config.LateSubmissionPlugin.penalty_method = "zero"
    Notebook.solved().hand_in(course, "a").with_name("marked_late.txt").touch()
    olslab(course, "grade")
    mark_by_hand(course, "a", 3)
    assert (results(course)["a"].is_late, results(course)["a"].total) == (True, 17)
