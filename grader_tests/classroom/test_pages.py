"""Feedback and the report, for a class in which one student's every text is an attack."""

import html

import bench
import pytest
from bs4 import BeautifulSoup
from courses import LESSON, WRITTEN, Notebook, gradebook, mark_by_hand, olslab

from olslab.checks import lesson03
from olslab.classroom import markup
from olslab.course import cells
from olslab.course.sample_answers import sample_answers

ATTACK = "<script>alert(1)</script><img src=x onerror=alert(1)>"
SAMPLES = sample_answers(bench.COURSE, LESSON)
HARD_CODED = {sample.exercise: sample.code for sample in SAMPLES if sample.kind == "hard_coded"}
MISTAKE = next(sample for sample in SAMPLES if sample.exercise == "r2" and sample.mistake)
ADVICE = lesson03.r2.mistakes[MISTAKE.mistake].replace("`", "")
SPY = """
def mse(a, b):
    if len(a) > 6:
        print("SEEN", a)
        display(f"SEEN {a}")
        raise ValueError(f"SEEN {a}")
    return np.mean((a - b) ** 2)
"""


@pytest.fixture(scope="module")
def pages(shared_course):
    course = shared_course
    Notebook.solved(**HARD_CODED).hand_in(course, "hardcoder")
    Notebook.solved(mse=SPY.replace('"SEEN', '"SE" + "EN" + f"')).hand_in(course, "spy")
    for student in ("first", "second"):
        Notebook.solved(r2=MISTAKE.code, **{WRITTEN: f"By {student}: $x^2$"}).hand_in(
            course, student
        )
    prose = f"{ATTACK} [a](javascript:alert(1)) $\\href{{javascript:alert(1)}}{{b}}$"
    attack = Notebook.solved(mse=f"def mse(a, b): raise Exception({ATTACK!r})", **{WRITTEN: prose})
    code = f"from IPython.display import HTML\nprint({ATTACK!r})\nHTML({ATTACK!r})"
    attack.insert(code, after="mse").hand_in(course, "<b>attacker")
    Notebook.solved().hand_in(course, "broken").write_text("")
    olslab(course, "grade", status=1)
    mark_by_hand(course, "first", 2, "Say *why*.")
    with gradebook(course) as book:
        book.update_or_create_student("<b>attacker", first_name=ATTACK)
    assert "broken is not graded" in olslab(course, "feedback", status=1)
    olslab(course, "report")
    files = {file.parent.parent.name: file for file in course.root.glob("feedback/*/*/*.html")}
    files["report"] = course.root / "report.html"
    return {name: BeautifulSoup(file.read_bytes(), "html.parser") for name, file in files.items()}


def text_of(page):
    return " ".join(page.body.get_text().split())


def test_feedback_has_marks_mistake_section_figure_comment_and_mathematics(pages):
    text = text_of(pages["first"])
    row = pages["first"].find("a", href="#r2").find_parent("tr")
    assert row.select_one(".figure").get_text().strip().startswith("0 /")
    assert row.select_one(".why").get_text().strip().lower() in ADVICE.lower()
    section = row.select_one(".revisit").get_text().removeprefix("Revisit: ")
    assert any(f"## {section}" in cell.source for cell in bench.source(LESSON).cells)
    assert "Say *why*." in text
    assert pages["first"].find("img")["src"].startswith("data:image/png")
    assert pages["first"].find("msup")
    assert "not marked yet" in text_of(pages["second"])


def test_feedback_holds_nothing_about_another_student(pages):
    assert "By second" not in text_of(pages["first"])
    assert set(pages) == {"hardcoder", "spy", "first", "second", "<b>attacker", "report"}


@pytest.mark.parametrize("student", ["hardcoder", "spy"])
def test_hidden_tests_and_their_values_appear_nowhere(shared_course, pages, student):
    text = pages[student].body.get_text()
    assert "not a hidden test" in text
    assert "SEEN" not in text
    assert "expected" not in "".join(note.get_text() for note in pages[student].select(".note"))
    graded = Notebook(shared_course.autograded(student, LESSON))
    assert "For the instructor only" in str(graded.cells)
    seen = "\n".join(c["source"] for c in graded.cells if not c["id"].startswith("test_"))
    hidden = "\n".join(cells.hidden_part(cell.source) for cell in bench.source(LESSON).cells)
    lines = [line.strip() for line in hidden.splitlines() if line.strip() not in seen]
    assert [line for line in lines if len(line) > 15 and line in text] == []


