"""From an LMS download to `submitted/`, accounting for every file."""

import itertools
import shutil
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from nbgrader import api

from olslab.classroom.downloads import Entry, open_download
from olslab.classroom.layouts import read_layout
from olslab.classroom.owners import Owner, safe_name
from olslab.course.layout import Course
from olslab.course.saved import (
    MAX_NOTEBOOK_MB,
    is_untouched,
    may_be_essay,
    may_be_notebook,
    parse_saved,
)
from olslab.errors import OtherLesson, Ungradable, WrongLesson
from olslab.files import write_whole
from olslab.grading.gradebook import open_gradebook
from olslab.grading.lesson import Lesson
from olslab.grading.submission import (
    LATE_FILE,
    RECORD_FILES,
    SIGNED_FILE,
    TIMESTAMP_FILE,
    UPLOAD_FILE,
    Submission,
)

EARLIER_FOLDER = ".earlier"
DOCUMENTS_FOLDER = "documents"
_DOCUMENT = "not a notebook, and no notebook was taken from whoever sent it"


@dataclass(frozen=True)
class Receipt:
    file: str
    student: str
    is_taken: bool
    note: str


def collect(course: Course, lesson_name: str, download: Path) -> list[Receipt]:
    lesson = Lesson(course, lesson_name)
    with open_download(download) as entries, open_gradebook(course) as book:
        reasons = {entry: _why_not_a_notebook(entry) for entry in entries}
        notebooks = [entry for entry in entries if not reasons[entry]]
        students = {student.id: student for student in book.students}
        # A surname means that the names came from the instructor's own roster.
        names = {id_: "" if s.last_name else s.first_name or "" for id_, s in students.items()}
        paths = [entry.path for entry in notebooks if _may_be_this_lesson(entry, lesson)]
        owner_of = read_layout(
            paths or [e.path for e in notebooks],
            course.lessons(),
            names,
            set(course.students(lesson.name)),
        )
        by_student: dict[str, dict[Entry, Owner]] = defaultdict(dict)
        for entry in notebooks:
            if owner := owner_of(entry.path):
                by_student[owner.student][entry] = owner
            else:
                reasons[entry] = "its name does not say whose it is"

        receipts = []
        timestamps = {
            entry.path.parent: entry
            for entry in entries
            if entry.path.name == TIMESTAMP_FILE and not entry.is_link
        }
        for student, files in by_student.items():
            # A timestamp is a student's only if it lies in a folder of their own.
            beside = {entry.path.parent for entry in files if student in entry.path.parts}
            stamps = [timestamps[folder] for folder in sorted(beside) if folder in timestamps]
            if unreadable := next(filter(None, map(_why_unreadable, stamps)), None):
                reasons |= dict.fromkeys([*files, *stamps], f"damaged: {unreadable}")
                continue
            own = list(_collect_one(Submission(lesson, student), files, stamps))
            if any(receipt.is_taken for receipt in own):
                row = students.get(student) or api.Student(id=student)
                if (name := next(iter(files.values())).name) and not row.last_name:
                    row.first_name = name
                book.db.add(row)
                for stamp in stamps:
                    own.append(Receipt(str(stamp.path), student, True, "time of submission"))
                    reasons[stamp] = None
            receipts += own
        book.db.commit()
        taken = {receipt.student for receipt in receipts if receipt.is_taken}
        documents = [entry for entry in entries if reasons[entry] == _DOCUMENT]
        documents = [entry for entry in documents if entry.path.name not in RECORD_FILES]
        for entry in documents:
            if (owner := owner_of(entry.path)) and owner.student in taken:
                receipts.append(_keep_document(Submission(lesson, owner.student), entry))
                reasons[entry] = None
    receipts += [Receipt(str(entry.path), "", False, why) for entry, why in reasons.items() if why]
    return receipts


def _why_not_a_notebook(entry: Entry) -> str | None:
    if entry.is_link:
        return "a link, not a file"
    if any(part.startswith((".", "__MACOSX")) for part in entry.path.parts):
        return "a hidden file or a checkpoint"
    if entry.path.suffix.lower() == ".zip":
        return "an archive inside the download: unpack it there and collect again"
    if may_be_notebook(entry.path.name):
        return None
    return _DOCUMENT if may_be_essay(entry.path.name) else "not a notebook"


def _why_unreadable(entry: Entry) -> str | None:
    try:
        entry.read()
    except Ungradable as error:
        return str(error)
    return None


def _may_be_this_lesson(entry: Entry, lesson: Lesson) -> bool:
    try:
        lesson.confirm(parse_saved(entry.read(), entry.path.name), entry.path.name)
    except Ungradable as error:
        return not isinstance(error, WrongLesson)
    return True


def _keep_document(submission: Submission, entry: Entry) -> Receipt:
    """It may be the written answer, which must then not be given a zero unread."""
    try:
        content = entry.read()
    except Ungradable as error:
        return Receipt(str(entry.path), submission.student, False, f"damaged: {error}")
    if len(content) > MAX_NOTEBOOK_MB * 2**20:
        return Receipt(str(entry.path), submission.student, False, f"over {MAX_NOTEBOOK_MB} MB")
    write_whole(submission.folder / DOCUMENTS_FOLDER / safe_name(entry.path.name), content)
    return Receipt(str(entry.path), submission.student, True, "a document, kept for the marker")


