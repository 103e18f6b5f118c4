import shutil

import nbformat
import pytest
from nbformat import v4
from playwright.sync_api import expect, sync_playwright

from grader.course.folder import open_course
from grader.course.links import Holder
from grader.desk import state
from grader.desk.app import create_app
from grader.jobs.grade import grade_class
from grader.nbgrader_io.opening import open_record, read_grades
from tests.desk.browsing import Browser
from tests.desk.classes import homework, tiny_course
from tests.desk.sitting import PATIENCE_MS

RUN = "window.ran=1"
ACTIVE = f"""Since $(-x)^2 = x^2$. ![figure](drawing.svg)

<script>{RUN}</script><img src="x" onerror="{RUN}"> [link](javascript:{RUN})
<form id="mark"><input name="points" value="4"></form><a data-key="1" data-post="/names" href="#">x</a>"""
# The desk tells a double click, and a number's digits, by the time between events. Here none passes.
NO_PAUSES = """if (!location.pathname.includes("/user/"))
    Object.defineProperty(Event.prototype, "timeStamp", { value: 1 });"""
SVG = f'<svg xmlns="http://www.w3.org/2000/svg" width="40" height="40" onload="{RUN}"/>'


@pytest.fixture(scope="session")
def graded_homework(tmp_path_factory):
    """ada and bob wrote the same, fay nothing; cy's work has scripts, dee's two versions; eve's is cut."""
    course = tiny_course(tmp_path_factory.mktemp("desk") / "course")
    twice = homework(course, "It is a length.", "x + x")
    twice.cells.insert(2, v4.new_code_cell("def square(x):\n    return x ** 2"))
    works = {
        "ada": homework(course, "Two minus signs cancel."),
        "bob": homework(course, "Two minus signs cancel.", "x *"),
        "cy": homework(course, ACTIVE, "* x"),
        "dee": twice,
        "fay": homework(course, None),
    }
    texts = {student: nbformat.writes(work) for student, work in works.items()} | {
        "eve": nbformat.writes(homework(course, "Lost.", "x * x + 0")).partition("Lost.")[0]
    }
    for student, text in texts.items():
        course.submitted(student, "hw").mkdir(parents=True)
        (course.submitted(student, "hw") / "hw.ipynb").write_text(text, "utf-8")
    for name in ("drawing.svg", f"<img src=x onerror={RUN}>.html"):
        (course.submitted("cy", "hw") / name).write_text(SVG)
    grade_class(course, "hw", jobs=1)
    with course.gradebook() as gradebook:
        gradebook.add_student("gus", first_name="Sample", last_name=f"<script>{RUN}</script>")
    return course


@pytest.fixture
def course(graded_homework, tmp_path):
    return open_course(shutil.copytree(graded_homework.root, tmp_path / "a 100% [课程]"))


@pytest.fixture
def desk(course, monkeypatch):
    monkeypatch.setattr(state, "LOOK_SECONDS", 0)
    with open_record(course) as record:
        yield state.Desk(record)


@pytest.fixture
def app(desk):
    app = create_app(desk)
    app.testing = True
    return app


@pytest.fixture
def teacher(app, desk):
    return Browser(app, desk, desk.links.teacher)


@pytest.fixture
def assistant(app, desk):
    return Browser(app, desk, Holder("Sample Assistant", "marker"))


@pytest.fixture
def grade_of(course):
    """As another process reads it."""
    return lambda student: next(each for each in read_grades(course, "hw") if each.student == student)


@pytest.fixture
def why(grade_of):
    return lambda student: grade_of(student).scores["hw", "why"]


@pytest.fixture(scope="module")
def browser(chromium):
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def new_page(browser):
    """Each page is another person's browser. A script's error on one of our pages fails the test."""
    contexts, errors = [], []

    def new_page(**options):
        contexts.append(context := browser.new_context(**options))
        context.set_default_timeout(PATIENCE_MS)
        context.add_init_script(NO_PAUSES)
        page = context.new_page()
        page.on("pageerror", lambda error: errors.extend([] if "/user/" in page.url else [error]))
        return page

    yield new_page
    for context in contexts:
        context.close()
    assert errors == []
