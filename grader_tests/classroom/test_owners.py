"""File names as Canvas, Moodle and people write them. All names are made up."""

from pathlib import PurePosixPath

import pytest

from olslab.classroom.layouts import read_layout
from olslab.errors import CourseError

L = "10_capstone"


def owners_of(*names, known=None, handed_in=()):
    paths = [PurePosixPath(name) for name in names]
    return list(map(read_layout(paths, ["01_concepts", L], known or {}, handed_in), paths))


@pytest.mark.parametrize(
    ("name", "student", "is_late"),
    [
        (f"student1_40117_9930021_{L}.ipynb", "40117", False),
        (f"student1_LATE_40117_9930021_{L}-1.ipynb", "40117", True),
        (f"student1_late_40117_9930021_{L} (2).ipynb", "40117", True),
        (f"étudiant_un_40117_9930021_{L}-3f2b8c1e-7a40-4d55.ipynb", "40117", False),
        (f"student_2_40117_9930021_{L}.ipynb", "40117", False),
        (f"student_2024_40117_9930021_{L}.ipynb", "40117", False),
        (f"student1_40117_9930021_12345678_{L}.ipynb", "40117", False),
        (f"team_101_40117_9930021_{L}.ipynb", "40117", False),
        (f"team_101_LATE_40117_9930021_{L}.ipynb", "40117", True),
        (f"student1_7_9930021_{L}.ipynb", "7", False),
        ("student1_40117_9930021_late_work.ipynb", "40117", False),
        (f"anon_k3Xq9_9930412_{L}.ipynb", "anon_k3Xq9", False),
        (f"LATE_anon_Zt71b_9930455_{L}.ipynb", "anon_Zt71b", True),
    ],
)
def test_canvas(name, student, is_late):
    owner, *_ = owners_of(name, f"b_501_9930001_{L}.ipynb", f"c_502_9930002_{L}.ipynb")
    assert (owner.student, owner.is_late) == (student, is_late)


@pytest.mark.parametrize(
    "name",
    [
        f"Student O'Ne_5120_assignsubmission_file_{L}.ipynb",
        f"Student O'Ne_5120_assignsubmission_file_/{L}.ipynb",
        f"download/Student O'Ne_5120_assignsubmission_file/sub/a_1_2_{L}.ipynb",
    ],
)
def test_moodle(name):
    owner, stray = owners_of(name, "solutions.ipynb")
    assert (owner.student, owner.name, stray) == ("5120", "Student O'Ne", None)


@pytest.mark.parametrize(
    ("names", "students"),
    [
        (["s1.ipynb", "s-2.ipynb", "s3 (1).ipynb"], ["s1", "s-2", "s3"]),
        ([f"s_2024_{L}.ipynb", f"{L}_s2.ipynb", f"{L}.ipynb"], ["s_2024", "s2", None]),
        ([f"s1/{L}.ipynb", f"s2/{L}/{L}.ipynb"], ["s1", "s2"]),
        ([f"class/s1/{L}.ipynb", f"class/s2/{L}.ipynb"], ["s1", "s2"]),
        (["class/s1.ipynb", "class/s2.ipynb"], ["s1", "s2"]),
        ([f"s1/{L}.ipynb", f"s1/{L} (1).ipynb"], ["s1", "s1"]),
        (["s1/hw_2027_10_02.ipynb", "s2/hw_2027_10_03.ipynb"], ["s1", "s2"]),
        (["s1_5_2027_a.ipynb", "s2_5_2027_a.ipynb"], ["s1_5_2027_a", "s2_5_2027_a"]),
        (["s1/homework.ipynb"], ["s1"]),
        ([f"s1/{L}/{L}.ipynb"], ["s1"]),
        ([f"s[1]*/{L}.ipynb"], ["s_1__"]),
        ([f"s1/work/{L}.ipynb"], ["s1"]),
        ([f"s1/olslab/work/{L}.ipynb", "s1/olslab/work/backups/lesson 10.ipynb"], ["s1", "s1"]),
        (["s1/draft.ipynb", "s1/final v2.ipynb"], ["s1", "s1"]),
        (["s1_20270301_120000_a.ipynb"], ["s1_20270301_120000_a"]),
        ([f"work/{L}.ipynb"], [None]),
        (["Untitled.ipynb", "homework 3.ipynb", "s1.ipynb"], [None, None, "s1"]),
        (["s1.json", "s2.ipynb.txt", "s3.x.IPYNB"], ["s1", "s2", "s3.x"]),
        ([f"stats/s{n}.ipynb" for n in range(5)], [f"s{n}" for n in range(5)]),
        (["s1/a.ipynb", "s1/b.ipynb", "s2/a.ipynb", "s3/a.ipynb"], ["s1", "s1", "s2", "s3"]),
    ],
)
def test_plain(names, students):
    assert [owner and owner.student for owner in owners_of(*names)] == students


