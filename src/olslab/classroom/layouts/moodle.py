"""Moodle's `<name>_<number>_assignsubmission_file`, as a folder or a file's prefix."""

import itertools
import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from pathlib import PurePosixPath

from olslab.classroom.owners import Layout, Owner, safe_name

# The default group has no number.
_NAME = re.compile(r"(?P<name>.*?)(?:_(?P<number>\d+))?_assignsubmission_")

Sender = tuple[str, str]


def moodle_layout(
    notebooks: Sequence[PurePosixPath], known: Mapping[str, str], handed_in: Collection[str]
) -> Layout | None:
    senders = sorted(set(filter(None, map(_sender, notebooks))))
    if not senders:
        return None
    # Blind marking gives everyone the same one-word name, in the site's language.
    uses = Counter(name for _, name in {*senders, *known.items()})
    blind = {"Participant", *(name for name, n in uses.items() if n > 1 and " " not in name)}
    names, owners = dict(known), {}
    for number, name in senders:
        # Groups and participants are numbered apart, so a number alone is not a person.
        ids = itertools.chain([number], (f"{number}-{n}" for n in itertools.count(2)))
        taken = []
        while (unused := next(ids)) in names:
            taken.append(unused)
        # Names that were hidden in this assignment may have been revealed since.
        returning = [each for each in taken if each in handed_in and names[each] in {name, *blind}]
        student = [*returning, *(each for each in taken if names[each] in (name, "")), unused][0]
        names[student], owners[number, name] = name, Owner(student, name)
    return lambda path: (sender := _sender(path)) and owners.get(sender)


def _sender(path: PurePosixPath) -> Sender | None:
    found = next(filter(None, map(_NAME.match, path.parts)), None)
    if not found or not (number := found["number"] or safe_name(found["name"])):
        return None
    return number, found["name"]
