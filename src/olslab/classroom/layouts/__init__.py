"""Reading whose file is whose from the names in a download. A doubt is a refusal, never a guess."""

import re
from collections.abc import Collection, Mapping, Sequence
from pathlib import PurePosixPath

from olslab.classroom.layouts.canvas import canvas_layout
from olslab.classroom.layouts.moodle import moodle_layout
from olslab.classroom.layouts.plain import plain_layout
from olslab.classroom.owners import Layout, UnclearLayout

_BLACKBOARD = re.compile(r"_attempt_\d{4}-?\d\d-?\d\d")


def read_layout(
    notebooks: Sequence[PurePosixPath],
    lessons: Sequence[str],
    known: Mapping[str, str],
    handed_in: Collection[str] = (),
) -> Layout:
    """One layout is used for the whole download, so that a stray file gets no owner.

    `known` has the ids that are in the gradebook, each with the name that an LMS gave it, if any.
    `handed_in` has those that already have a submission of this lesson.
    """
    if layout := moodle_layout(notebooks, known, handed_in):
        return layout
    for path in notebooks:
        if _BLACKBOARD.search(path.name) and all(p.parent == path.parent for p in notebooks):
            raise UnclearLayout(f"{path.name} is named as Blackboard does, which is not read.")
    return canvas_layout(notebooks, lessons) or plain_layout(notebooks, lessons, known)
