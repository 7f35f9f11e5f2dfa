"""`olslab start`, then the lessons as a student meets them in JupyterLab."""

import time

import bench
import pytest
from driving import TOKEN, browsing, expect, needs_browser, run_all, serving, show_cell

pytestmark = needs_browser


@pytest.fixture(scope="module")
def page(tmp_path_factory):
    home = tmp_path_factory.mktemp("student")
    start = ["olslab", "start", "work", "--expose-app-in-browser"]
    with serving(start, home, home) as address, browsing() as browser:
        page = browser.new_page()
        page.goto(f"{address}/?token={TOKEN}")
        yield page


@pytest.fixture(scope="module")
def first_lesson(page):
    run_all(page, "01_concepts.ipynb")
    return page


def test_it_opens_on_the_welcome_page_whose_links_open_lessons(page):
    expect(page.get_by_role("heading", name="Welcome to olslab")).to_be_visible()
    links = page.locator(".jp-MarkdownViewer").get_by_role("link", name="Lesson")
    expect(links).to_have_count(len(bench.COURSE.lessons()))
    links.first.click()
    expect(page.get_by_role("tab", name="01_concepts.ipynb")).to_be_visible()


def test_a_wrong_answer_shows_its_diagnosis_and_a_right_one_its_tick(first_lesson):
    page = first_lesson
    expect(show_cell(page, "check.residuals(")).to_contain_text("○ residuals: not attempted")
    for body, verdict in (("y_pred - y_true", "✗ residuals"), ("y_true - y_pred", "✓ residuals")):
        show_cell(page, "def residuals(").locator(".cm-content").click()
        page.keyboard.press("ControlOrMeta+a")
        page.keyboard.insert_text(f"def residuals(y_true, y_pred): return {body}")
        page.keyboard.press("Shift+Enter")
        check = show_cell(page, "check.residuals(")
        page.keyboard.press("Control+Enter")
        expect(check).to_contain_text(verdict)
        if verdict.startswith("✗"):
            expect(check).to_contain_text("sign")
            expect(check).not_to_contain_text("Traceback")


def test_hints_open_and_mathematics_renders(first_lesson):
    hint = show_cell(first_lesson, "Hint 1").locator("details", has_text="Hint 1")
    expect(hint.locator("p").first).to_be_hidden()
    hint.locator("summary").click()
    expect(hint.locator("p").first).to_be_visible()
    expect(show_cell(first_lesson, "$$").locator("mjx-container").first).to_be_visible()


def test_a_slider_redraws_its_figure(first_lesson):
    cell = show_cell(first_lesson, "live_figure(")
    picture = cell.locator("img.widget-image")
    before = picture.get_attribute("src")
    cell.locator(".noUi-handle").first.press("ArrowRight")
    expect(picture).not_to_have_attribute("src", before)


def test_the_3d_path_rotates(page):
    run_all(page, "04_gradient_descent.ipynb")
    plot = show_cell(page, "rotatable(").locator(".js-plotly-plot")
    canvas = plot.locator("canvas").first
    canvas.scroll_into_view_if_needed()
    eye = "plot => plot._fullLayout.scene._scene.getCamera().eye"
    before = plot.evaluate(eye)
    canvas.hover()
    box = canvas.bounding_box()
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] * 0.8, box["y"] + box["height"] / 2, steps=8)
    page.mouse.up()
    deadline = time.monotonic() + 30
    while abs(plot.evaluate(eye)["x"] - before["x"]) < 0.05:
        assert time.monotonic() < deadline, "the camera did not move"
        page.wait_for_timeout(200)
