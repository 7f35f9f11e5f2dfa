"""Filling in Canvas and Moodle sheets, as downloaded and as a spreadsheet saves them again."""

import csv
import io
import unicodedata

import pytest

from olslab.classroom.export import plain_csv
from olslab.classroom.fill import fill
from olslab.classroom.sheets import Sheet
from olslab.errors import CourseError
from olslab.execution.verdict import Verdict
from olslab.grading.marks import Mark, Result

L = "03_sklearn"


def result(student, automatic, written, name="", **more):
    marks = [
        Mark("test_a", "a", 14, automatic, Verdict("passed")),
        Mark("w", "w", 6, written, None),
    ]
    return Result(student, name, marks=marks, **more)


RESULTS = [
    result("101", 14, 4.5, "Élève Un"),
    result("102", 14, None),
    Result("103", "", problem="It is empty."),
    result("104", 0, 0),
    result("999", 14, 6),
]
CANVAS = [
    ["Student", "ID", "SIS Login ID", "Section", "Quiz 3 (7)", "Lesson 3 (8)", "Current Score"],
    ["", "", "", "", "", "Manual Posting", ""],
    ["    Points Possible", "", "", "", "5.00", "20.00", "(read only)"],
    ["Un, Élève", "101", "s1", "A", "4.00", "", "80.00"],
    ["Two, Student", "102", "s2", "A", "EX", "1.00", ""],
    ["=Three", "103", "s3", "A", "", "", ""],
    ["Four, Student", "104", "s4", "A", "", "", ""],
    ["Five, Student", "105", "s5", "A", "", "", ""],
]
MOODLE = [
    ["Identifier", "Full name", "Grade", "Maximum Grade", "Last modified (grade)", "Feedback"],
    ["Participant 101", "Élève Un", "", "20.00", "-", 'Two\nlines, "quoted"'],
    ["Participant 102", "Student Two", "1.00", "20.00", "-", ""],
    ["Participant 103", "Student Three", "", "20.00", "-", ""],
    ["Participant 104", "Student Four", "", "20.00", "-", ""],
    ["Participant 105", "Student Five", "", "20.00", "-", ""],
]


def with_cells(rows, changes):
    return [[changes.get((i, j), cell) for j, cell in enumerate(row)] for i, row in enumerate(rows)]


def filled(tmp_path, rows, results=RESULTS, column=None, encoding="utf-8", delimiter=","):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(rows)
    (tmp_path / "sheet.csv").write_bytes(text.getvalue().encode(encoding))
    sheet = Sheet.read(tmp_path / "sheet.csv")
    notes = fill(sheet, {L: results}, column)
    back = io.StringIO(sheet.to_bytes().decode(encoding), newline="")
    return list(csv.reader(back, delimiter=delimiter)), "\n".join(notes)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252"])
@pytest.mark.parametrize(("delimiter", "point"), [(",", "."), (";", ","), ("\t", ".")])
@pytest.mark.parametrize(("rows", "first", "column"), [(CANVAS, 3, 5), (MOODLE, 1, 2)])
def test_only_final_marks_are_written(tmp_path, rows, first, column, encoding, delimiter, point):
    rows = [[cell.replace(".", point) for cell in row] for row in rows]
    after, notes = filled(tmp_path, rows, encoding=encoding, delimiter=delimiter)
    marks = {(first, column): f"18{point}50", (first + 3, column): f"0{point}00"}
    expected = with_cells(rows, marks)
    if first == 3:
        # Canvas would take the other cells as changes, and undo any newer mark.
        expected = [[*expected[row][:4], expected[row][5]] for row in (0, 1, 2, 3, 6)]
    assert after == expected
    for note in ("999 is unmatched", "not marked yet", "It is empty.", "sheet's ids 105"):
        assert note in notes


def test_marks_are_scaled_to_the_sheets_maximum(tmp_path):
    after, notes = filled(tmp_path, with_cells(CANVAS, {(2, 5): "100"}))
    assert (after[3][4], "scaled" in notes) == ("92.50", True)


@pytest.mark.parametrize(("cell", "why"), [("EX", "excused"), ("N/A", "Canvas has N/A")])
def test_a_canvas_cell_that_takes_no_mark_is_left_out(tmp_path, cell, why):
    after, notes = filled(tmp_path, with_cells(CANVAS, {(3, 5): cell}))
    assert [row[1] for row in after[3:]] == ["104"]
    assert f"is left as it was: {why}" in notes


