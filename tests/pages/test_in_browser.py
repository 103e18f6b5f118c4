"""A class is graded once; then its pages are opened in Chromium, which may reach nothing but loopback."""

import csv
import re
import socket
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from nbformat import v4
from playwright.sync_api import expect, sync_playwright

from grader.course.release import load_source
from grader.jobs.samples.work import fill
from grader.pages.feedback import write_feedback
from grader.record.opening import read_standings

CHAPTER = "01-linear-regression-scratch"
PATIENCE_MS = 60_000
RUN = "window.ran=1"
ANSWER = rf"""The floor is $\sigma^2/2$ whenever $a<b$.

<script>{RUN}</script>

<img src="x" onerror="{RUN}"> [link](javascript:{RUN}) $\href{{javascript:{RUN}}}{{x}}$
![tracker](https://example.invalid/pixel.png)"""
DISPLAY = f"""from IPython.display import HTML, SVG, Javascript, Markdown, display
display(HTML('<table><tr><td>my table</td></tr></table><script>{RUN}</script>'), Javascript('{RUN}'))
display(Markdown('<img src=x onerror="{RUN}">'))
display(SVG('<svg xmlns="http://www.w3.org/2000/svg" width="40" height="40" onload="top.ran=1"></svg>'))"""


@pytest.fixture(scope="module")
def graded(new_course, grader):
    course = new_course()
    master = load_source(course, CHAPTER)
    work = fill(master, {"linreg": "def linreg(X, w, b):\n    return X @ w", "sgd": None})
    written_answer(work).source = ANSWER
    work.cells.append(v4.new_code_cell(DISPLAY))
    files = {"active": nbformat.writes(work), "solved": nbformat.writes(fill(master)), "cut": '{"cells": ['}
    for student, text in files.items():
        course.submitted(student, CHAPTER).mkdir(parents=True)
        (course.submitted(student, CHAPTER) / f"{CHAPTER}.ipynb").write_text(text, "utf-8")
    run = grader("grade", "01", cwd=course.root)
    assert "2 graded, 0 need review, 1 unreadable" in run.stdout, run.stdout + run.stderr
    with course.gradebook() as gradebook:
        gradebook.add_student("absent", first_name="Sample", last_name=f"<script>{RUN}</script>")
    return course


def written_answer(notebook):
    roles = ((cell, cell.metadata.get("nbgrader", {})) for cell in notebook.cells)
    return next(cell for cell, role in roles if role.get("solution") and role.get("grade"))


@pytest.fixture(scope="module")
def browser(chromium):
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def page(browser):
    outside = []
    context = browser.new_context()
    context.route(
        re.compile(r"^https?://(?!127\.0\.0\.1:)"),
        lambda route: (outside.append(route.request.url), route.abort()),
    )
    context.set_default_timeout(PATIENCE_MS)
    expect.set_options(timeout=PATIENCE_MS)
    yield context.new_page()
    context.close()
    assert outside == []


@pytest.fixture(scope="module")
def formgrader(graded, tmp_path_factory):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [Path(sys.executable).parent / "grader", "formgrader", "--no-browser", "--port", str(port)]
    unactivated = {"PATH": "/usr/bin:/bin", "HOME": str(tmp_path_factory.mktemp("home"))}
    with subprocess.Popen(
        command, cwd=graded.root, env=unactivated, stdout=subprocess.PIPE, text=True
    ) as server:
        try:
            address = server.stdout.readline().removeprefix("Formgrader: ").strip()
            assert address.startswith(f"http://127.0.0.1:{port}/formgrader/gradebook?token=")
            yield address
        finally:
            server.terminate()


def assert_nothing_ran(page):
    assert page.evaluate("window.ran") is None
    assert page.locator("[href^='javascript:'], [onerror]").count() == 0


def open_submission(page, formgrader, student):
    page.goto(formgrader)
    page.locator("td").get_by_role("link", name=CHAPTER).click()
    page.wait_for_url(f"**/gradebook/{CHAPTER}")
    page.locator("td").get_by_role("link", name=CHAPTER).click()
    expect(page.locator("a.name-shown")).to_have_count(3)
    assert sorted(page.locator("a.name-shown").all_text_contents()) == ["active", "cut", "solved"]
    page.locator("td.name", has_text=student).locator("a.name-hidden").click()
    page.wait_for_url("**/submissions/**")


def test_feedback_shows_maths_and_plots_and_runs_no_script(graded, page):
    page.goto((graded.feedback("active", CHAPTER) / f"{CHAPTER}.html").as_uri())
    assert_nothing_ran(page)
    assert page.locator("script").count() == 0
    answer = page.locator(".exercise", has_text="The floor is")
    base, power = (answer.locator(".beside msup > *").nth(part).bounding_box() for part in (0, 1))
    assert power["y"] < base["y"] and power["x"] > base["x"]
    assert f"<script>{RUN}</script>" in answer.inner_text()
    expect(page.get_by_role("cell", name="my table")).to_be_visible()
    assert page.locator("img.plot").evaluate("img => img.naturalWidth") == 40
    assert "bias" in page.locator("#score-check_linreg").inner_text()
    page.set_viewport_size({"width": 390, "height": 800})
    page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    light = page.locator("body").evaluate("body => getComputedStyle(body).backgroundColor")
    page.emulate_media(color_scheme="dark")
    expect(page.locator("body")).not_to_have_css("background-color", light)


