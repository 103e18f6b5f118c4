"""Every route, tried by every kind of person, on the work of ada, who is in section A."""

import re

import pytest

from grader.course.links import Holder
from grader.desk import state
from grader.desk.app import create_app
from grader.jobs.grade import grade_class
from grader.jobs.serving import set_published
from grader.nbgrader_io.opening import open_record
from tests.desk.browsing import Browser
from tests.desk.serving import served_course, work

PEOPLE = {
    "nobody": None,
    "ada": Holder("ada", "student"),
    "bob": Holder("bob", "student"),
    "marker of B": Holder("Sample B", "marker", "B"),
    "marker of A": Holder("Sample A", "marker", "A"),
    "marker": Holder("Sample Marker", "marker"),
    "teacher": Holder("Sample Teacher", "teacher"),
}
TEACHER = {"teacher"}
WHOLE_CLASS = TEACHER | {"marker"}
HER_MARKERS = WHOLE_CLASS | {"marker of A"}
STAFF = HER_MARKERS | {"marker of B"}
STUDENTS = {"ada", "bob"}
ADMITTED = [
    (STAFF | STUDENTS, "overview.home static style"),
    (STUDENTS, "learner.page learner.choose_language learner.download learner.upload learner.hand_in"),
    ({"ada"}, "learner.score learner.feedback learner.ask_for_regrade"),
    (
        STAFF,
        """overview.assignment term.term term.work_of students.review questions.question answers.next_unmarked
        answers.hold answers.preview answers.names""",
    ),
    (
        HER_MARKERS,
        """term.person answers.answer answers.save answers.notebook students.student students.settle
        students.keep_overrides students.drop_overrides students.reopen students.choose students.reply
        students.flag students.file""",
    ),
    (
        WHOLE_CLASS,
        """questions.rubric questions.save_rubric questions.keep_all_marks similar.pairs similar.pair
        downloads.table downloads.term_table
        downloads.report downloads.for_lms downloads.feedback downloads.ready""",
    ),
    (
        TEACHER,
        """overview.grade overview.grading overview.change_offer students.upload links.links links.add
        links.replace links.revoke students.claim students.settle_nobodys""",
    ),
]
ALLOWED = {endpoint: people for people, endpoints in ADMITTED for endpoint in endpoints.split()}
ESSAY = "Equal signs cancel in a product, so a negative number times itself is positive. " * 2


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    course = served_course(tmp_path_factory.mktemp("routes") / "course")
    for student in ("ada", "cy"):
        course.submitted(student, "hw").mkdir(parents=True)
        (course.submitted(student, "hw") / "hw.ipynb").write_bytes(work(course, f"{ESSAY} That is all."))
    grade_class(course, "hw", jobs=1)
    set_published(course, "hw", True, unfinished=True)
    with open_record(course) as database:
        desk = state.Desk(database)
        desk.grading.start = lambda *_: None
        app = create_app(desk)
        app.testing = True
        app.extensions["desk"].downloads = {}
        yield app, desk


def test_table_names_every_route(served):
    assert {rule.endpoint for rule in served[0].url_map.iter_rules()} == ALLOWED.keys()


@pytest.mark.parametrize("person", PEOPLE)
def test_each_route_admits_only_those_whom_the_table_names(served, person):
    app, desk = served
    teacher, browser = Browser(app, desk, PEOPLE["teacher"]), Browser(app, desk, PEOPLE[person])
    desk.links.issue([Holder("Sample Spare", "marker")])
    with desk.record("hw") as record:
        key = record.grade_of("ada").hand_in.key
    app.extensions["desk"].downloads[key] = "file.csv", b"Ada Sample"
    handle = teacher.handle("ada")
    values = {
        "assignment": "hw",
        "notebook": "hw",
        "grade_id": "why",
        "student": "ada",
        "key": key,
        "number": "0",
    }
    values |= {"handle": handle, "one": handle, "other": teacher.handle("cy"), "filename": "desk.js"}
    form = {
        "token": browser.token,
        "name": "Sample Spare",
        "language": "en",
        "lms": "canvas",
        "change": "open",
    }
    form |= {
        "text": "Words.",
        "request": "0",
        "kind": "",
        "subject": "",
        "hand_in": key,
        "question": "hw/why",
    }
    wrong = []
    for rule in app.url_map.iter_rules():
        path = re.sub(
            r"<(?:\w+:)?(\w+)>", lambda found: values[found[1]], re.sub(r"<any\((\w+).*?>", r"\1", rule.rule)
        )
        method = "POST" if "POST" in rule.methods else "GET"
        reply = browser.client.open(
            path, method=method, data=form, headers={"Authorization": f"Bearer {browser.key}"}
        )
        if (reply.status_code not in (401, 403, 404)) != (
            person in ALLOWED[rule.endpoint]
        ) or reply.status_code >= 500:
            wrong.append((rule.endpoint, reply.status_code))
        if person in ("nobody", "bob", "marker of B") and (
            b"Ada" in reply.data or handle.encode() in reply.data
        ):
            wrong.append((rule.endpoint, "shows her"))
    assert wrong == []


def test_marker_of_a_section_marks_no_equal_answer_of_another(served):
    app, desk = served
    Browser(app, desk, PEOPLE["marker of B"]).answer("cy").submit("Save", points="1", alike="on")
    with desk.record("hw") as record:
        assert [record.grade_of(student).scores["hw", "why"].points for student in ("ada", "cy")] == [None, 1]