@pytest.mark.parametrize(
    ("heading", "cell", "why"),
    [("Status", "Draft (not submitted)", "a draft"), ("Grade can be changed", "No", "cannot be")],
)
def test_a_moodle_row_that_takes_no_mark_is_left_alone(tmp_path, heading, cell, why):
    after, notes = filled(tmp_path, with_cells(MOODLE, {(0, 5): heading, (1, 5): cell}))
    assert (after[1][2], why in notes) == ("", True)


@pytest.mark.parametrize(
    ("rows", "place", "maximum", "mark"),
    [
        (MOODLE, (1, 3), "20.000", "18.50"),
        (MOODLE, (1, 3), "20,000", "18,50"),
        (MOODLE, (1, 3), "1000.00000", "925.00"),
        (CANVAS, (2, 5), "1,000.00", "925.00"),
        (CANVAS, (2, 5), "1.000,00", "925,00"),
        (CANVAS, (2, 5), "1\u202f000,00", "925,00"),
    ],
)
def test_a_maximum_is_read_as_each_lms_writes_it(tmp_path, rows, place, maximum, mark):
    after, _ = filled(tmp_path, with_cells(rows, {place: maximum}))
    assert (after[1][2] if rows is MOODLE else after[3][4]) == mark


def test_a_very_long_cell_passes_through(tmp_path):
    essay = "word " * 40_000
    assert filled(tmp_path, with_cells(MOODLE, {(1, 5): essay}))[0][1][5] == essay


def test_anonymous_work_is_told_why_it_matches_nobody(tmp_path):
    with pytest.raises(CourseError, match="anonymous grading"):
        filled(tmp_path, CANVAS, [result("anon_k3Xq9", 14, 6)])


def test_a_plain_folders_student_is_found_by_login(tmp_path):
    after, notes = filled(tmp_path, CANVAS, [result("s5", 10, 1, late_penalty=2)])
    assert after[3:] == [[*CANVAS[7][:4], "9.00"]]
    assert "with a penalty of 2" in notes


def test_a_moodle_groups_number_does_not_mark_a_stranger(tmp_path):
    after, notes = filled(tmp_path, MOODLE, [result("105", 14, 6, "Team Blue"), RESULTS[0]])
    assert (after[5][2], "Team Blue is unmatched" in notes) == ("", True)
    rows = with_cells(MOODLE, {(0, 5): "Group", (3, 5): "Team Blue", (4, 5): "Team Blue"})
    after, _ = filled(tmp_path, rows, [result("105", 14, 6, "Team Blue")])
    assert [row[2] for row in after[3:]] == ["20.00", "20.00", ""]


@pytest.mark.parametrize("full_name", ["学生一", "Студент Один", "Participant 105", ""])
def test_a_groups_number_does_not_mark_someone_whose_name_cannot_be_compared(tmp_path, full_name):
    rows = with_cells(MOODLE, {(5, 1): full_name})
    assert filled(tmp_path, rows, [result("105", 14, 6, "Team Blue"), RESULTS[0]])[0][5][2] == ""


@pytest.mark.parametrize("name", ["学生一", "Студент Один", "Student O'Ne-Two"])
def test_a_name_in_any_script_matches_itself(tmp_path, name):
    after, _ = filled(tmp_path, with_cells(MOODLE, {(5, 1): name}), [result("105-2", 14, 6, name)])
    assert after[5][2] == "20.00"


@pytest.mark.parametrize(
    ("in_sheet", "in_download"),
    [("Team_1", "Team 1"), ("Lab 2: Tue", "Lab 2 Tue"), ("Default group", "Default group")],
)
def test_a_group_is_found_under_the_name_that_moodle_gives_its_folder(
    tmp_path, in_sheet, in_download
):
    rows = with_cells(MOODLE, {(0, 5): "Group", (3, 5): in_sheet, (4, 5): in_sheet})
    after, _ = filled(tmp_path, rows, [result("105", 14, 6, in_download)])
    assert [row[2] for row in after[3:]] == ["20.00", "20.00", ""]


def test_two_groups_with_one_folder_name_get_no_mark(tmp_path):
    rows = with_cells(MOODLE, {(0, 5): "Group", (3, 5): "Team_1", (4, 5): "Team 1"})
    after, _ = filled(tmp_path, rows, [result("9", 14, 6, "Team 1"), RESULTS[0]])
    assert [row[2] for row in after[3:]] == ["", "", ""]


