"""Release to returned feedback, by nbgrader's own buttons, with two JupyterLab servers."""

import getpass

from courses import LESSON, WRITTEN, WRONG_MSE, Notebook, copy_course, lost, results
from driving import TOKEN, browsing, command, expect, needs_browser, serving

LAB = ["jupyterlab", "--expose-app-in-browser"]


@needs_browser
def test_from_release_to_returned_feedback(tmp_path):
    course, home = copy_course(tmp_path / "course", [LESSON]), tmp_path / "student"
    exchange = tmp_path / "exchange"
    for folder in (home, exchange):
        folder.mkdir()
    settings = f"\nc.Exchange.root = {str(exchange)!r}\nc.CourseDirectory.course_id = 'olslab'\n"
    for folder in (course.root, home):
        with (folder / "nbgrader_config.py").open("a") as config:
            config.write(settings)
    student = getpass.getuser()

    with (
        serving(LAB, course.root, tmp_path) as instructors_lab,
        serving(LAB, home, home) as students_lab,
        browsing() as browser,
    ):
        formgrader, lab = browser.new_page(), browser.new_page()

        def press(path, button, outcome="success"):
            formgrader.goto(f"{instructors_lab}/formgrader/{path}?token={TOKEN}")
            formgrader.locator(f"td.{button} a").click()
            expect(formgrader.locator(f"#{outcome}-modal")).to_be_visible()

        press("manage_assignments", "assign")
        formgrader.reload()
        formgrader.locator("td.release a").click()
        expect(formgrader.locator("td.status")).to_have_text("released")

        lab.goto(f"{students_lab}/lab?token={TOKEN}")
        command(lab, "nbgrader:open-assignment-list")
        lab.get_by_role("button", name="Fetch", exact=True).click()
        fetched = lab.locator("#fetched_assignments_list")
        fetched.get_by_text(LESSON).first.click()
        Notebook.solved(mse=WRONG_MSE).save(home / LESSON / f"{LESSON}.ipynb")
        fetched.get_by_role("button", name="Validate").click()
        expect(lab.locator(".jp-Dialog")).to_contain_text("✗ mse")
        lab.locator(".jp-Dialog").get_by_role("button", name="OK").click()
        fetched.get_by_role("button", name="Submit").click()
        expect(lab.get_by_role("button", name="Fetch Feedback")).to_be_visible()

        press("manage_assignments", "collect")
        press(f"manage_submissions/{LESSON}", "autograde")
        assert lost(results(course)[student]) == {"mse"}

        formgrader.goto(f"{instructors_lab}/formgrader/gradebook/{LESSON}/{LESSON}")
        link = formgrader.get_by_role("link", name="Submission #1").get_attribute("href")
        formgrader.goto(instructors_lab + link)
        expect(formgrader.locator("#test_mae")).to_have_attribute("placeholder", "1")
        for field, text in ((f"#{WRITTEN}", "2"), (f"#{WRITTEN}-comment", "Well argued.")):
            with formgrader.expect_response(lambda response: response.request.method == "PUT"):
                formgrader.locator(field).fill(text)
                formgrader.locator(field).blur()

        press(f"manage_submissions/{LESSON}", "generate-feedback")
        press(f"manage_submissions/{LESSON}", "release-feedback")
        lab.get_by_role("button", name="Fetch Feedback").click()
        expect(lab.get_by_text("view feedback")).to_be_visible()

        [returned] = home.glob(f"{LESSON}/feedback/*/{LESSON}.html")
        lab.goto(returned.as_uri())
        result = results(course)[student]
        expect(lab.locator(".total")).to_have_text(f"{result.out_of - 2:g} / {result.out_of:g}")
        expect(lab.locator("body")).to_contain_text("Well argued.")
        expect(lab.locator("body")).not_to_contain_text("HIDDEN TESTS")
