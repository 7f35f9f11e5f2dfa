"""Whose file is whose, read from the names in a Canvas, Moodle or plain download."""

import re
import statistics
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath

_MOODLE = re.compile(r"(?P<name>.*?)_(?P<id>\d+)_assignsubmission_")
_CANVAS_ANONYMOUS = re.compile(r"(?i:(?P<late>late_))?(?P<id>anon_[A-Za-z0-9]{5})_(?P<file>\d+)_")
# A lookahead, because a name or an uploaded file's name can add further numbers.
_CANVAS_NUMBERS = re.compile(r"(?=_([1-9]\d*)_([1-9]\d*)_)")
_UNSAFE = re.compile(r'[\\/:*?"<>|\[\]+\x00-\x1f]|^\.')


@dataclass(frozen=True)
class Owner:
    student: str
    name: str = ""
    is_late: bool = False
    # Canvas numbers files as they are uploaded.
    upload: int = 0


def owners(paths: Sequence[PurePosixPath], lesson: str) -> Mapping[PurePosixPath, Owner | None]:
    """One scheme is used for the whole download, so that a stray file gets no owner."""
    moodle = {path: _moodle_owner(path) for path in paths}
    if any(moodle.values()):
        return moodle
    canvas = {path: _canvas_owner(path.name, lesson) for path in paths}
    matched = {path: owner for path, owner in canvas.items() if owner}
    if 2 * len(matched) >= len(paths) and _is_canvas(matched):
        digits = statistics.median_high(len(str(owner.upload)) for owner in matched.values())
        return {path: _canvas_owner(path.name, lesson, digits) for path in paths}
    depth = _wrapping_folders(paths, lesson)
    return {path: _plain_owner(path.parts[depth:], lesson) for path in paths}


def safe_name(name: str) -> str:
    """Usable as a file name on any system, and in nbgrader's patterns."""
    return _UNSAFE.sub("_", name).encode()[-120:].decode(errors="ignore").strip()


def _is_canvas(matched: Mapping[PurePosixPath, Owner]) -> bool:
    """Dates in plain names can pass for ids. But Canvas is flat, and gives each name its own."""
    students = {owner.student for owner in matched.values()}
    names = {owner.name for owner in matched.values()}
    return len({path.parent for path in matched}) == 1 and 2 * len(students) > len(names)


def _moodle_owner(path: PurePosixPath) -> Owner | None:
    found = next(filter(None, map(_MOODLE.match, path.parts)), None)
    return Owner(found["id"], found["name"]) if found else None


def _canvas_owner(file_name: str, lesson: str, upload_digits: int = 4) -> Owner | None:
    if found := _CANVAS_ANONYMOUS.match(file_name):
        return Owner(found["id"], "", bool(found["late"]), int(found["file"]))
    # A lesson's own number is not an id.
    pairs = list(_CANVAS_NUMBERS.finditer(file_name.replace(lesson, "lesson")))
    likely = [pair for pair in pairs if len(pair[1]) > 2 and len(pair[2]) >= upload_digits - 1]
    if not pairs:
        return None
    pair = (likely or pairs)[0]
    name, n_markers = re.subn(r"(?i)_late$", "", pair.string[: pair.start()])
    return Owner(pair[1], name, n_markers > 0, int(pair[2]))


def _plain_owner(parts: Sequence[str], lesson: str) -> Owner | None:
    name = parts[0]
    if len(parts) == 1:
        name = re.sub(rf"(?i){re.escape(lesson)}(-\d+|-Copy\d+)?| ?\(\d+\)|\.ipynb.*", "", name)
        name = name.strip(" _-.")
    return Owner(safe_name(name)) if safe_name(name) else None


def _wrapping_folders(paths: Sequence[PurePosixPath], lesson: str) -> int:
    """How many folders, such as one made by zipping, lie above the students."""
    depth = 0
    while len({path.parts[depth] for path in paths}) == 1:
        rests = [path.parts[depth + 1 :] for path in paths]
        # The one folder at this depth is a student's if what it holds names no students.
        if not all(rest and rest[0] != lesson and _plain_owner(rest, lesson) for rest in rests):
            break
        if len(rests) == 1 and len(rests[0]) == 1:
            break
        depth += 1
    return depth
