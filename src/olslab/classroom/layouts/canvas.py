"""Canvas's `<name>[_LATE]_<user id>_<file id>_<uploaded name>`, all in one folder."""

import math
import re
import statistics
from collections import defaultdict
from collections.abc import Sequence
from pathlib import PurePosixPath
from typing import NamedTuple

from olslab.classroom.owners import Layout, Owner, UnclearLayout

_ANONYMOUS = re.compile(r"(?i:(late_))?(anon_[A-Za-z0-9]{5})_(\d+)_(.*)")
# A lookahead, because a group's name or an uploaded name can add further numbers.
_NUMBERS = re.compile(r"(?=_([1-9]\d*)_([1-9]\d*)_(.*))")
# What Canvas, a browser and JupyterLab add to a name that is taken.
_COPY = re.compile(r"(-\d|-Copy\d+| ?\(\d+\)|-[0-9a-f-]{36})*\.\w+$")


class _Reading(NamedTuple):
    owner: Owner
    uploaded_name: str


def canvas_layout(notebooks: Sequence[PurePosixPath], lessons: Sequence[str]) -> Layout | None:
    readings = {path: found for path in notebooks if (found := _readings(path.name, lessons))}
    if 2 * len(readings) < len(notebooks) or len({path.parent for path in readings}) != 1:
        return None
    certain = [found[0].owner.upload for found in readings.values() if len(found) == 1]
    usual = statistics.median(certain) if certain else None
    chosen = {path: _choose(found, usual) for path, found in readings.items()}
    if doubtful := next((path for path, reading in chosen.items() if not reading), None):
        ids = " or ".join(reading.owner.student for reading in readings[doubtful])
        raise UnclearLayout(f"the id in {doubtful.name} may be {ids}.")
    sure = [reading for reading in chosen.values() if reading]
    # Dates in plain names can pass for ids. But Canvas gives each name an id of its own.
    if 2 * len({r.owner.student for r in sure}) <= len({r.owner.name for r in sure}):
        return None
    _refuse_if_shared(sure)

    def owner_of(path: PurePosixPath) -> Owner | None:
        reading = _choose(_readings(path.name, lessons), usual)
        return reading.owner if reading else None

    return owner_of


def _readings(file_name: str, lessons: Sequence[str]) -> list[_Reading]:
    """Each way in which the name could be Canvas's, leaving out the unlikely if others remain."""
    if found := _ANONYMOUS.match(file_name):
        return [_Reading(Owner(found[2], "", bool(found[1]), int(found[3])), found[4])]
    # A lesson's own number is not an id.
    for lesson in lessons:
        file_name = file_name.replace(lesson, "lesson")
    readings = []
    for pair in _NUMBERS.finditer(file_name):
        name, n_markers = re.subn(r"(?i)_late$", "", file_name[: pair.start()])
        # Canvas writes names in lower case, and its file ids are long.
        is_date_and_time = re.fullmatch(r"20\d\d[01]\d[0-3]\d", pair[1]) and len(pair[2]) <= 6
        if name == name.lower() and len(pair[2]) > 3 and not is_date_and_time:
            owner = Owner(pair[1], name, n_markers > 0, int(pair[2]), signed=name)
            readings.append(_Reading(owner, pair[3]))
    likely = [r for r in readings if 2 < len(r.owner.student) <= len(str(r.owner.upload))]
    return likely or readings


def _choose(readings: Sequence[_Reading], usual_upload: float | None) -> _Reading | None:
    """The files of one assignment are uploaded within weeks, so their ids are close."""
    if len(readings) > 1 and usual_upload:
        readings = [r for r in readings if abs(math.log(r.owner.upload / usual_upload)) < 0.1]
    return readings[0] if len(readings) == 1 else None


def _refuse_if_shared(readings: Sequence[_Reading]) -> None:
    """As in `stat_301_<student number>_x.ipynb`, where a course's number passes for an id."""
    by_id: dict[str, list[_Reading]] = defaultdict(list)
    for reading in readings:
        by_id[reading.owner.student].append(reading)
    shared = [student for student, own in by_id.items() if not _is_one_persons(own)]
    in_doubt = sum(len(by_id[student]) for student in shared)
    names = {reading.owner.name for reading in readings}
    for student, own in by_id.items():
        has_two_names = len({reading.owner.name for reading in own}) > 1
        is_pattern = in_doubt > 0.8 * len(readings) or (len(names) == 1 and names != {""})
        if has_two_names or (student in shared and is_pattern):
            raise UnclearLayout(
                f"{len(own)} notebooks have {student} where Canvas puts a student's id, "
                "but they do not look like the uploads of one student."
            )


def _is_one_persons(own: Sequence[_Reading]) -> bool:
    """Canvas never gives two of a student's files the same name."""
    names = [reading.uploaded_name for reading in own]
    return len(set(names)) == len(names) and len({_COPY.sub("", name) for name in names}) == 1
