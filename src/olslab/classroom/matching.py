"""Which rows of a grade sheet are a submission's. In doubt, none is."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence

from olslab.classroom.sheets import Row, Sheet
from olslab.grading.marks import Result

# What is left of a letter that the sheet's encoding lacks, or that is not UTF-8.
_LOST_LETTER = re.compile("[?\udc80-\udcff]")


def matched_rows(sheet: Sheet, results: Sequence[Result]) -> list[tuple[Result, list[Row]]]:
    rows = sheet.student_rows()
    by_login: dict[str, list[Row]] = defaultdict(list)
    by_group: dict[str, list[Row]] = defaultdict(list)
    logins = [sheet.column(each) for each in ("SIS User ID", "SIS Login ID", "Email address")]
    group_column = sheet.column("Group") if sheet.is_moodle else None
    for row in rows.values():
        for login in {sheet.cell(row, column) for column in logins}:
            by_login[login].append(row)
        if group := _as_in_file_name(sheet.cell(row, group_column)):
            by_group[group].append(row)

    def rows_of(result: Result) -> list[Row]:
        if members := by_group.get(_as_in_file_name(result.name)):
            return members if len({sheet.cell(row, group_column) for row in members}) == 1 else []
        # `collect` makes 7-2 of a second Moodle number 7.
        is_from_moodle = sheet.is_moodle and result.name
        number = re.sub(r"-\d+$", "", result.student) if is_from_moodle else result.student
        by_number = [rows[number]] if number in rows else []
        found = list({id(row): row for row in by_number + by_login[result.student]}.values())
        # Every system has numbers of its own. Only Canvas's are sure without the name.
        if result.name and number.isdigit() and (sheet.is_moodle or found != by_number):
            found = [row for row in found if _is_named(sheet, row, result.name)]
        return found if len(found) == 1 else []

    return [(result, rows_of(result)) for result in results]


def _is_named(sheet: Sheet, row: Row, name: str) -> bool:
    if not sheet.is_moodle:
        # Canvas's file names run the words together.
        own = _as_in_file_name(name.casefold())
        words = _words(sheet.cell(row, sheet.column("Student", "LastName")))
        return bool(words) and all(word in own for word in words)
    identifier = sheet.cell(row, sheet.column("Identifier") or 0)
    if _as_in_file_name(name) == _as_in_file_name(identifier.rstrip("0123456789")):
        return True  # It was downloaded under blind marking.
    # In a translated worksheet the name is known only by its place.
    full_name = unicodedata.normalize("NFC", sheet.cell(row, sheet.column("Full name") or 1))
    if _LOST_LETTER.search(full_name):
        name, full_name = (re.sub(r"[^\x00-\x7f]|\?", "", each) for each in (name, full_name))
    # Older Moodles put the group's name first, and some sites add a login.
    return bool(_words(full_name)) and _words(full_name) <= _words(name)


def _as_in_file_name(name: str) -> str:
    """Moodle drops or replaces punctuation."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFC", name))


def _words(name: str) -> set[str]:
    return set(map(_as_in_file_name, re.split(r"[\s_-]", name.casefold()))) - {""}