def _collect_one(
    submission: Submission, files: Mapping[Entry, Owner], stamps: list[Entry]
) -> Iterator[Receipt]:
    def receipt(entry: Entry, is_taken: bool, note: str) -> Receipt:
        return Receipt(str(entry.path), submission.student, is_taken, note)

    usable: dict[Entry, bytes] = {}
    damaged: dict[Entry, tuple[bytes, str]] = {}
    strays: dict[Entry, tuple[str, str]] = {}
    for entry in files:
        content = b""
        try:
            content = entry.read()
            saved = parse_saved(content, entry.path.name)
            submission.lesson.confirm(saved, entry.path.name)
            usable[entry] = content
        except OtherLesson as error:
            yield receipt(entry, False, f"the wrong lesson: {error}")
        except WrongLesson as error:
            strays[entry] = ("\n\n".join(cell.source for cell in saved), str(error))
        except Ungradable as error:
            damaged[entry] = (content, str(error))

    notes = {}
    for entry, (content, problem) in damaged.items():
        is_only_trace = not usable and not submission.files and entry.path.suffix == ".ipynb"
        if is_only_trace and len(content) <= MAX_NOTEBOOK_MB * 2**20:
            # Kept, so that grading and the report go on showing that this student needs help.
            usable[entry], notes[entry] = content, f"damaged, and cannot be graded: {problem}"
        else:
            yield receipt(entry, False, f"damaged: {problem}")
    if not usable:
        for entry, (_, problem) in strays.items():
            yield receipt(entry, False, f"the wrong lesson: {problem}")
        return

    latest = max((files[entry] for entry in usable), key=lambda owner: owner.upload)
    kept: dict[Entry, bytes] = {}
    for entry, content in sorted(usable.items(), key=lambda item: -files[item[0]].upload):
        if content in kept.values():
            yield receipt(entry, False, "the same as another of this student's files")
        else:
            kept[entry] = content
    is_taken, note = _store(submission, kept, latest, stamps)
    for entry in kept:
        yield receipt(entry, is_taken, notes.get(entry, note))
    for entry, (text, _) in strays.items():
        name = safe_name(f"{entry.path.name}.md")
        write_whole(submission.folder / DOCUMENTS_FOLDER / name, text)
        yield receipt(entry, True, "no lesson; its text is kept for the marker")


def _store(
    submission: Submission, notebooks: Mapping[Entry, bytes], owner: Owner, stamps: list[Entry]
) -> tuple[bool, str]:
    folder, lesson = submission.folder, submission.lesson.name
    earlier = folder.parent / EARLIER_FOLDER
    content = set(notebooks.values())
    if content == {file.read_bytes() for file in submission.files}:
        _note_times(folder, owner, stamps)
        return True, "unchanged"
    if all(map(is_untouched, content)) and not all(
        is_untouched(f.read_bytes()) for f in submission.files
    ):
        return False, "untouched, so the work that is already collected stays"
    if other := _other_sender(folder, owner):
        return False, (
            f"it may be someone else's, since {submission.student}'s work came as {other!r}. If it "
            f"is theirs, collect it as {submission.student}/{lesson}.ipynb"
        )
    if owner.upload and (folder / UPLOAD_FILE).is_file():
        if owner.upload < int((folder / UPLOAD_FILE).read_text()):
            return False, "older than the submission that is already collected"
    elif content <= {file.read_bytes() for file in earlier.glob(f"{lesson}-*/*.ipynb")}:
        return False, f"an earlier version, already kept in {EARLIER_FOLDER}/"

    partial = folder.with_name(f".{lesson}.partial")
    shutil.rmtree(partial, ignore_errors=True)
    for number, (entry, notebook) in enumerate(notebooks.items(), start=1):
        # Grading prefers the lesson's own name, so Canvas's latest upload gets it.
        is_preferred = number == 1 and (owner.upload or len(notebooks) == 1)
        name = f"{lesson}.ipynb" if is_preferred else f"{number}-{entry.path.name}"
        write_whole(partial / safe_name(name), notebook)
    if owner.upload:
        write_whole(partial / UPLOAD_FILE, str(owner.upload))
    if owner.signed:
        write_whole(partial / SIGNED_FILE, owner.signed)
    _note_times(partial, owner, stamps)
    notes = ["late"] if owner.is_late else []
    if len(notebooks) > 1:
        notes.append(f"one of {len(notebooks)} notebooks of this lesson")
    if folder.exists():
        places = (earlier / f"{lesson}-{number}" for number in itertools.count(1))
        place = next(each for each in places if not each.exists())
        earlier.mkdir(exist_ok=True)
        folder.rename(place)
        notes.append(f"replaces a submission that is now in {EARLIER_FOLDER}/{place.name}")
    partial.rename(folder)
    return True, "; ".join(notes)


def _other_sender(folder: Path, owner: Owner) -> str | None:
    """The name on the work that is already collected, if the new work has quite another."""
    file = folder / SIGNED_FILE
    before = file.read_text(encoding="utf-8") if file.is_file() else ""
    is_same = before.casefold() in owner.signed.casefold() or owner.signed in before
    return None if is_same else before


def _note_times(folder: Path, owner: Owner, stamps: list[Entry]) -> None:
    for stamp in stamps[:1]:
        write_whole(folder / TIMESTAMP_FILE, stamp.read())
    if owner.is_late:
        write_whole(folder / LATE_FILE, "The LMS marked this submission as late.\n")
    elif owner.upload:
        # Canvas withdraws its marker when an extension is granted.
        (folder / LATE_FILE).unlink(missing_ok=True)