@pytest.mark.parametrize(("name", "mark"), [("someoneelse", []), ("Student Five", ["20.00"])])
def test_a_number_is_taken_for_a_login_only_if_the_name_agrees(tmp_path, name, mark):
    rows = with_cells(CANVAS, {(7, 2): "777"})
    after, _ = filled(tmp_path, rows, [RESULTS[0], result("777", 14, 6, name)])
    assert [row[4] for row in after[4:]] == mark


def test_canvas_columns_in_another_order_keep_their_ids(tmp_path):
    after, _ = filled(tmp_path, [[row[0], *row[:0:-1]] for row in CANVAS])
    assert after[3] == ["Un, Élève", "18.50", "A", "s1", "101"]


def test_a_row_with_two_claims_or_an_id_with_two_rows_is_left_alone(tmp_path):
    rows = with_cells(CANVAS, {(7, 2): "104"})
    twice = [result("101", 14, 6, "unélève"), result("s1", 0, 0)]
    after, notes = filled(tmp_path, rows, [*twice, result("104", 14, 6)])
    assert after[3:] == []
    assert (notes.count("the same row"), "104 is unmatched" in notes) == (2, True)


def test_blind_marking_matches_after_names_are_revealed_and_replacing_is_told(tmp_path):
    after, notes = filled(tmp_path, MOODLE, [result("102", 14, 6, "Participant")])
    assert (after[2][2], "earlier marks replaced: 1" in notes) == ("20.00", True)


def test_accents_match_however_they_are_composed(tmp_path):
    rows = with_cells(MOODLE, {(1, 1): unicodedata.normalize("NFD", "Élève Un")})
    assert filled(tmp_path, rows)[0][1][2] == "18.50"


def test_a_translated_worksheet_needs_its_column_named(tmp_path):
    rows = [["Kennung", "Name", "Bewertung", "Bestwertung", "Geändert", "Kommentar"]]
    rows += [[row[0].replace("Participant ", "Teilnehmer/in"), *row[1:]] for row in MOODLE[1:]]
    with pytest.raises(CourseError, match=r"--column.*Bewertung"):
        filled(tmp_path, rows)
    assert filled(tmp_path, rows, column="Bewertung")[0][1][2] == "18.50"


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ([["a", "b"], ["1", "2"]], "neither a Canvas"),
        (with_cells(CANVAS, {(0, 5): "Lesson 30 (8)"}), "Which column"),
        (with_cells(CANVAS, {(0, 5): "Lesson 3 Quiz (8)"}), "Which column"),
        (with_cells(CANVAS, {(3, 1): "1.01E+2"}), "reformatted"),
        (with_cells(CANVAS, {(4, 1): "101"}), "twice"),
        (with_cells(CANVAS, {(2, 5): "1,000"}), "not a plain number"),
        (with_cells(MOODLE, {(0, 3): "Scale"}), "scale"),
        ([MOODLE[0], MOODLE[5]], "No student"),
    ],
)
def test_an_ambiguous_sheet_is_refused_with_its_cause(tmp_path, rows, cause):
    with pytest.raises(CourseError, match=cause):
        filled(tmp_path, rows)


def test_utf_16_is_refused_with_the_way_out(tmp_path):
    with pytest.raises(CourseError, match="CSV UTF-8"):
        filled(tmp_path, CANVAS, encoding="utf-16")


def test_the_plain_sheet_has_no_false_zero_and_no_formula():
    results = {L: [*RESULTS, result("=1+1", 1, 1, "@a, b")], "04_other": [result("101", 3, 3)]}
    text = plain_csv(results).decode("utf-8-sig")
    rows = {row["student"]: row for row in csv.DictReader(io.StringIO(text))}
    totals = {student: row[f"{L}:total"] for student, row in rows.items()}
    assert totals == {"101": "18.5", "102": "", "103": "", "104": "0", "999": "20", "'=1+1": "2"}
    assert [rows["102"][f"{L}:{name}"] for name in "aw"] == ["14", ""]
    assert rows["103"][f"{L}:a"] == ""
    assert rows["'=1+1"]["name"] == "'@a, b"
    assert rows["102"]["04_other:status"] == "not submitted"
