"""The students' side, with real kernels and the queue stepped by hand."""

import errno
import json
import re
import shutil
import stat
from datetime import timedelta
from io import BytesIO

import nbformat
import pytest

from grader import messages
from grader.course.folder import open_course
from grader.course.links import Holder, Links
from grader.desk import arrivals, state, throttle
from grader.engine.pools import open_pool
from grader.errors import UsageError
from grader.files import sha256
from grader.jobs.decisions import set_due
from grader.jobs.release import release
from grader.jobs.serving import set_open, set_published, write_invitations
from grader.nbgrader_io.opening import open_record
from grader.record.database import now
from grader.submissions.store import Store
from tests.desk.browsing import Browser
from tests.desk.serving import eventually, links_in, served_course, work

PASSES_PUBLIC_ONLY = "x * abs(x)"


@pytest.fixture(scope="module")
def original(tmp_path_factory, namespaces):
    return served_course(tmp_path_factory.mktemp("served") / "course")


@pytest.fixture
def course(original, tmp_path):
    return open_course(shutil.copytree(original.root, tmp_path / "course"))


@pytest.fixture(scope="module")
def pool():
    with open_pool(2) as pool:
        yield pool


@pytest.fixture
def queue(desk, pool, monkeypatch):
    monkeypatch.setattr(arrivals, "LOOK_SECONDS", 0)
    desk.takes_hand_ins = True
    return arrivals.Arrivals(desk, pool)


def drain(queue):
    eventually(lambda: (queue.step(), queue.step(), queue.is_idle)[-1])


class Student(Browser):
    def __init__(self, app, desk, name):
        super().__init__(app, desk, Holder(name, "student"))

    def send(self, data, name="my work.ipynb", **form):
        headers = {"Authorization": f"Bearer {self.key}"}
        return self.client.post(
            "/api/hand-ins", data={"work": (BytesIO(data), name), **form}, headers=headers
        )

    def score(self, sent):
        return self.client.get(
            f"/{sent.json['score_path']}", headers={"Authorization": f"Bearer {self.key}"}
        ).json

    @property
    def page(self):
        return self.get("/")


@pytest.fixture
def ada(app, desk, queue):
    return Student(app, desk, "ada")


@pytest.fixture
def bob(app, desk, queue):
    return Student(app, desk, "bob")


def test_hand_in_is_a_fact_when_it_is_acknowledged_and_counts_once(ada, course, grade_of):
    data = work(course)
    first, second = ada.send(data).json, ada.send(data).json
    assert sha256(data) in first["sentences"][1] and first == second
    assert [hand_in.notebooks for hand_in in grade_of("ada").hand_ins] == [{"hw": sha256(data)}]
    assert "waits for the public checks" in ada.page.text


def test_hidden_tests_and_marks_change_nothing_that_a_student_sees(
    ada, bob, teacher, course, queue, grade_of
):
    def seen(student, sent):
        card = student.page.soup.select_one("[id^=results]")
        return student.score(sent), str(card), student.get("/me/hw/feedback/hw").status

    right, wrong = ada.send(work(course, "Signs.")), bob.send(work(course, None, PASSES_PUBLIC_ONLY))
    drain(queue)
    teacher.answer("ada", "test_square").submit("Save", points="1", comment="A remark.")
    teacher.answer("ada").submit("Save", points="2")
    assert (grade_of("ada").score, grade_of("bob").score) == (6, 6)
    assert grade_of("bob").scores["hw", "test_signs"].points == 0
    assert seen(ada, right) == seen(bob, wrong)
    assert ada.score(right)["lines"] == ["Score on the public checks: 6 of 6."] and seen(ada, right)[2] == 404
    assert "of 13" not in ada.page.text and "A remark" not in ada.page.text


def test_code_that_has_met_a_hidden_test_cannot_show_it_in_a_public_result(ada, course, queue, grade_of):
    source = nbformat.read(file := course.source("hw") / "hw.ipynb", 4)
    source.cells[2], source.cells[3] = source.cells[3], source.cells[2]  # The hidden test runs first.
    nbformat.write(source, file)
    release(course, "hw")
    sent = ada.send(
        work(course, None, "0 if globals().setdefault('seen', []).append(x) or min(seen) < 0 else x * x")
    )
    drain(queue)
    assert grade_of("ada").scores["hw", "test_square"].points == 0
    assert ada.score(sent)["lines"] == ["Score on the public checks: 6 of 6."]


