"""Random terms, in which the gradebook is compared after every step with a model of the rules.

The model knows nothing of how marks are stored. For more runs: OLSLAB_TERMS=100.
"""

import os
import random
import shutil
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

import bench
from bs4 import BeautifulSoup
from courses import (
    LESSON,
    WRITTEN,
    WRONG_MSE,
    Notebook,
    copy_course,
    gradebook,
    mark_by_hand,
    rows_of,
    toggle_flag,
)
from hypothesis import HealthCheck, Phase, note, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule
from nbgrader.coursedir import CourseDirectory

from olslab.classroom.collect import collect
from olslab.classroom.export import plain_csv
from olslab.classroom.feedback import feedback_page
from olslab.classroom.formgrader import WithOurResults
from olslab.classroom.report import report_page
from olslab.grading.batch import grade_class
from olslab.grading.marks import number
from olslab.grading.panel import Panel
from olslab.grading.results import class_results

ESSAYS = ["One essay.", "Another essay."]
KEPT = ("setup", "mae", "test_mae", "mse", "test_mse", WRITTEN)


@dataclass(frozen=True)
class Work:
    is_right: bool
    essay: str
    day: int
    is_damaged: bool


@dataclass(frozen=True)
class Edition:
    written_points: int = 3
    has_mae: bool = True
    mse_always_fails: bool = False

    @property
    def points(self):
        mae = {"test_mae": 1} if self.has_mae else {}
        return mae | {"test_mse": 1, WRITTEN: self.written_points}


@dataclass
class Person:
    handed_in: Work | None = None
    is_archived: bool = False
    # What their marks were given for.
    work: Work | None = None
    edition: Edition | None = None
    # Shares of the points, by the cell and the answer that was read.
    by_hand: dict = field(default_factory=dict)

    def key(self, cell):
        return cell, {WRITTEN: self.work.essay, "test_mse": self.work.is_right}.get(cell)

    def marks(self):
        if not self.work:
            return {}
        automatic = {"test_mae": 1, "test_mse": self.work.is_right > self.edition.mse_always_fails}
        shares = {c: self.by_hand.get(self.key(c), automatic.get(c)) for c in self.edition.points}
        return {
            cell: (None if shares[cell] is None else round(shares[cell] * points, 6), points)
            for cell, points in self.edition.points.items()
        }


def shortened(notebook):
    notebook.cells[1:] = [cell for cell in notebook.cells if cell["id"] in KEPT]
    return notebook