@pytest.mark.parametrize(
    ("names", "cause"),
    [
        ([f"stat_301_100200{n}_10_x.ipynb" for n in range(3)], "3 notebooks have 301"),
        ([f"stat_301_100200{n}_s{n}.ipynb" for n in range(2)], "2 notebooks have 301"),
        ([f"stat_30{n % 2}_100200{n}_x.ipynb" for n in range(6)], "3 notebooks have 300"),
        (["a_101_9001_x.ipynb", "b_101_9002_y.ipynb", "c_102_9003_x.ipynb"], "have 101"),
        ([f"team_10{n}_4011{n}_993002{n}_x.ipynb" for n in range(3)], "may be 100 or 40110"),
        ([f"Lesson_4_100{n}_attempt_2027-03-02-10-15-00_x.ipynb" for n in range(3)], "Blackboard"),
        (["s1/ridge.ipynb", "s1/lasso.ipynb"], "'s1' may be a student"),
        ([f"s1/stats/{L}.ipynb"], "'s1' may be a student"),
        (["stats/s1.ipynb"], "'stats' may be a student"),
        ([f"A/s1/{L}.ipynb", f"A/s2/{L}.ipynb", f"B/s3/{L}.ipynb"], "'A' may hold several"),
        (["secA/s1.ipynb", "secB/s2.ipynb"], "'secA' may hold several"),
        ([f"a:b/{L}.ipynb", f"a?b/{L}.ipynb"], "the same student"),
        ([f"Kim/{L}.ipynb", f"kim/{L}.ipynb"], "the same student"),
    ],
)
def test_a_doubt_is_a_refusal(names, cause):
    with pytest.raises(CourseError, match=cause):
        owners_of(*names)


@pytest.mark.parametrize("student", ["s1", "stats"])
def test_an_id_that_is_known_settles_a_doubt(student):
    assert owners_of("stats/s1.ipynb", known={student: ""})[0].student == student


def test_moodles_default_group_has_an_owner():
    [owner] = owners_of(f"Default group_assignsubmission_file/{L}.ipynb")
    assert (owner.student, owner.name) == ("Default group", "Default group")


@pytest.mark.parametrize(
    ("known", "student"),
    [
        ({"7": "Team Blue"}, "7-2"),
        ({"7": "Team Blue", "7-2": "Student One"}, "7-2"),
        ({"7": "Student One"}, "7"),
        ({"7": "Teilnehmer", "8": "Teilnehmer"}, "7-2"),
    ],
)
def test_a_moodle_group_and_a_participant_with_one_number_stay_two(known, student):
    [owner] = owners_of(f"Student One_7_assignsubmission_file/{L}.ipynb", known=known)
    assert owner.student == student


def test_a_blind_submission_gets_its_name_only_from_the_same_assignment():
    named, blind = (f"{name}_7_assignsubmission_file/x.ipynb" for name in ("S One", "Participant"))
    known = {"7": "S One", "7-2": "Participant"}
    assert owners_of(blind, known={"7": "S One"}, handed_in=["7"])[0].student == "7-2"
    assert owners_of(named, known=known, handed_in=["7-2"])[0].student == "7-2"
    assert owners_of(named, known=known)[0].student == "7"
