"""Filling marks into a Canvas gradebook or a Moodle worksheet."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence

from olslab.classroom.sheets import Sheet
from olslab.errors import CourseError
from olslab.grading.results import Result

_CANVAS_ASSIGNMENT = re.compile(r"(.*?)\s*\(\d+\)\s*")

Row = list[str]


def fill(sheet: Sheet, results: Mapping[str, Sequence[Result]], heading: str | None) -> list[str]:
    """Write each final mark into `sheet`, and return what the instructor should know."""
    if len(results) > 1 and (sheet.is_moodle or heading):
        raise CourseError(f"One column takes one lesson. Name one of {', '.join(results)}.")
    columns = {lesson: _column(sheet, lesson, heading, len(results)) for lesson in results}
    return [
        f"{lesson}: {note}"
        for lesson, column in columns.items()
        for note in _fill_column(sheet, column, results[lesson])
    ]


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


def _fill_column(sheet: Sheet, column: int, results: Sequence[Result]) -> Iterator[str]:
    if sheet.is_moodle and sheet.column("Scale") is not None:
        raise CourseError("This assignment is graded on a Moodle scale. Change it to points.")
    rows = sheet.student_rows()
    rows_of = _row_finder(sheet, rows)
    points_row = sheet.points_row()
    # In a translated worksheet the maximum is known only by its place.
    maximum_column = sheet.column("Maximum grade") or column + 1
    unclaimed = {id(row): number for number, row in rows.items()}
    claims = Counter(id(row) for result in results for row in rows_of(result))
    n_filled, n_replaced, rescaled = 0, 0, set()
    for result in results:
        who = f"{result.student} {result.name}".strip()
        if not (own_rows := rows_of(result)):
            yield f"{who} is unmatched: no one row of the sheet has that id and name."
        for row in own_rows:
            unclaimed.pop(id(row), None)
            before = sheet.cell(row, column)
            obstacle = result.why_no_total
            if result.awaits_regrade:
                obstacle = "it is waiting for a regrade. Run `olslab grade`."
            if before.upper() == "EX":
                obstacle = "excused."
            elif claims[id(row)] > 1:
                obstacle = "another submission matches the same row. Remove one from submitted/."
            if obstacle or result.total is None:
                yield f"{who} is left as it was: {obstacle}"
                continue
            stated = (
                sheet.cell(row, maximum_column)
                if sheet.is_moodle
                else sheet.cell(points_row, column)
            )
            maximum = _number(stated) or result.out_of
            mark = result.total * maximum / result.out_of
            if maximum != result.out_of:
                rescaled.add(f"marks out of {result.out_of:g} are scaled to the sheet's {stated}.")
            if sheet.is_moodle and mark > maximum:
                yield f"{who} is capped at {stated}, since Moodle ignores a higher mark."
                mark = maximum
            row.extend([""] * (column + 1 - len(row)))
            row[column] = f"{mark:.2f}".replace(".", "," if "," in stated else ".")
            n_filled += 1
            n_replaced += before not in ("", row[column])
    yield from sorted(rescaled)
    if n_replaced:
        yield f"earlier marks replaced: {n_replaced}."
    if unclaimed:
        yield f"no submission matches the sheet's ids {', '.join(unclaimed.values())}."
    if results and len(unclaimed) == len(rows):
        raise CourseError(
            f"No student of {sheet.path.name} matches a submission. "
            f"Submissions have ids such as {results[0].student!r}. Is it this assignment's sheet?"
        )
    yield f"{n_filled} of {len(rows)} rows filled in, under {sheet.header[column]!r}."


def _row_finder(sheet: Sheet, rows: Mapping[str, Row]) -> Callable[[Result], list[Row]]:
    by_other_id: dict[str, list[Row]] = {}
    by_group: dict[str, list[Row]] = {}
    logins = [sheet.column(each) for each in ("SIS User ID", "SIS Login ID", "Email address")]
    name_column, group_column = sheet.column("Full name"), sheet.column("Group")
    for row in rows.values():
        for login in {sheet.cell(row, column) for column in logins}:
            by_other_id.setdefault(login, []).append(row)
        if group := sheet.cell(row, group_column):
            by_group.setdefault(group, []).append(row)

    def rows_of(result: Result) -> list[Row]:
        # A Moodle group's number can be some other participant's too, so names must agree.
        if result.name in by_group:
            return by_group[result.name]
        row = rows.get(result.student)
        if not result.name:
            # A plain folder's name may be any kind of id, so it must point to one row only.
            found = {id(each): each for each in [row, *by_other_id.get(result.student, [])] if each}
            return list(found.values()) if len(found) == 1 else []
        if row is None:
            return by_other_id.get(result.student, [])
        own = _letters(result.name)
        is_blind = own == _letters(sheet.cell(row, sheet.column("Identifier")))
        return [row] if is_blind or _letters(sheet.cell(row, name_column)) <= own else []

    return rows_of


def _letters(name: str) -> set[str]:
    """The parts of a name that survive any file name and any encoding."""
    composed = unicodedata.normalize("NFC", name).lower()
    return set(re.findall(r"[a-z]+", re.sub(r"[^a-z\s_-]", "", composed)))


def _number(text: str) -> float | None:
    if not text or text.upper() == "N/A":
        return None
    if not re.fullmatch(r"\d+([.,](\d{1,2}|\d{4,}))?", text):
        raise CourseError(f"The sheet's maximum mark, {text!r}, is not a plain number like 20.00.")
    return float(text.replace(",", "."))
