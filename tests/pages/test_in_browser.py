"""A class is graded once; then its pages are opened in Chromium, which may reach nothing but loopback."""

import re

import nbformat
import pytest
from nbformat import v4
from playwright.sync_api import expect, sync_playwright

from grader.course.release import load_source
from grader.jobs.samples.work import fill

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


def assert_nothing_ran(page):
    assert page.evaluate("window.ran") is None
    assert page.locator("[href^='javascript:'], [onerror]").count() == 0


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
    assert re.search(r"linreg.*bias.*1 student", page.locator(".mistakes").first.inner_text())
    assert re.search(r"cut\s+unreadable\s+\S", page.locator("#review + dl").inner_text())
    assert page.locator("#missing + ul").inner_text() == f"Sample <script>{RUN}</script> (absent)"
