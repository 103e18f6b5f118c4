import threading
from contextlib import contextmanager

import nbformat
import pytest

from grader.desk import holds
from grader.desk.marks import read_points
from grader.desk.state import Desk
from grader.errors import UsageError
from grader.nbgrader_io.opening import open_assignment
from grader.pages.feedback import write_feedback
from grader.record.facts import Member
from tests.desk.classes import add_students

NEXT = "/a/hw/questions/hw/why/next"


@pytest.mark.parametrize(
    ("text", "points"),
    [("0,5", 0.5), (" .5 ", 0.5), ("２．５", 2.5), ("−1", -1), ("+2", 2), ("2.", 2), ("", None)],
)
def test_points_are_read_as_people_type_them(text, points):
    assert read_points(text) == points


@pytest.mark.parametrize(
    "text", ["1/2", "nan", "inf", "1e1", "1_0", "1 2", "1,2,3", "2²", "1½", "-", "9" * 400]
)
def test_points_that_could_mean_something_else_are_refused(text):
    with pytest.raises(UsageError, match="Type the points alone"):
        read_points(text)


def test_answer_stands_beside_its_question_and_hides_the_name(teacher):
    page = teacher.answer("dee")
    asked = page.soup.select_one(".asked")
    assert "never negative" in asked.text and "Equal signs cancel" in asked.text and asked.math
    assert "That was the code" not in asked.text and "MARK SCHEME" not in page.text
    assert page.soup.select_one("#answer").text.strip() == "It is a length."
    assert not any("dee" in text.split("/") for text in [page.url, *page.text.split()])
    teacher.client.post("/names", data={"token": page.soup.body["data-token"]})
    assert teacher.answer("dee").soup.select_one("#whose").text == "dee"


def test_mark_bears_its_marker_and_reaches_the_feedback(assistant, course, grade_of, why):
    assistant.answer("cy").submit("Save", item=[1, 3], points="0,5", comment="Mind $0$.\r\n")
    assert (why("cy").points, why("cy").mark.who, why("cy").comment.text) == (
        3.5,
        "Sample Assistant",
        "Mind $0$.",
    )
    feedback = write_feedback(course, grade_of("cy"))[0].read_text("utf-8")
    assert "Gives an example." in feedback and "Covers zero." not in feedback
    assert assistant.answer("ada").soup.select_one("[data-comment]")["data-comment"] == "Mind $0$."


def test_refused_mark_saves_nothing_and_keeps_what_was_typed(teacher, why):
    wrong = [{"points": "1/2"}, {"points": "4.5"}, {"points": "-1"}, {"item": [1, 2], "points": "2"}]
    for typed in [*wrong, {"item": [2], "points": "-2"}, {"extra": "50"}]:
        page = teacher.answer("cy").submit("Save", comment="Kept.", **typed)
        assert page.status == 422 and "Not saved." in page.text and "Kept." in page.soup.textarea.text
    assert (why("cy").points, why("cy").comment) == (None, None)


def test_equal_answers_are_marked_as_one_but_never_over_another_mark(teacher, why):
    teacher.answer("ada").submit("Save", item=[1])
    assert [why(each).points for each in ("ada", "bob", "cy")] == [2, 2, None]
    teacher.answer("bob").submit("Save", item=[2], alike=None)
    teacher.answer("ada").submit("Save", item=[1, 2])
    assert [why(each).points for each in ("ada", "bob")] == [3, 1]


def test_equal_answer_that_was_marked_meanwhile_is_not_overwritten(teacher, assistant, why):
    page = teacher.answer("ada")
    assistant.answer("bob").submit("Save", item=[2], alike=None)
    refused = page.submit("Save", item=[1])
    assert "Not saved." in refused.text and why("ada").points is None
    refused.submit("Save")
    assert [why(each).points for each in ("ada", "bob")] == [2, 1]


def test_same_mistake_is_overridden_as_one_and_the_test_gets_its_say_back(teacher, course, grade_of):
    def points():
        return [grade_of(each).scores["hw", "test_square"].points for each in ("ada", "bob", "cy")]

    teacher.get("/a/hw/questions/hw/test_square/").follow("syntax error").submit(
        "Save", points="3", comment="A slip."
    )
    assert points() == [6, 3, 3] and "A slip." in write_feedback(course, grade_of("cy"))[0].read_text("utf-8")
    teacher.answer("bob", "test_square").submit("Save", points="")
    assert points() == [6, 0, 3]


def test_stale_write_is_refused_and_shown_until_the_marker_chooses(teacher, assistant, why):
    old = teacher.answer("cy")
    assistant.answer("cy").submit("Save", item=[1], comment="Theirs.")
    refused = old.submit("Save", item=[2], comment="Mine.")
    assert (
        refused.status == 409 and "Sample Assistant gave 2 of 4" in refused.text and "Theirs." in refused.text
    )
    assert refused.submit("Save").status == 409 and old.submit("Save").status == 200 and why("cy").points == 2
    refused.submit("Replace it with mine")
    assert (why("cy").points, why("cy").comment.text) == (1, "Mine.")


def test_save_that_is_sent_twice_counts_once(teacher, why):
    page = teacher.answer("ada")
    page.submit("Save", item=[1])
    first = why("ada").version
    assert page.submit("Save", item=[1]).status == 200 and why("ada").version == first


