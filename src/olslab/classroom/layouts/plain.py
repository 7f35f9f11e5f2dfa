"""One folder or one notebook for each student, named by their id."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from pathlib import PurePosixPath

from olslab.classroom.owners import Layout, Owner, UnclearLayout, safe_name

# Nobody has this many versions of one lesson, so a folder with so many names in it is a class.
_SURELY_A_CLASS = 5
_CLASS_WORDS = re.compile(r"(?i)class|cohort|students|submissions|submitted|downloads?|uploads")
_SECTION = re.compile(r"(?i)(sec|section|tutorial|class)[ _-]?([a-z]|\d\d?)")
_WORK_WORDS = re.compile(
    r"(?i)work|homework|hw|lesson|assignment|exercises?|lab|week|notebooks?|untitled|olslab|my"
    r"|copy|of|final|draft|new|old|v|version|attempt|answers?|solutions?|submission|backups?"
)


def plain_layout(
    notebooks: Sequence[PurePosixPath], lessons: Sequence[str], known: Collection[str]
) -> Layout:
    names = _Names(lessons)
    depth = _wrapping_folders(notebooks, names, known)
    _refuse_folders_of_several(notebooks, depth, names)
    _refuse_lookalikes({names.in_path(path.parts[depth:]) for path in notebooks})

    def owner_of(path: PurePosixPath) -> Owner | None:
        is_inside = path.parts[:depth] == notebooks[0].parts[:depth]
        student = safe_name(names.in_path(path.parts[depth:])) if is_inside else ""
        signed = "".join(name for name in names.below([path], depth + 1) if student not in name)
        return Owner(student, signed=signed) if student else None

    return owner_of


class _Names:
    """Tells a name that may be a student's from one such as `work` or `lesson 3 (1).ipynb`."""

    def __init__(self, lessons: Sequence[str]) -> None:
        any_lesson = "|".join(map(re.escape, lessons))
        self._lesson = re.compile(rf"(?i)({any_lesson})(-\d+|-Copy\d+)?")

    def in_path(self, parts: Sequence[str]) -> str:
        """The student that the first part names, or nothing."""
        name = parts[0] if parts else ""
        if len(parts) == 1:
            name = re.sub(r"(?i)\.ipynb.*|\.\w+$| ?\(\d+\)", "", name)
            name = self._lesson.sub("", name).strip(" _-.")
        words = re.findall(r"[^\W\d_]+|\d{5,}", self._lesson.sub("lesson", name))
        return "" if words and all(map(_WORK_WORDS.fullmatch, words)) else name

    def below(self, paths: Sequence[PurePosixPath], depth: int) -> set[str]:
        """For each path, the first name at this depth or deeper."""
        found = (
            next(filter(None, (self.in_path(p.parts[d:]) for d in range(depth, len(p.parts)))), "")
            for p in paths
        )
        return set(found) - {""}


def _wrapping_folders(paths: Sequence[PurePosixPath], names: _Names, known: Collection[str]) -> int:
    """How many folders, such as one made by zipping, lie above the students."""
    depth = 0
    while len({path.parts[depth] for path in paths}) == 1 and len(paths[0].parts) > depth + 1:
        folder, inner = paths[0].parts[depth], names.below(paths, depth + 1)
        is_class = any(map(_CLASS_WORDS.fullmatch, re.findall(r"[^\W\d_]+", folder)))
        if not is_class and names.in_path(paths[0].parts[depth:]):
            others = {name for name in inner if folder not in name}
            if folder in known or not others:
                break
            if len(inner) < _SURELY_A_CLASS and not all(name in known for name in inner):
                listed = " and ".join(map(repr, sorted(inner)))
                raise UnclearLayout(
                    f"{folder!r} may be a student, or a folder that holds {listed}."
                )
        depth += 1
    return depth


def _refuse_folders_of_several(paths: Sequence[PurePosixPath], depth: int, names: _Names) -> None:
    """As where there is a folder for each section. Grading asks about one student's two drafts."""
    inside: dict[str, list[PurePosixPath]] = defaultdict(list)
    for path in paths:
        inside[path.parts[depth]].append(path)
    held = {
        folder: sorted(name for name in names.below(own, depth + 1) if folder not in name)
        for folder, own in inside.items()
    }
    several = [folder for folder, inner in held.items() if len(inner) > 1]
    for folder in held:
        is_usual = folder in several and 2 * len(several) >= len(held)
        is_section = held[folder] and _SECTION.fullmatch(folder)
        if is_usual or is_section or len(held[folder]) >= _SURELY_A_CLASS:
            listed = " and ".join(map(repr, held[folder][:3]))
            raise UnclearLayout(f"the folder {folder!r} may hold several students: {listed}.")


def _refuse_lookalikes(students: Collection[str]) -> None:
    """Windows and macOS would make one folder of `Kim` and `kim`."""
    seen: dict[str, str] = {}
    for name in sorted(students):
        if (other := seen.setdefault(safe_name(name).casefold(), name)) != name:
            raise UnclearLayout(f"{other!r} and {name!r} would become the same student.")