@pytest.mark.parametrize("name", ["<b>attacker", "report"])
def test_students_text_stays_text_and_nothing_is_fetched(pages, name):
    assert pages[name].find(["script", "link", "iframe", "b"]) is None
    for tag in pages[name].find_all():
        assert not any(attribute.startswith("on") for attribute in tag.attrs)
        assert tag.get("href", "#").startswith(("#", "feedback/", "http://localhost:8888/"))
        assert tag.get("src", "data:").startswith("data:")


def test_mathematics_cannot_smuggle_a_tag():
    text = r"$\text{<script>}$ $\text{&lt;script&gt;}$ $\left($ $$a<b$$"
    rendered = markup.Typesetter().markdown(f"{text}\n\n\\begin{{align}}<script>\\end{{align}}", {})
    assert "<script" not in rendered
    assert "<script>" in html.unescape(rendered)


def test_the_report_counts_mistakes_and_lists_who_needs_attention(pages):
    rows = [" ".join(row.get_text(" ").split()) for row in pages["report"].find_all("tr")]
    assert any(row.startswith(f"2 r2 {MISTAKE.mistake}") for row in rows)
    assert any(row.startswith("mae 80%") for row in rows)
    assert any(row.startswith("broken Not graded.") for row in rows)
    assert "5 of 6 submissions graded" in text_of(pages["report"])


def typeset(text):
    return BeautifulSoup(markup.Typesetter().markdown(text, {}), "html.parser")


@pytest.mark.parametrize(
    "text",
    [
        "From $200 a year to $35,000.",
        "$200-$300, or 200$ to 300$",
        "US$/ft and US$/m",
        "in $ per foot and $ per metre",
        "5*3*2 and x**2 + y**2",
        "One line\nand another",
    ],
)
def test_money_and_arithmetic_stay_as_typed(text):
    assert typeset(text).get_text().strip() == text
    assert typeset(text).find(["math", "em", "strong"]) is None


@pytest.mark.parametrize(
    ("text", "element"),
    [
        ("It costs $200 (and $R^2$ falls).", "msup"),
        ("$ R^2 $", "msup"),
        (r"$2\alpha \text{ per row}$", "mtext"),
        (r"$$\begin{aligned} a &= b \\ c &= d \end{aligned}$$", "mtable"),
        ("\\begin{align}\na &= b \\\\\nc &= d\n\\end{align}", "mtable"),
    ],
)
def test_mathematics_is_typeset(text, element):
    [formula] = typeset(text).find_all("math")
    assert formula.find(element)
    assert not {"&", "\\"} & set(formula.get_text())


@pytest.mark.parametrize("lesson", bench.COURSE.lessons())
def test_no_formula_of_a_lesson_is_taken_for_money(lesson):
    for cell in bench.source(lesson).cells:
        page = BeautifulSoup(markup.markdown(cell.source), "html.parser")
        for code in page.find_all("code"):
            code.clear()
        is_prose = cell.cell_type == "markdown" and "\\$" not in cell.source
        assert not is_prose or "$" not in page.get_text(), cell.source


def test_a_message_shows_no_backtick_and_no_colour_code():
    assert markup.message("use `a<b`, \x1b[0;31mnot\x1b[0m") == "use <code>a&lt;b</code>, not"


def test_the_simulated_class_goes_through_the_commands_that_demo_prints(course):
    printed = olslab(course, "demo", "--students", 6)
    steps = [line.split()[1:] for line in printed.splitlines() if line.startswith("  olslab")]
    assert [step[0] for step in steps] == ["collect", "grade", "feedback", "export", "report"]
    for step in steps:
        olslab(course.root / "demo", *step)
    olslab(course.root / "demo", "handout", LESSON)
    assert "This class is simulated" in (course.root / "demo/report.html").read_text("utf-8")
    assert not (course.root / "gradebook.db").exists()
