"""The command line. Each command imports what it needs, so that `--help` stays quick."""

import os
import shlex
import sys
from pathlib import Path
from typing import Annotated

import typer

from olslab import terminal
from olslab.errors import CourseError
from olslab.files import write_whole

app = typer.Typer(
    help="A Jupyter course on linear regression, with auto-graded exercises.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)

STUDENTS, INSTRUCTORS, AUTHORS = "Students", "Instructors", "Authors"
Lessons = Annotated[
    list[str] | None,
    typer.Argument(metavar="[LESSON]...", help="Names or numbers. The default is all."),
]
Output = Annotated[Path, typer.Option("--output", "-o", dir_okay=False, help="File to write.")]


def main() -> None:
    # jsonschema spends a second compiling this optional grammar, which notebooks never use.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    try:
        app()
    except (CourseError, OSError) as error:
        terminal.show_error(error)
        raise SystemExit(1) from None


@app.command(
    rich_help_panel=STUDENTS,
    context_settings={"allow_extra_args": True, "ignore_unknown_options": True},
)
def start(
    context: typer.Context,
    folder: Annotated[Path, typer.Argument(metavar="[DIR]", file_okay=False)] = Path("work"),
    lab: Annotated[bool, typer.Option(help="Open JupyterLab after copying.")] = True,
) -> None:
    """Copy the lessons that DIR lacks into it, and open JupyterLab there.

    Options after DIR, such as --port 9000, go to JupyterLab.
    """
    from olslab.course import fetching
    from olslab.course.lab import open_lab
    from olslab.course.workspace import copy_missing

    if str(folder).startswith("-"):
        raise CourseError(f"Name the folder before JupyterLab's options: start work {folder}")
    fetching.pass_settings_on(Path(), folder)
    copied = copy_missing(folder)
    terminal.say(f"Copied {terminal.count(len(copied), 'lesson')} to {folder}.")
    if lab:
        raise typer.Exit(open_lab(folder, context.args))


@app.command(rich_help_panel=STUDENTS)
def check(
    notebooks: Annotated[
        list[Path] | None, typer.Argument(metavar="[NOTEBOOK]...", exists=True, dir_okay=False)
    ] = None,
) -> None:
    """Run the visible checks. With no notebook, show your progress through the course."""
    from olslab.grading import self_check

    results = self_check.check(notebooks or self_check.notebooks_in(Path()))
    (terminal.show_checks if notebooks else terminal.show_progress)(results)
    raise typer.Exit(0 if all(result.passes for result in results) else 1)


@app.command(rich_help_panel=STUDENTS)
def refresh(notebook: Annotated[Path, typer.Argument(exists=True, dir_okay=False)]) -> None:
    """Replace a damaged or outdated lesson with a fresh copy that keeps your work."""
    from olslab.course import workspace

    backup = workspace.refresh(notebook)
    terminal.say(f"Refreshed {notebook}. The old file is {backup}.")
    terminal.say("If it is open in JupyterLab, choose File > Reload Notebook from Disk.")


@app.command(rich_help_panel=AUTHORS)
def build(
    lessons: Lessons = None,
    check: Annotated[bool, typer.Option("--check", help="Only fail if a file is stale.")] = False,
) -> None:
    """Regenerate release/ and notebooks/ from source/."""
    from olslab.course import build as building
    from olslab.course.layout import Course

    course = Course.here()
    names = course.lessons(lessons)
    if not check:
        building.build(course, names)
    elif stale := building.stale_files(course, names):
        listed = "".join(f"\n  {path.relative_to(course.root)}" for path in stale)
        raise CourseError(f"These files are stale. Run `olslab build`.{listed}")
    terminal.say(f"{terminal.count(len(names), 'lesson')} up to date.")


@app.command(rich_help_panel=INSTRUCTORS)
def handout(lessons: Lessons = None, output: Output = Path("olslab-handout.zip")) -> None:
    """Write one zip for students, with no solution or hidden test in it."""
    from olslab.classroom.handout import handout as zipped
    from olslab.course.layout import Course

    course = Course.here()
    _write(output, zipped(course, course.lessons(lessons)))


@app.command(rich_help_panel=INSTRUCTORS)
def collect(lesson: str, path: Annotated[Path, typer.Argument(exists=True)]) -> None:
    """Put a Canvas or Moodle download, or a plain folder, into submitted/."""
    from olslab.classroom.collect import collect as collected
    from olslab.course.layout import Course

    course = Course.here()
    [name] = course.lessons([lesson])
    receipts = collected(course, name, path)
    terminal.show_receipts(receipts)
    if not any(receipt.is_taken for receipt in receipts):
        raise CourseError(f"Nothing in {path} was taken for {name}.")


@app.command(rich_help_panel=INSTRUCTORS)
def grade(
    lessons: Lessons = None,
    jobs: Annotated[int, typer.Option(min=1, help="Submissions at once.")] = os.cpu_count() or 1,
    force: Annotated[bool, typer.Option("--force", help="Grade unchanged work again.")] = False,
    containment: Annotated[
        bool, typer.Option(help="Without it, student code runs with all of your rights.")
    ] = True,
) -> None:
    """Grade submitted/ into autograded/ and the gradebook."""
    from olslab.execution.judges import Judges

    # The judges load their libraries while this process loads nbgrader.
    with Judges(contained=containment) as judges:
        from olslab.course.layout import Course
        from olslab.grading.panel import Panel

        course = Course.here()
        names = course.submitted_lessons(lessons)
        panel = Panel(judges, course, names)
        from olslab.grading.batch import grade_class

        with terminal.progress_bar("Grading") as on_progress:
            batch = grade_class(
                course, names, panel, jobs=jobs, force=force, on_progress=on_progress
            )
    terminal.show_grading(batch)
    raise typer.Exit(0 if batch.is_complete else 1)


@app.command(rich_help_panel=INSTRUCTORS)
def feedback(lessons: Lessons = None) -> None:
    """Write each student's page into feedback/."""
    from olslab.classroom.feedback import write_pages
    from olslab.course.layout import Course
    from olslab.grading.results import class_results

    results = class_results(Course.here(), lessons)
    everyone = [result for rows in results.values() for result in rows]
    failures = write_pages(results)
    terminal.show_unfinished({lesson.name: rows for lesson, rows in results.items()})
    for failure in failures:
        terminal.say(failure)
    n_pages = sum(bool(result.marks) for result in everyone) - len(failures)
    terminal.say(f"Wrote {terminal.count(n_pages, 'page')} in feedback/.")
    raise typer.Exit(0 if n_pages == len(everyone) else 1)


@app.command(rich_help_panel=INSTRUCTORS)
def export(
    lessons: Lessons = None,
    into: Annotated[
        Path | None,
        typer.Option(
            metavar="SHEET",
            exists=True,
            dir_okay=False,
            help="Fill in a copy of this Canvas gradebook or Moodle worksheet.",
        ),
    ] = None,
    column: Annotated[str | None, typer.Option(help="The heading in SHEET to fill in.")] = None,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", dir_okay=False, help="grades.csv, or SHEET-filled.csv."),
    ] = None,
) -> None:
    """Write the marks as a CSV file."""
    from olslab.classroom.export import plain_csv
    from olslab.classroom.fill import fill
    from olslab.classroom.sheets import Sheet
    from olslab.course.layout import Course
    from olslab.grading.results import class_results

    results = {lesson.name: rows for lesson, rows in class_results(Course.here(), lessons).items()}
    if into is None:
        terminal.show_unfinished(results)
        _write(output or Path("grades.csv"), plain_csv(results))
        return
    output = output or into.with_name(f"{into.stem}-filled.csv")
    if output.exists() and output.samefile(into):
        raise CourseError("The sheet itself is never changed. Give --output another name.")
    sheet = Sheet.read(into)
    terminal.say("\n".join(fill(sheet, results, column)))
    _write(output, sheet.to_bytes())


