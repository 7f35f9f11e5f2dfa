"""Filling marks into a Canvas gradebook or a Moodle worksheet."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from olslab.classroom.matching import matched_rows
from olslab.classroom.sheets import Row, Sheet
from olslab.errors import CourseError
from olslab.grading.marks import Result

_CANVAS_ASSIGNMENT = re.compile(r"(.*?)\s*\(\d+\)\s*")


def fill(sheet: Sheet, results: Mapping[str, Sequence[Result]], heading: str | None) -> list[str]:
    """Write each final mark into `sheet`, and return what the instructor should know."""
    if len(results) > 1 and (sheet.is_moodle or heading):
        raise CourseError(f"One column takes one lesson. Name one of {', '.join(results)}.")
    columns = {lesson: _column(sheet, lesson, heading, len(results)) for lesson in results}
    filled: list[Row] = []
    notes = [
        f"{lesson}: {note}"
        for lesson, column in columns.items()
        for note in _fill_column(sheet, column, results[lesson], filled)
    ]
    if not sheet.is_moodle:
        sheet.keep_only(columns.values(), filled)
    return notes


def _column(sheet: Sheet, lesson: str, heading: str | None, n_lessons: int) -> int:
    titles = {
        index: found[1]
        for index, each in enumerate(sheet.header)
        if (found := _CANVAS_ASSIGNMENT.fullmatch(each))
    }
    if heading:
        matching = [i for i, each in enumerate(sheet.header) if heading in (each, titles.get(i))]
    elif sheet.is_moodle:
        matching = [column for column in [sheet.column("Grade")] if column is not None]
    else:
        matching = [index for index, title in titles.items() if _names_lesson(title, lesson)]
        if not matching and n_lessons == len(titles) == 1:
            # The only assignment will do, unless it is some other work.
            [(index, title)] = titles.items()
            is_marked = any(sheet.cell(row, index) for row in sheet.student_rows().values())
            matching = [] if is_marked or re.search(r"(?i)lesson\W*\d", title) else [index]
    if len(matching) != 1:
        choices = [sheet.header[index] for index in titles] or sheet.header
        raise CourseError(
            f"Which column of {sheet.path.name} is for {lesson}? Name the lesson, and give "
            f"--column one of: {', '.join(map(repr, choices))}."
        )
    return matching[0]


def _names_lesson(title: str, lesson: str) -> bool:
    number, _, topic = lesson.partition("_")
    by_number = rf"\b(lesson|olslab)[\W_]*0*{number.lstrip('0')}(?!\d)"
    by_name = r"[\W_]*".join([rf"(?<!\d)0*{number.lstrip('0')}", *topic.split("_")])
    is_other_work = re.search(r"(?i)\b(quiz|exam|test|survey|discussion)", title)
    return bool(re.search(f"{by_number}|{by_name}", title, re.I)) and not is_other_work


def _fill_column(
    sheet: Sheet, column: int, results: Sequence[Result], filled: list[Row]
) -> Iterator[str]:
    """The rows that get a mark are added to `filled`."""
    if sheet.is_moodle and sheet.column("Scale") is not None:
        raise CourseError("This assignment is graded on a Moodle scale. Change it to points.")
    rows = sheet.student_rows()
    matches = matched_rows(sheet, results)
    claims = Counter(id(row) for _, found in matches for row in found)
    if results and not claims:
        raise CourseError(_why_none_match(sheet, results))
    n_filled, n_replaced, rescaled = 0, 0, set()
    for result, found in matches:
        who = f"{result.student} {result.name}".strip()
        if not found:
            yield f"{who} is unmatched: no one row of the sheet has that id and name."
        for row in found:
            obstacle = _obstacle(sheet, row, column, result)
            if claims[id(row)] > 1:
                obstacle = "another submission matches the same row. Remove one from submitted/."
            if obstacle or result.total is None:
                yield f"{who} is left as it was: {obstacle}"
                continue
            stated = _stated_maximum(sheet, row, column)
            maximum = _number(stated, sheet) or result.out_of
            if maximum != result.out_of:
                rescaled.add(f"marks out of {result.out_of:g} are scaled to the sheet's {stated}.")
            before, mark = sheet.cell(row, column), result.total * maximum / result.out_of
            row.extend([""] * (column + 1 - len(row)))
            row[column] = f"{mark:.2f}".replace(".", "," if re.search(r",\d+$", stated) else ".")
            filled.append(row)
            n_filled += 1
            n_replaced += before not in ("", row[column])
            if notes := [*result.late_notes * bool(result.late_penalty), *result.waiting_notes]:
                yield f"{who} is filled in. {' '.join(notes)}"
    yield from sorted(rescaled)
    if n_replaced:
        yield f"earlier marks replaced: {n_replaced}."
    if unclaimed := [number for number, row in rows.items() if id(row) not in claims]:
        yield f"no submission matches the sheet's ids {', '.join(unclaimed)}."
    yield f"{n_filled} of {len(rows)} rows filled in, under {sheet.header[column]!r}."


def _obstacle(sheet: Sheet, row: Row, column: int, result: Result) -> str | None:
    present = sheet.cell(row, column).upper()
    if present == "EX":
        return "excused."
    if present == "N/A":
        return "Canvas has N/A there: it is not assigned to them, or is still anonymous."
    if sheet.cell(row, sheet.column("Grade can be changed")).casefold() == "no":
        return "Moodle says that this grade cannot be changed."
    if sheet.is_moodle and sheet.cell(row, sheet.column("Status")).startswith("Draft"):
        return "Moodle says that the work is a draft, and was not submitted."
    # An archived student's marks cannot be brought up to date, so they count as they are.
    if result.outdated_by and not result.is_archived:
        return " ".join(result.waiting_notes)
    return result.why_no_total


def _why_none_match(sheet: Sheet, results: Sequence[Result]) -> str:
    if all(result.student.startswith("anon_") for result in results):
        return (
            "This work was downloaded under anonymous grading, and Canvas's gradebook does not "
            "have those ids. Enter the marks from `olslab export` in SpeedGrader. Or turn "
            "anonymous grading off, download again, and collect that in place of submitted/anon_*."
        )
    return (
        f"No student of {sheet.path.name} matches a submission. "
        f"Submissions have ids such as {results[0].student!r}. Is it this assignment's sheet?"
    )


def _stated_maximum(sheet: Sheet, row: Row, column: int) -> str:
    if not sheet.is_moodle:
        return sheet.cell(sheet.points_row(), column)
    # In a translated worksheet the maximum is known only by its place.
    return sheet.cell(row, sheet.column("Maximum grade") or column + 1)


def _number(text: str, sheet: Sheet) -> float | None:
    """Moodle writes up to five decimals and never groups digits. Canvas writes two, and does."""
    if not text or text.upper() == "N/A":
        return None
    decimals = r"\d+" if sheet.is_moodle else r"\d{1,2}|\d{4,}"
    found = re.fullmatch(
        rf"(\d+|\d+(?:[ .,'\xa0\u202f]\d\d\d)+(?=[.,]))(?:[.,]({decimals}))?", text
    )
    if not found:
        raise CourseError(f"The sheet's maximum mark, {text!r}, is not a plain number like 20.00.")
    whole = re.sub(r"\D", "", found[1])
    return float(f"{whole}.{found[2] or 0}")
