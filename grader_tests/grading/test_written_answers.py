"""A written answer that a student may have given is never a final zero, and can always be read."""

import base64
import json

import pytest
from bs4 import BeautifulSoup
from courses import LESSON, WRITTEN, Notebook, olslab, results
from nbconvert import HTMLExporter

from olslab.course.workspace import refresh

ESSAY = "One split is not enough to tell these two models apart."
SVG = '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"><circle r="9"/></svg>'
PIXELS = base64.b64encode(bytes(3000)).decode()
DOUBLING = r"$\newcommand{\dd}[1]{{#1#1}}" + r"\dd{" * 40 + "x" + "}" * 40 + "$"
BADGE = (
    '<a href="https://colab.research.google.com/github/x/y.ipynb" target="_parent">'
    '<img src="https://colab.research.google.com/assets/colab-badge.svg" alt="Open In Colab"/></a>'
)
FOOTER = (
    "<a style='display:flex' href='https://deepnote.com?utm_source=x' target=\"_blank\">\n"
    "<img alt='Created in deepnote.com' src='data:image/svg+xml;base64,PD94' > </img>\n"
    "Created in <span style='font-weight:600;'>Deepnote</span></a>"
)


def text_cell(source):
    return {"cell_type": "markdown", "metadata": {}, "source": source}


def appended(cell_id, text, offset=0):
    notebook = Notebook.blank()
    notebook.cells[notebook.index(cell_id) + offset]["source"] += text
    return notebook


def with_pictures(source, **attachments):
    notebook = Notebook.solved(**{WRITTEN: source})
    notebook[WRITTEN]["attachments"] = attachments
    return notebook


TO_MARK = {
    "new_cell": Notebook.blank().insert(text_cell("Mine. <script>x</script>"), after=WRITTEN),
    "printed": Notebook.blank().insert("print('My answer.')", after=WRITTEN),
    "assigned": Notebook.blank().insert(f"answer = {ESSAY!r}", after=WRITTEN),
    "one_word": Notebook.blank().insert("answer = 'Overfitting'", before=WRITTEN),
    "chinese": Notebook.blank().insert("answer = '一次划分不足以比较模型'", after="setup"),
    "question": Notebook.blank().insert("Is one split enough?", after=WRITTEN),
    "far_away": Notebook.blank().insert(text_cell(ESSAY), after="setup"),
    "comment_far_away": Notebook.blank().insert("# My answer.", after="setup"),
    "under_the_rubric": appended(WRITTEN, f"\n\n{ESSAY}", offset=-1),
    "in_a_check_cell": appended("test_adjusted_r2", f"\n# {ESSAY}"),
    "long_in_a_function": appended("adjusted_r2", f"\n    # {ESSAY}" * 3),
    "in_an_answer_cell": appended("adjusted_r2", f"\n# {ESSAY}"),
}
SENDS_MORE = ["sends_a_pdf", "sends_a_second_notebook", "by_the_exchange"]
ZERO = {
    "untouched": Notebook.blank(),
    "scratch_sum": Notebook.blank().insert("44.769 + 0.756 * 40", after=WRITTEN),
    "commented_code": appended("mse", "\n# square them first"),
    "commented_function": appended("mse", f"\n    # {ESSAY}"),
    "colab": Notebook.blank().insert(text_cell(BADGE), before="setup"),
    "deepnote": Notebook.blank().insert(text_cell(FOOTER), after=WRITTEN),
}
PICTURES = {
    "svg": (with_pictures("![a](attachment:a)", a={"image/svg+xml": SVG}), 1),
    "webp": (with_pictures('![a](attachment:a "t")', a={"image/webp": PIXELS}), 1),
    "tag": (with_pictures('<img src="attachment:a" width=9>', a={"image/png": PIXELS}), 1),
    "by_reference": (with_pictures("![a][1]\n\n[1]: attachment:a", a={"image/png": PIXELS}), 1),
    "from_colab": (with_pictures(f"![a](data:image/png;base64,{PIXELS})"), 1),
    "missing": (with_pictures("![a](attachment:gone) ![b](attachment&#58;gone)"), 0),
    "cited_often": (with_pictures("![](attachment:a)" * 1000, a={"image/png": PIXELS}), 1),
}


