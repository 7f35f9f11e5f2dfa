"""Finding, among a student's files, the notebook that is to be graded."""

from collections.abc import Sequence
from pathlib import Path

from olslab.course.repair import Repaired, repair
from olslab.course.saved import read_saved
from olslab.errors import OtherLesson, Ungradable
from olslab.grading.exam import Exam, confirm_lesson


def chosen_work(exam: Exam, folder: Path, files: Sequence[Path]) -> Repaired:
    """The lesson with the student's work in it, taken from whichever file is the lesson."""
    repaired, rejections, strays = {}, [], []
    for file in files:
        try:
            saved = read_saved(file)
            confirm_lesson(saved, file.name, exam.name, exam.recognisers)
        except Ungradable as rejection:
            rejections.append(str(rejection))
            if file.suffix == ".ipynb" and not isinstance(rejection, OtherLesson):
                strays.append(file.name)
        else:
            repaired[file] = repair(exam.template, saved)
    if not repaired:
        raise Ungradable(" ".join(rejections) or "The folder holds no notebook.")

    work = {file: [cell.source for cell in r.notebook.cells] for file, r in repaired.items()}
    blank = [cell.source for cell in exam.template.cells]
    worked_on = [file for file in repaired if work[file] != blank] or list(repaired)
    expected = folder / f"{exam.name}.ipynb"
    chosen = expected if expected in worked_on else worked_on[0]
    result = repaired[chosen]
    if rivals := ", ".join(file.name for file in worked_on if work[file] != work[chosen]):
        if chosen != expected:
            raise Ungradable(
                f"{chosen.name} and {rivals} hold different answers. "
                f"Name the one that counts {expected.name}."
            )
        result.doubts.append(f"{chosen.name} was graded; other answers are in {rivals}.")
        result.other_writing.append(f"there is other work in {rivals}")
    if chosen != expected:
        result.repairs.insert(0, f"{chosen.name} was recognised as this lesson by its content.")
    result.doubts.extend(f"Not graded: {rejection}" for rejection in rejections)
    result.other_writing.extend(f"{name} was handed in too" for name in strays[:3])
    return result