def test_publishing_shows_final_feedback_and_work_that_comes_later_waits(
    ada, bob, teacher, course, queue, grade_of
):
    ada.send(work(course, None, PASSES_PUBLIC_ONLY))
    bob.send(work(course, "Not marked yet."))
    drain(queue)
    assert set_published(course, "hw", True) == 1
    feedback = ada.page.follow("Read your feedback")
    assert "6 of 13" in ada.page.text and "6 of 13" in feedback.text
    assert not re.search(r"\b12345\b", feedback.response.text)  # A random receipt may hold these digits too.
    assert "Read your feedback" not in bob.page.text
    assert ada.send(work(course), ask_first="1").status_code == 428
    ada.send(work(course))
    drain(queue)
    assert "of 13" not in ada.page.text and grade_of("ada").status == "needs_review"
    teacher.answer("bob").submit("Save", points="4")
    assert "13 of 13" in bob.page.text
    set_published(course, "hw", False)
    assert "of 13" not in bob.page.text


def test_regrade_request_joins_review_and_gets_one_reply(ada, teacher, assistant, course, queue, grade_of):
    ada.send(work(course))
    drain(queue)
    token = ada.page.soup.select_one("[name=token]")["value"]
    early = {"token": token, "question": "hw/why", "text": "Please."}
    assert ada.client.post("/me/hw/regrade", data=early).status_code == 404
    set_published(course, "hw", True)
    ada.page.submit("Send the request", question="hw/why", text="<b>Look</b> again.")
    assert ada.page.submit("Send the request", question="hw/why", text="Again.").status == 409
    assert grade_of("ada").score == 9
    theirs, ours = assistant.student("ada"), teacher.get("/a/hw/review").follow("Ada")
    assert "<b>Look</b> again." in ours.text
    assert "Nothing needs review" in ours.submit("Send the reply", text="It is blank.").text
    assert theirs.submit("Send the reply", text="Another.").status == 409 and "It is blank." in ada.page.text


def test_corrected_test_regrades_by_itself(ada, course, queue, grade_of):
    ada.send(work(course, None, PASSES_PUBLIC_ONLY))
    drain(queue)
    file = course.source("hw") / "hw.ipynb"
    file.write_text(file.read_text().replace("square(-12345)", "square(12345)"))
    drain(queue)
    assert grade_of("ada").score == 9


@pytest.mark.parametrize("was_served", [True, False])
def test_work_is_taken_while_the_source_is_broken_and_graded_once_it_is_mended(
    was_served, ada, course, queue, grade_of, monkeypatch
):
    monkeypatch.setattr(arrivals, "RETRY_SECONDS", 0)
    if was_served:
        drain(queue)
    file = course.source("hw") / "hw.ipynb"
    sound = file.read_text()
    file.write_text(sound.replace("### END SOLUTION", "") if was_served else sound[:200])
    queue.step()
    assert ada.send(work(course)).status_code == 200 and "waits for the public checks" in ada.page.text
    file.write_text(sound)
    drain(queue)
    assert grade_of("ada").score == 9


def test_student_whom_the_class_list_lacks_can_still_hand_in(app, desk, course, queue, grade_of):
    newcomer = Student(app, desk, "newcomer")
    assert "handed in nothing" in newcomer.page.text and newcomer.send(work(course)).status_code == 200
    drain(queue)
    assert grade_of("newcomer").run


def test_flood_and_endless_loop_of_one_student_take_one_kernel(ada, bob, course, queue, grade_of):
    for number in range(5):
        ada.send(work(course, f"Try {number}.", "[0 for _ in iter(int, 1) if 0]"))
        queue.step()
    sent = bob.send(work(course))
    eventually(lambda: (queue.step(), bob.score(sent)["lines"])[1])
    assert grade_of("ada").run is None and "waits for the public checks" in ada.page.text


def test_receipt_and_page_tell_of_lateness_and_slip_days(ada, course, queue):
    set_due(course, "hw", now() - timedelta(hours=3))
    assert "2 slip days left" in ada.page.text
    assert "Slip days spent" in ada.send(work(course), ask_first="1").json["sentences"][-1]
    assert "1 slip day left" in ada.page.text and "Due " in ada.page.text
    assert ada.send(work(course, "More."), ask_first="1").status_code == 428


