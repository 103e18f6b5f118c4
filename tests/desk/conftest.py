import shutil
from dataclasses import dataclass
from urllib.parse import quote

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbformat import v4

from benchmarks.desk.classes import homework, tiny_course
from grader.course.folder import open_course
from grader.desk import state
from grader.desk.app import create_app
from grader.jobs.grade import grade_class
from grader.record.opening import open_record, read_standings

RUN = "window.ran=1"
ACTIVE = f"""Since $(-x)^2 = x^2$. ![figure](drawing.svg)

<script>{RUN}</script><img src="x" onerror="{RUN}"> [link](javascript:{RUN})
<form id="mark"><input name="points" value="4"></form><a data-key="1" data-post="/names" href="#">x</a>"""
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


@dataclass
class Page:
    """What a browser without scripts would do with a response."""

    client: object
    response: object

    def __post_init__(self):
        self.soup = BeautifulSoup(self.response.text, "html.parser")
        self.status, asked = self.response.status_code, self.response.request
        self.url = f"{quote(asked.path)}?{asked.query_string.decode()}".rstrip("?")
        self.text = " ".join(self.soup.text.split())

    def follow(self, words):
        link = next(each for each in self.soup("a") if words in each.text)
        return Page(self.client, self.client.get(link["href"], follow_redirects=True))

    def submit(self, button, **changes):
        """`item` lists rubric items by their number. None leaves a field out."""
        pressed = next(each for each in self.soup("button") if button in each.text)
        form, data = pressed.find_parent("form"), {}
        for field in [*form(["input", "textarea"]), pressed]:
            if field.get("name") and (field.get("type") != "checkbox" or field.has_attr("checked")):
                value = field.text[1:] if field.name == "textarea" else field.get("value", "on")
                is_plain = field.name == "input" and field.get("type") != "checkbox"
                data.setdefault(field["name"], []).append(field.get("value", "") if is_plain else value)
        if pressed.get("data-over"):
            data["over"] = pressed["data-over"]
        if "item" in changes:
            keys = [each["value"] for each in form("input", attrs={"name": "item"})]
            changes["item"] = [keys[number - 1] for number in changes["item"]]
        data = {name: value for name, value in (data | changes).items() if value is not None}
        return Page(
            self.client, self.client.post(form.get("action", self.url), data=data, follow_redirects=True)
        )


class Browser:
    def __init__(self, app, desk, marker):
        self.client, self.desk = app.test_client(), desk
        self.get(f"/?key={marker.key}")

    def get(self, url):
        return Page(self.client, self.client.get(url, follow_redirects=True))

    def handle(self, student):
        with self.desk.open("hw") as work:
            return work.handle(work.book.standing(student))

    def answer(self, student, question="why"):
        return self.get(f"/a/hw/questions/hw/{question}/answers/{self.handle(student)}")

    def student(self, student):
        return self.get(f"/a/hw/students/{self.handle(student)}")

    def edit_rubric(self, page=None, **changes):
        """Fields are named by the item's number, as in `points_1`."""
        page = page or self.get("/a/hw/questions/hw/why/rubric")
        keys = [each["name"].removeprefix("text-") for each in page.soup("textarea")]
        named = {f"{name[:-2]}-{keys[int(name[-1]) - 1]}": value for name, value in changes.items()}
        return page.submit("Save the rubric", **named)


@pytest.fixture
def teacher(app, desk):
    return Browser(app, desk, desk.links.teacher)


@pytest.fixture
def assistant(app, desk):
    return Browser(app, desk, desk.links.add("Sample Assistant"))


@pytest.fixture
def standing(course):
    """As another process reads it."""
    return lambda student: next(each for each in read_standings(course, "hw") if each.student == student)


@pytest.fixture
def why(standing):
    return lambda student: standing(student).scores["hw", "why"]
