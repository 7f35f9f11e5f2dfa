"""Release to returned feedback, by nbgrader's own buttons, with two JupyterLab servers."""

import getpass
import zipfile

from courses import (
    LESSON,
    WRITTEN,
    WRONG_MSE,
    Notebook,
    copy_course,
    exported,
    installed,
    lost,
    olslab,
    results,
)
from driving import TOKEN, browsing, command, expect, needs_browser, serving

EXPOSED = "--expose-app-in-browser"
ESSAY = "It costs $200, not $35,000, and $R^2$ falls."


@needs_browser
def test_from_release_to_returned_feedback(tmp_path):
    course, student = copy_course(tmp_path / "course", [LESSON]), getpass.getuser()
    (tmp_path / "exchange").mkdir()
    with (course.root / "nbgrader_config.py").open("a") as config:
        config.write(f"c.Exchange.root = {str(tmp_path / 'exchange')!r}\n")
        config.write('c.LateSubmissionPlugin.penalty_method = "zero"\n')
    olslab(course, "handout")
    zipfile.ZipFile(course.root / "olslab-handout.zip").extractall(tmp_path / "student")
    home = tmp_path / "student/olslab"
    python = installed(home, tmp_path / "env")

    with (
        serving(["jupyterlab", EXPOSED], course.root, tmp_path) as instructors_lab,
        serving(["olslab", "start", "work", EXPOSED], home, home.parent, python) as students_lab,
        browsing() as browser,
    ):
        formgrader, lab, asked_for = browser.new_page(), browser.new_page(), []
        formgrader.on("request", lambda request: asked_for.append(request.url))
        formgrader.on("pageerror", lambda error: asked_for.append(str(error)))

        def press(path, button, outcome="success"):
            formgrader.goto(f"{instructors_lab}/formgrader/{path}?token={TOKEN}")
            formgrader.locator(f"td.{button} a").click()
            expect(formgrader.locator(f"#{outcome}-modal")).to_be_visible()

        press("manage_assignments", "assign")
        formgrader.reload()
        formgrader.locator("td.release a").click()
        expect(formgrader.locator("td.status")).to_have_text("released")

        lab.goto(f"{students_lab}/?token={TOKEN}")
        expect(lab.locator(".jp-MarkdownViewer")).to_contain_text("then Fetch")
        command(lab, "nbgrader:open-assignment-list")
        lab.get_by_role("button", name="Fetch", exact=True).click()
        fetched = lab.locator("#fetched_assignments_list")
        fetched.get_by_text(LESSON).first.click()
        [only_copy] = home.glob("work/**/*.ipynb")
        assert f"({only_copy.relative_to(home / 'work')})" in (home / "work/Welcome.md").read_text()
        notebook = Notebook.solved(mse=WRONG_MSE, **{WRITTEN: ESSAY})
        notebook.insert("def r2(a, b): return 0", after="test_adjusted_r2").save(only_copy)
        fetched.get_by_role("button", name="Validate").click()
        expect(lab.locator(".jp-Dialog")).to_contain_text("✗ mse")
        lab.locator(".jp-Dialog").get_by_role("button", name="OK").click()
        fetched.get_by_role("button", name="Submit").click()
        expect(lab.get_by_role("button", name="Fetch Feedback")).to_be_visible()

        press("manage_assignments", "collect")
        press(f"manage_submissions/{LESSON}", "autograde")
        assert lost(results(course)[student]) == {"mse"}

        olslab(course, "report", "--jupyter", instructors_lab)
        formgrader.goto((course.root / "report.html").as_uri())
        formgrader.locator(".attention").get_by_role("link", name="marking").click()
        expect(formgrader.locator("#standing")).to_contain_text("Flagged: r2 is defined again")
        expect(formgrader.locator(".own-words")).to_contain_text("It costs $200, not $35,000")
        expect(formgrader.locator(".own-words msup")).to_be_visible()
        formgrader.get_by_role("button", name="Settle the flag").click()
        expect(formgrader.locator("#standing")).to_contain_text("Settled: r2 is defined again")
        expect(formgrader.locator("#test_mae")).to_have_attribute("placeholder", "1")
        for field, text in ((f"#{WRITTEN}", "2"), (f"#{WRITTEN}-comment", "Well argued.")):
            with formgrader.expect_response(lambda response: response.request.method == "PUT"):
                formgrader.locator(field).fill(text)
                formgrader.locator(field).blur()

        press(f"manage_submissions/{LESSON}", "generate-feedback")
        press(f"manage_submissions/{LESSON}", "release-feedback")
        lab.get_by_role("button", name="Fetch Feedback").click()
        expect(lab.get_by_text("view feedback")).to_be_visible()

        [returned] = home.glob(f"work/{LESSON}/feedback/*/{LESSON}.html")
        lab.goto(returned.as_uri())
        expect(lab.locator(".total")).to_have_text("15 / 17")
        expect(lab.locator("body")).to_contain_text("Well argued.")
        expect(lab.locator("body")).not_to_contain_text("HIDDEN TESTS")

        formgrader.goto(f"{instructors_lab}/formgrader/manage_assignments")
        formgrader.locator("td.edit a").click()
        formgrader.locator(".modal-duedate").fill("2020-03-02T17:00")
        with formgrader.expect_response(lambda response: response.request.method == "PUT"):
            formgrader.locator("button.save").click()
        formgrader.goto(f"{instructors_lab}/formgrader/manage_submissions/{LESSON}")
        expect(formgrader.locator("td.score")).to_have_text("0 / 17")
        expect(formgrader.locator("td.timestamp")).to_contain_text("a penalty of 15")
        assert exported(course)[student]["total"] == "0"
        assert [url for url in asked_for if not url.startswith((instructors_lab, "file:"))] == []
