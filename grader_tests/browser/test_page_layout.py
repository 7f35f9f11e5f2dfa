"""The feedback page and the report on a phone, and with text that runs right to left."""

import pytest
from courses import LESSON, WRITTEN, WRONG_MSE, Notebook, mark_by_hand, olslab
from driving import browsing, needs_browser

pytestmark = needs_browser

WIDE_TABLE = "\n".join("|".join([cell] * 30) for cell in ("heading", "---", "1234.5678"))
ARABIC = "هذه إجابتي."
WHERE_IT_ENDS = """element => {
    const text = element.firstChild, range = document.createRange();
    range.setStart(text, text.length - 1);
    range.setEnd(text, text.length);
    const stop = range.getBoundingClientRect().left;
    range.setStart(text, 0);
    range.setEnd(text, 1);
    return stop < range.getBoundingClientRect().left - 20 ? "left" : "right";
}"""


@pytest.fixture(scope="module")
def phone(shared_course):
    essay = f"{ARABIC}\n\n{WIDE_TABLE}\n\n$${'x+' * 90}x$$\n\n{'w' * 300}"
    Notebook.solved(mse=WRONG_MSE, **{WRITTEN: essay}).hand_in(shared_course, "s" * 60)
    olslab(shared_course, "grade")
    mark_by_hand(shared_course, "s" * 60, 2, ARABIC)
    olslab(shared_course, "feedback")
    olslab(shared_course, "report")
    with browsing() as browser:
        page = browser.new_page()
        page.set_viewport_size({"width": 390, "height": 800})
        yield page


def test_nothing_is_off_the_screen_and_arabic_ends_on_the_left(shared_course, phone):
    phone.goto((shared_course.root / "report.html").as_uri())
    assert phone.evaluate("document.documentElement.scrollWidth") == 390
    phone.get_by_role("link", name="feedback").click()
    phone.wait_for_url(f"**/{LESSON}.html")
    assert phone.evaluate("document.documentElement.scrollWidth") == 390
    ends = [each.evaluate(WHERE_IT_ENDS) for each in phone.get_by_text(ARABIC).all()]
    assert ends == ["left", "left"]
