"""Marks and comments whose answer has changed, or whose cell has left the lesson.

Each is kept under the digest of the answer that it was given to, and returns with that answer.
"""

from collections.abc import Mapping
from typing import Any

from nbgrader import api

from olslab.grading.marks import number
from olslab.grading.tables import Record

BY_HAND = {api.Grade: ("manual_score", "extra_credit"), api.Comment: ("manual_comment",)}


def given_by_hand(row: Any) -> dict[str, Any]:
    """What a person has entered in a Grade or a Comment."""
    entries = {field: getattr(row, field) for field in BY_HAND[type(row)]}
    return {field: value for field, value in entries.items() if value not in (None, "")}


def entry_of(record: Record, row: Any, name: str, out_of: Mapping[str, float]) -> dict[str, Any]:
    """What a person has entered, with the points that it was out of."""
    entry = given_by_hand(row)
    if not isinstance(row, api.Grade):
        return entry
    if (points := out_of.get(name)) == 0:
        # A mark out of nothing has no share to keep, so the one before it counts.
        entry.pop("manual_score", None)
        return take(record, type(row), name) or entry
    return entry | {"points": points} if entry else entry


def put(record: Record, kind: type, name: str, entry: dict[str, Any]) -> None:
    if entry:
        record.set_aside = record.set_aside | {_key(record, kind, name): entry}


def look(record: Record, kind: type, name: str) -> dict[str, Any]:
    """What was given to the answer that the record now has."""
    return dict(record.set_aside.get(_key(record, kind, name), {}))


def take(record: Record, kind: type, name: str) -> dict[str, Any]:
    entry, key = look(record, kind, name), _key(record, kind, name)
    record.set_aside = {other: kept for other, kept in record.set_aside.items() if other != key}
    return entry


def reminder(record: Record, row: Any, name: str) -> str | None:
    """What the marker is told, for as long as an earlier answer has an entry and this one none."""
    prefix = f"{type(row).__name__}:{name}:"
    earlier = [
        values
        for key, entry in record.set_aside.items()
        if key.startswith(prefix)
        if (values := [entry[f] for f in BY_HAND[type(row)] if entry.get(f) is not None])
    ]
    if given_by_hand(row) or not earlier:
        return None
    quoted = " + ".join(f'"{v}"' if isinstance(v, str) else number(v) for v in earlier[-1])
    return f"{record.answer_of(name)} has changed since it was given {quoted}. Mark it again."


def _key(record: Record, kind: type, name: str) -> str:
    return f"{kind.__name__}:{name}:{record.answers.get(record.answer_of(name))}"