class Term(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = Path(tempfile.mkdtemp())
        self.course = copy_course(self.folder / "course", [LESSON])
        with (self.course.root / "nbgrader_config.py").open("a") as config:
            config.write('c.LateSubmissionPlugin.penalty_method = "zero"\n')
        self.people = {"s1": Person(), "s2": Person()}
        self.due_day, self.n_steps = None, 0
        self.edit_source(Edition())
        # The gradebook lists the cells of this one.
        self.registered = self.edition

    def teardown(self):
        shutil.rmtree(self.folder)

    @initialize(seed=st.integers())
    def first_week(self, seed):
        self.random = random.Random(seed)
        for student in self.people:
            self.collect(student, Work(True, ESSAYS[0], self.random.choice([1, 3]), False))
        self.grade(force=False)
        for student in self.people:
            self.mark(student, WRITTEN, 2 / 3)

    @rule()
    def do_anything(self):
        """Left to pick the rules, Hypothesis leaves most of them out of a short run."""
        pick = self.random.choice
        student, either = pick(list(self.people)), pick([True, False])
        work = Work(either, pick(ESSAYS), pick([1, 3]), is_damaged=self.random.random() < 0.2)
        cell, share = pick([WRITTEN, "test_mse", "test_mae"]), pick([0, 2 / 3, 1])
        edition = Edition(pick([1, 3, 6]), pick([True, False]), pick([True, False, False]))
        action, *arguments = step = pick(
            [
                ("collect", student, work),
                ("edit_source", edition),
                ("edit_source", pick([self.edition, Edition()])),
                ("grade", either),
                ("grade", False),
                ("mark", student, cell, share),
                ("flag_or_settle", student),
                ("move_due_date", pick([None, 2, 2, 4])),
                ("archive", student, either),
            ]
        )
        note(step)
        getattr(self, action)(*arguments)

    def collect(self, student, work):
        self.archive(student, is_archived=False)
        notebook = shortened(Notebook.solved(**{WRITTEN: work.essay}))
        notebook["mse"]["source"] = notebook["mse"]["source"] if work.is_right else WRONG_MSE
        self.n_steps += 1
        file = notebook.save(self.folder / str(self.n_steps) / student / f"{LESSON}.ipynb")
        file.with_name("timestamp.txt").write_text(f"2027-03-0{work.day} 12:00 -05:00")
        # `collect` never goes back to earlier or damaged work, as nbgrader's exchange can.
        shutil.rmtree(self.course.submitted(student, LESSON).parent, ignore_errors=True)
        if work.is_damaged:
            file.write_text("{")
        assert all(receipt.is_taken for receipt in collect(self.course, LESSON, file.parents[1]))
        self.people[student].handed_in = work

    def edit_source(self, edition):
        self.edition, source = edition, shortened(Notebook(bench.COURSE.source(LESSON)))
        source[WRITTEN]["metadata"].pop("olslab")
        source[WRITTEN]["metadata"]["nbgrader"]["points"] = edition.written_points
        source["test_mse"]["source"] += "\nassert False" * edition.mse_always_fails
        if not edition.has_mae:
            source.pop("mae"), source.pop("test_mae")
        # Different each time, in a way that cannot change a mark.
        self.n_steps += 1
        source.cells[0]["source"] += " " * self.n_steps
        source.save(self.course.source(LESSON))

    def grade(self, force):
        before = {student: self.standing(person) for student, person in self.people.items()}
        panel = Panel(bench.judges(), self.course, [LESSON])
        batch = grade_class(self.course, [LESSON], panel, jobs=1, force=force)
        for person in (person for person in self.people.values() if not person.is_archived):
            self.registered = self.edition
            if not person.handed_in.is_damaged:
                person.work, person.edition = person.handed_in, self.edition
        changed = [
            s for s, was in before.items() if was[0] and was != self.standing(self.people[s])
        ]
        assert [line.split(": ")[1] for line in batch.changes] == changed

    def mark(self, student, cell, share):
        person = self.people[student]
        if person.work and cell in person.edition.points and cell in self.registered.points:
            mark_by_hand(self.course, student, share * person.edition.points[cell], cell=cell)
            person.by_hand[person.key(cell)] = share

    def flag_or_settle(self, student):
        if self.people[student].work:
            was_flagged = bool(self.results()[student].flags)
            toggle_flag(self.course, student)
            assert bool(self.results()[student].flags) != was_flagged

    def move_due_date(self, day):
        self.due_day = day
        with gradebook(self.course) as book:
            book.update_or_create_assignment(LESSON, duedate=day and f"2027-03-0{day} 12:00 UTC")

    def archive(self, student, is_archived):
        person, places = self.people[student], [self.course.root / "submitted", self.folder]
        if person.work and person.is_archived != is_archived:
            (places[person.is_archived] / student).rename(places[is_archived] / student)
            person.is_archived = is_archived

    def results(self):
        [rows] = class_results(self.course, None).values()
        return {result.student: result for result in rows}

    def standing(self, person):
        return person.marks(), bool(person.work and person.work.day > (self.due_day or 9))

    @invariant()
    def every_view_shows_the_models_marks_and_writes_nothing(self):
        stored = (self.course.root / "gradebook.db").read_bytes()
        [(lesson, rows)] = (everything := class_results(self.course, None)).items()
        export = rows_of(plain_csv({LESSON: rows}))
        report = BeautifulSoup(report_page(everything, self.folder, "http://x"), "html.parser")
        config = self.course.config
        api = WithOurResults(CourseDirectory(config=config), config=config)
        formgrader = {row["student"]: row for row in api.get_submissions(LESSON)}

        for result, row in zip(rows, report.select(".students tr")[1:], strict=True):
            person = self.people[result.student]
            marks, is_late = self.standing(person)
            assert {
                m.grade_id: (m.score and round(m.score, 6), m.points) for m in result.marks
            } == marks
            if not marks:
                assert export[result.student]["total"] == ""
                continue
            is_resubmitted = person.handed_in != person.work and not person.is_archived
            assert bool(result.outdated_by) == (is_resubmitted or person.edition != self.edition)
            scores = [score for score, _ in marks.values()]
            so_far = number(0 if is_late else sum(filter(None, scores)))
            out_of = number(sum(person.edition.points.values()))
            shown = f"{so_far} / {out_of}"
            page = BeautifulSoup(feedback_page(lesson, result), "html.parser")
            listed = formgrader[result.student]
            assert page.select_one(".total strong").get_text() == shown
            assert f"{number(listed['score'])} / {number(listed['max_score'])}" == shown
            assert export[result.student]["total"] == ("" if None in scores else so_far)
            assert ("to mark" if None in scores else shown) in row.get_text()
            for text in (page.get_text(), export[result.student]["status"], str(listed)):
                assert ("aiting for a regrade" in text) == bool(result.outdated_by)
        assert (self.course.root / "gradebook.db").read_bytes() == stored


TestTerm = Term.TestCase
TestTerm.settings = settings(
    max_examples=int(os.environ.get("OLSLAB_TERMS", 5)),
    stateful_step_count=40,
    derandomize=True,
    database=None,
    deadline=None,
    phases=[Phase.generate],
    suppress_health_check=list(HealthCheck),
)