def test_mark_made_with_nbgraders_own_tools_is_neither_offered_nor_overwritten(teacher, course, why):
    old = teacher.answer("cy")
    with course.gradebook() as gradebook:
        for student in ("ada", "bob", "cy", "dee"):
            gradebook.find_grade("why", "hw", "hw", student).manual_score = 3
        gradebook.db.commit()
    assert old.submit("Save", item=[2]).status == 409 and why("cy").points == 3
    assert "Every readable answer is marked" in teacher.get(NEXT).text


def test_two_markers_are_offered_different_answers_even_across_a_restart(
    teacher, assistant, desk, monkeypatch
):
    def shown(page):
        return page.soup.select_one("#answer").text

    left = teacher.answer("cy")
    teacher.answer("ada")
    teacher.client.post(f"{left.url}/hold", data={"token": left.soup.body["data-token"]})
    desk.holds = Desk(desk._database).holds
    page, seen = assistant.get(NEXT), []
    while page.soup.select_one("#answer"):
        seen.append(shown(page))
        page = page.submit("Save", points="1")
    assert len(seen) == 2 and "other markers have the last 2 open" in page.text
    monkeypatch.setattr(holds, "HOLD_SECONDS", -1)
    teacher.answer("ada")
    assert "Two minus signs" in shown(assistant.get(NEXT))


def test_changed_item_reaches_everyone_who_got_it(teacher, why):
    teacher.answer("ada").submit("Save", item=[1, 2, 3])
    teacher.answer("cy").submit("Save", item=[2])
    assert "a mark of 5 out of 4" in teacher.edit_rubric(points_1="3").text
    teacher.edit_rubric(points_1="2,5", points_2="0.5", points_4="-1", text_4="Too long.")
    assert [why(each).points for each in ("ada", "bob", "cy")] == [4, 4, 0.5]
    old = teacher.answer("dee")
    assert "no longer marked: 1" in teacher.edit_rubric(remove_2="on").text
    assert [why(each).points for each in ("ada", "cy")] == [3.5, None]
    assert "removed from the rubric" in old.submit("Save", item=[2]).text


def test_rubric_of_deductions_starts_from_full_marks_and_an_emptied_one_stays_empty(teacher, why):
    teacher.edit_rubric(remove_1="on", remove_2="on", remove_3="on")
    assert not teacher.answer("cy").soup.select(".item")
    teacher.edit_rubric(points_1="-1.5", text_1="Forgets zero.")
    teacher.answer("cy").submit("Save", item=[1])
    assert why("cy").points == 2.5


def test_stale_rubric_edit_is_refused(teacher, assistant):
    old = teacher.get("/a/hw/questions/hw/why/rubric")
    assistant.edit_rubric(text_2="Covers nought.")
    refused = teacher.edit_rubric(old, points_1="1")
    assert refused.status == 409 and "Covers nought." in refused.text


def test_group_is_marked_once(teacher, course, why):
    with open_assignment(course, "hw") as record:
        record.add(Member(student="cy", group="Team"), Member(student="gus", group="Team"))
    assert all("7 handed in" in teacher.get(page).text for page in ("/", "/a/hw/"))
    assert "1 of 5 marked" in teacher.answer("gus").text
    teacher.answer("gus").submit("Save", item=[1])
    assert why("cy").points == why("gus").points == 2


def test_answer_that_changed_while_it_was_open_is_not_marked_unseen(teacher, course, why):
    old = teacher.answer("dee")
    add_students(course, "hw", "ada", {"dee": "A better answer."})
    refused = old.submit("Save", item=[2])
    assert refused.status == 409 and "A better answer." in refused.text and why("dee").points is None


def test_question_that_was_reworded_while_it_was_open_is_not_marked_unseen(teacher, course, why):
    old, file = teacher.answer("cy"), course.source("hw") / "hw.ipynb"
    file.write_text(file.read_text().replace("never negative", "ever zero"))
    refused = old.submit("Save", item=[2])
    assert refused.status == 409 and "ever zero" in refused.text and why("cy").points is None


def test_mark_on_an_earlier_answer_is_confirmed_only_on_purpose(teacher, course, grade_of):
    teacher.answer("cy").submit("Save", item=[1])
    add_students(course, "hw", "ada", {"cy": "A better answer."})
    teacher.answer("cy").submit("→")
    assert grade_of("cy").status == "needs_review"
    teacher.answer("cy").submit("Save")
    assert grade_of("cy").score == 8


def test_edited_source_stops_the_marking_until_the_class_is_graded(teacher, course):
    old, file = teacher.answer("cy"), course.source("hw") / "hw.ipynb"
    source = nbformat.read(file, 4)
    source.cells[2].source += "\nassert square(0) == 0"
    nbformat.write(source, file)
    assert "run `grader grade hw`" in old.submit("Save", item=[1]).text
    assert "6 outdated" in teacher.get("/a/hw/").text and "No answer can be marked" in teacher.get(NEXT).text


@contextmanager
def grading(course):
    held, done = threading.Event(), threading.Event()

    def hold():
        with course.lock():
            held.set()
            done.wait(60)

    (thread := threading.Thread(target=hold)).start()
    held.wait()
    yield
    assert thread.is_alive(), "a request waited for the lock"
    done.set()
    thread.join()


def test_marking_goes_on_while_a_command_holds_the_course(teacher, course, why):
    with grading(course):
        assert teacher.get("/a/hw/").status == 200
        teacher.answer("cy").submit("Save", item=[1])
    assert why("cy").points == 2