def test_report_shows_the_class_and_runs_no_script(graded, grader, page):
    assert grader("report", "01", cwd=graded.root).returncode == 0
    page.goto((graded.root / "reports" / f"{CHAPTER}.html").as_uri())
    assert_nothing_ran(page)
    assert page.locator(".histogram").bounding_box()["width"] > 500
    assert re.match(r"1 \(33%\).*bias.*linreg", page.locator(".mistakes li").first.inner_text(), re.DOTALL)
    assert re.search(r"cut\s+unreadable\s+\S", page.locator("#review + dl").inner_text())
    assert page.locator("#missing + ul").inner_text() == f"Sample <script>{RUN}</script> (absent)"


@pytest.mark.slow
def test_mark_given_in_formgrader_reaches_the_feedback_and_the_export(graded, grader, formgrader, page):
    grade_id = written_answer(load_source(graded, CHAPTER).notebooks[CHAPTER]).metadata.nbgrader.grade_id
    before = read_standings(graded, CHAPTER)[0]
    open_submission(page, formgrader, "active")
    page.get_by_role("link", name=grade_id).click()
    expect(
        page.locator(".nbgrader_cell", has_text="The floor is").locator(".MathJax .msubsup")
    ).to_be_visible()
    page.evaluate("new Promise(done => MathJax.Hub.Queue(done))")
    assert_nothing_ran(page)
    expect(page.get_by_role("cell", name="my table")).to_be_visible()
    page.wait_for_function("formgrader.grades.loaded && formgrader.comments.loaded")
    for box, text in ((grade_id, "1.5"), (f"{grade_id}-comment", "Say why it is halved.")):
        with page.expect_response(lambda response: response.request.method == "PUT"):
            page.locator(f"#{box}").fill(text)
            page.locator(f"#{box}").blur()

    after = read_standings(graded, CHAPTER)[0]
    assert (before.status, after.status) == ("needs_marking", "graded")
    assert after.score == sum(score.points or 0 for score in before.graded_scores) + 1.5
    page.goto(write_feedback(graded, after)[0].as_uri())
    marked = page.locator(".exercise", has_text="The floor is").inner_text()
    assert "1.5 of" in marked and "Say why it is halved." in marked
    run = grader("export", "--to", "grades.csv", cwd=graded.root)
    assert (graded.root / "grades.csv").is_file(), run.stderr
    rows = csv.DictReader((graded.root / "grades.csv").read_text("utf-8-sig").splitlines())
    assert {row["student"]: row["score"] for row in rows}["active"] == f"{after.score:g}"


def test_formgraders_own_grading_and_feedback_only_name_the_command(graded, formgrader, page):
    written = (graded.feedback("solved", CHAPTER) / f"{CHAPTER}.html").read_bytes()
    page.goto(formgrader)
    api = f"{formgrader.partition('/gradebook')[0]}/api"
    token = {"X-CSRFToken": next(each["value"] for each in page.context.cookies() if each["name"] == "_xsrf")}
    for route, command in [
        (f"submission/{CHAPTER}/solved/autograde", "grader grade"),
        (f"assignment/{CHAPTER}/solved/generate_feedback", "grader feedback"),
        (f"assignment/{CHAPTER}/generate_feedback", "grader feedback"),
    ]:
        assert command in page.request.post(f"{api}/{route}", headers=token).json()["error"]
    assert (graded.feedback("solved", CHAPTER) / f"{CHAPTER}.html").read_bytes() == written


def test_formgrader_says_why_a_file_was_not_graded(formgrader, page):
    open_submission(page, formgrader, "cut")
    expect(page.get_by_text("This submission was not graded.")).to_be_visible()


def test_formgrader_runs_no_script_that_stock_nbgrader_left_in_a_notebook(graded, formgrader, page):
    file = graded.autograded("solved", CHAPTER) / f"{CHAPTER}.ipynb"
    nbformat.write(v4.new_notebook(cells=[v4.new_markdown_cell(ANSWER)]), file)
    open_submission(page, formgrader, "solved")
    expect(page.get_by_text("The floor is")).to_be_visible()
    assert_nothing_ran(page)


def test_formgrader_on_a_port_that_is_taken_says_so(graded, grader):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        run = grader("formgrader", "--no-browser", "--port", taken.getsockname()[1], cwd=graded.root)
    assert run.returncode == 2 and "--port" in run.stderr and "Traceback" not in run.stderr