@app.command(rich_help_panel=INSTRUCTORS)
def report(
    lessons: Lessons = None,
    output: Output = Path("report.html"),
    jupyter: Annotated[
        str, typer.Option(metavar="URL", help="Your JupyterLab, for the links to Formgrader.")
    ] = "http://localhost:8888",
) -> None:
    """Write one page on how the class did and what to teach again."""
    from olslab.classroom.report import report_page
    from olslab.course.layout import Course
    from olslab.grading.results import class_results

    _write(output, report_page(class_results(Course.here(), lessons), output.parent, jupyter))


@app.command(rich_help_panel=INSTRUCTORS)
def demo(
    folder: Annotated[Path, typer.Argument(metavar="[DIR]", file_okay=False)] = Path("demo"),
    lesson: str = "4",
    students: Annotated[int, typer.Option(min=1, max=1000)] = 24,
) -> None:
    """Make a copy of the course with a simulated class, to try the commands above."""
    from olslab.classroom.demo import DOWNLOAD, SHEET, make_demo
    from olslab.course.layout import Course

    course = Course.here()
    [name] = course.lessons([lesson])
    make_demo(course, name, folder, students)
    steps = [f"collect {name} {DOWNLOAD}", "grade", "feedback", f"export --into {SHEET}", "report"]
    terminal.say(f"A simulated class is ready. Try:\n\n  cd {shlex.quote(str(folder))}")
    terminal.say("\n".join(f"  olslab {step}" for step in steps))


def _write(path: Path, content: bytes) -> None:
    write_whole(path, content)
    terminal.say(f"Wrote {path}.")
