"""File names as Canvas, Moodle and people write them. All names are made up."""

from pathlib import PurePosixPath

import pytest

from olslab.classroom.owners import owners

L = "10_capstone"


def owners_of(*names):
    return list(owners([PurePosixPath(name) for name in names], L).values())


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
    ],
)
def test_plain(names, students):
    assert [owner and owner.student for owner in owners_of(*names)] == students