@pytest.fixture(scope="module")
def marks(shared_course, tmp_path_factory):
    notebooks = TO_MARK | ZERO | {name: each[0] for name, each in PICTURES.items()}
    notebooks["slow_to_typeset"] = Notebook.solved(**{WRITTEN: "$$a\n\n" * 40_000})
    notebooks["doubling_macro"] = Notebook.solved(**{WRITTEN: DOUBLING})
    download = tmp_path_factory.mktemp("download")
    for student, notebook in (notebooks | dict.fromkeys(SENDS_MORE, Notebook.blank())).items():
        notebook.save(download / student / f"{LESSON}.ipynb")
    (download / "sends_a_pdf/essay.pdf").write_bytes(b"%PDF")
    second = json.dumps({"cells": [text_cell(ESSAY)]})
    (download / "sends_a_second_notebook/essay.ipynb").write_text(second)
    olslab(shared_course, "collect", LESSON, download)
    (shared_course.submitted("by_the_exchange", LESSON) / "essay.ipynb").write_text(second)
    olslab(shared_course, "grade")
    olslab(shared_course, "feedback")
    return results(shared_course)


def page_of(course, student):
    return BeautifulSoup(
        (course.feedback(student, LESSON) / f"{LESSON}.html").read_bytes(), "html.parser"
    )


@pytest.mark.parametrize("student", [*TO_MARK, *SENDS_MORE])
def test_what_may_be_an_answer_waits_for_a_person(marks, student):
    assert marks[student].total is None


@pytest.mark.parametrize("student", ZERO)
def test_what_cannot_be_an_answer_is_a_zero_with_no_flag(marks, student):
    assert (marks[student].total, marks[student].flags) == (0, [])


def test_the_marker_is_told_where_to_look(marks):
    assert marks["assigned"].flags == [f"{WRITTEN} is blank, but text was added elsewhere."]
    assert marks["sends_a_pdf"].flags == [f"{WRITTEN} is blank, but essay.pdf was handed in too."]


def test_text_beside_the_written_cell_is_the_answer_and_stays_text(shared_course, marks):
    answer = Notebook(shared_course.autograded("new_cell", LESSON))[WRITTEN]["source"]
    assert answer == "Mine. < script>x< /script>"


def test_refresh_leaves_a_scratch_sum_as_code(tmp_path):
    file = ZERO["scratch_sum"].save(tmp_path / "lesson.ipynb")
    refresh(file)
    kinds = {cell["source"]: cell["cell_type"] for cell in Notebook(file).cells}
    assert kinds["44.769 + 0.756 * 40"] == "code"


@pytest.mark.parametrize("student", PICTURES)
def test_a_picture_is_shown_once_to_the_marker_and_to_the_student(shared_course, marks, student):
    # Formgrader's marking page is made by this exporter.
    marking, _ = HTMLExporter(template_name="basic").from_filename(
        shared_course.autograded(student, LESSON)
    )
    pages = BeautifulSoup(marking, "html.parser"), page_of(shared_course, student)
    for page, prose in zip(pages, (".rendered_html", ".note"), strict=True):
        assert len(page.select(f'{prose} img[src^="data:image/"]')) == PICTURES[student][1]
        assert PIXELS[:99] not in page.get_text()


def test_what_would_take_too_long_to_typeset_is_shown_as_typed(shared_course, marks):
    assert DOUBLING in page_of(shared_course, "doubling_macro").get_text()
    assert page_of(shared_course, "slow_to_typeset").get_text().count("$$a") == 40_000


def test_a_page_that_cannot_be_made_does_not_hold_up_the_rest(shared_course, marks):
    shared_course.autograded("assigned", LESSON).write_text("{")
    last = shared_course.feedback("webp", LESSON) / f"{LESSON}.html"
    last.unlink()
    assert "no page could be made for assigned" in olslab(shared_course, "feedback", status=1)
    assert last.is_file()