def test_download_names_the_server_and_holds_no_secret(ada):
    data = ada.page.follow("Download the assignment").response.data
    assert json.loads(data)["metadata"]["grader"]["server"] == "http://localhost/"
    assert b"-12345)" not in data and b"x * x" not in data and b"Covers zero" not in data


def test_download_has_the_teachers_corrected_prose(ada, course):
    ada.page.follow("Download the assignment")
    file = course.source("hw") / "hw.ipynb"
    file.write_text(file.read_text().replace("# Homework", "# Squares"))
    assert "# Squares" in ada.page.follow("Download the assignment").response.text


def test_what_cannot_be_graded_is_refused_with_its_cause(ada, course, desk, app):
    other = nbformat.writes(nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell("1")])).encode()
    assert "none of the assignments" in ada.send(other).json["problem"]
    assert ada.send(work(course)[:300]).status_code == 422
    assert "Nothing was handed in" in ada.page.submit("Hand in", work=(BytesIO(b"%PDF"), "hw.pdf")).text
    app.config["MAX_STUDENT_BYTES"] = 100
    assert ada.send(work(course)).status_code == 413
    app.config["MAX_STUDENT_BYTES"] = 10**6
    set_open(course, "hw", False)
    assert "not open" in ada.send(work(course)).json["problem"]
    assert "handed in nothing" in ada.page.text


def test_rate_limit_stops_one_student_only(ada, bob, course, monkeypatch):
    monkeypatch.setattr(throttle, "HAND_INS", (throttle.parse("3/minute"), throttle.HAND_INS[1]))
    replies = [ada.send(work(course, str(number))) for number in range(4)]
    assert [reply.status_code for reply in replies] == [200, 200, 200, 429]
    assert "3 times in a minute" in replies[-1].json["problem"] and bob.send(work(course)).status_code == 200


def test_failed_write_gives_no_receipt_and_names_no_path(ada, course, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device", str(course.root))

    monkeypatch.setattr(Store, "put", full)
    refused = ada.send(work(course))
    assert refused.status_code == 503 and str(course.root) not in refused.text
    assert "handed in nothing" in ada.page.text


def test_student_chooses_the_language_of_their_page(ada, monkeypatch):
    class Catalogue(messages.gettext.NullTranslations):
        def gettext(self, text):
            return {"English": "中文", "Hand in": "提交"}.get(text, text)

    catalogues = {"en": messages.gettext.NullTranslations(), "zh": Catalogue()}
    monkeypatch.setattr(messages, "_catalogue", lambda: catalogues[messages.current_language()])
    page = ada.page.submit("中文")
    assert page.soup.html["lang"] == "zh" and "提交" in page.text and "Hand in" in page.submit("English").text


def test_invitations_are_kept_only_as_digests_and_can_be_replaced(course, tmp_path):
    def invite(*named, replace=False):
        write_invitations(course, "https://course.example.edu", tmp_path / "links.csv", named, replace)
        return {
            student: link.partition("?key=")[2] for student, link in links_in(tmp_path / "links.csv").items()
        }

    first, second, links = invite(), invite(), Links(course)
    assert (
        list(first) == ["ada", "bob", "cy"] and stat.S_IMODE((tmp_path / "links.csv").stat().st_mode) == 0o600
    )
    kept = b"".join(file.read_bytes() for file in course.root.rglob("*") if file.is_file())
    assert not any(key.encode() in kept for key in first.values())
    assert links.find(first["ada"]) == links.find(second["ada"]) == Holder("ada", "student")
    third = invite("Ada Sample", replace=True)
    assert [bool(links.find(key)) for key in (first["ada"], third["ada"], first["bob"])] == [
        False,
        True,
        True,
    ]
    for url, name in [("http://course.example.edu", "new.csv"), ("https://course.example.edu", "class.csv")]:
        with pytest.raises(UsageError):
            write_invitations(course, url, course.root / name, [], False)


def test_server_refuses_to_start_without_the_sandbox(course):
    with (course.root / "nbgrader_config.py").open("a") as file:
        file.write("c.Grader.sandbox = False\n")
    with (
        open_record(open_course(course.root)) as database,
        pytest.raises(UsageError, match="needs the sandbox"),
    ):
        arrivals.grading_on_arrival(state.Desk(database)).__enter__()
