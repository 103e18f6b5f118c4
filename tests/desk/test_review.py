import csv
from concurrent.futures import ThreadPoolExecutor
from io import BytesIO
from zipfile import ZipFile

import nbformat
from nbformat import v4

from grader.desk.views import overview
from grader.jobs.grade import grade_class
from grader.nbgrader_io.opening import open_assignment
from grader.pages.similarity import UNSURE, WEAK, Pair
from grader.record.facts import Drop, Stray
from tests.desk.classes import add_students


def test_overview_says_what_is_left_and_who_is_missing(teacher):
    page = teacher.get("/a/hw/")
    for words in ("6 handed in", "4 answers to mark", "2 to review", "1 missing", "autograded points only"):
        assert words in page.text
    assert "2 failed a test through a syntax error" in page.text
    assert "gus" in page.soup.select_one("tr[data-is=missing]").text


def test_the_teacher_gives_nobodys_file_to_a_student_or_sets_it_aside(teacher, assistant, desk, course):
    with open_assignment(course, "hw") as record:
        record.add(Stray(file="Untitled.ipynb"))
    started, desk.grading.start = [], lambda *given: started.append(given[:2])
    assert "Untitled.ipynb" not in assistant.get("/a/hw/review").text
    page = teacher.get("/a/hw/").follow("3 to review")
    file = BytesIO((course.submitted("ada", "hw") / "hw.ipynb").read_bytes()), "Untitled.ipynb"
    page.submit("Grade it as theirs", student="gus", work=file)
    assert started == [("hw", "gus")]
    assert "Untitled.ipynb" in page.text and "Untitled.ipynb" not in page.submit("Set it aside").text


def test_the_file_for_an_lms_waits_for_the_word_on_what_no_sheet_shows(teacher):
    page = teacher.get("/a/hw/").submit("Make the file", lms="canvas", worksheet=None)
    assert "Is this so in Canvas?" in page.text and "Download hw" not in page.text
    assert "Download hw" in page.submit("Confirm", confirm="new-column").text


def test_a_mark_is_saved_while_the_overview_is_being_made(teacher, assistant, why, monkeypatch):
    answer, summarise = assistant.answer("cy"), overview.summarise

    def save_meanwhile(*arguments):
        pool.submit(answer.submit, "Save", item=[1]).result(timeout=30)
        return summarise(*arguments)

    monkeypatch.setattr(overview, "summarise", save_meanwhile)
    with ThreadPoolExecutor(1) as pool:
        assert teacher.get("/a/hw/").status == 200
    assert why("cy").points == 2


def test_overview_counts_a_mark_made_with_nbgraders_own_tools(teacher, course):
    assert "4 answers to mark" in teacher.get("/a/hw/").text
    with course.gradebook() as gradebook:
        gradebook.find_grade("why", "hw", "hw", "cy").manual_score = 3
        gradebook.db.commit()
    assert "3 answers to mark" in teacher.get("/a/hw/").text


def test_list_of_similar_work_marks_the_doubtful_pairs(teacher, monkeypatch):
    pairs = [Pair(("ada", "bob"), 1, ("The same code.",), (), doubt) for doubt in (None, WEAK, UNSURE)]
    monkeypatch.setattr("grader.desk.views.similar.pairs_among", lambda *_: pairs)
    rows = teacher.get("/a/hw/similar").soup.select("ol.rows li")
    assert [[chip.text for chip in row.select(".chip")] for row in rows] == [[], ["weak"], ["unsure"]]


def test_review_shows_both_versions_and_one_action_settles_it(assistant, grade_of):
    page = assistant.get("/a/hw/review").follow("dee")
    assert [each.text.strip() for each in page.soup("mark")] == ["return x + x", "return x ** 2"]
    assert page.submit("Accept as graded").soup.h1.text == "eve"
    assert grade_of("dee").status == "needs_marking"


def test_review_is_not_settled_on_a_grade_that_has_changed(teacher, assistant, grade_of):
    old = teacher.student("dee")
    assistant.answer("dee", "test_square").submit("Save", points="1")
    assert old.submit("Accept as graded").status == 409 and grade_of("dee").status == "needs_review"


def test_flag_withholds_the_grade_until_it_is_settled(teacher, grade_of):
    page = teacher.student("fay")
    teacher.client.post(f"{page.url}/flag", data={"token": page.soup.body["data-token"]})
    assert grade_of("fay").score is None
    teacher.student("fay").submit("Accept as graded")
    assert grade_of("fay").score == 6


def test_unreadable_work_is_marked_by_hand(teacher, grade_of):
    page = teacher.student("eve")
    assert page.follow("hw.ipynb").response.data.startswith(b'{\n "cells": [')
    first = page.follow("Mark it by hand")
    assert first.soup.select_one("#answer").text == "def square(x):\n    return x * x + 0"
    done = first.submit("Save", points="5").submit("Save", item=[1])
    assert "7 of 10" in done.text and grade_of("eve").score == 7


def test_an_earlier_hand_in_can_be_compared_and_chosen(teacher, course, grade_of):
    first = grade_of("cy").hand_in.key
    add_students(course, "hw", "ada", {"cy": "A second try."})
    page = teacher.student("cy")
    assert "A second try." in [each.text for each in page.soup("mark")]
    page.submit("Count this one")
    assert grade_of("cy").hand_in.key == first and "Since" in teacher.answer("cy").text


def test_changed_late_policy_reaches_a_running_desk(teacher, course, desk):
    teacher.get("/a/hw/")
    with (course.root / "nbgrader_config.py").open("a") as file:
        file.write("c.Grader.late_percent_per_day = 10\n")
    with desk.open("hw") as work:
        assert work.record.terms.policy.percent_per_day == 10


def test_downloads_hold_the_marks(teacher):
    teacher.answer("ada").submit("Save", item=[1, 2])
    page = teacher.get("/a/hw/")
    for link, column, value in [
        ("Grades", "score", "9"),
        ("By exercise", "why", "3"),
    ]:
        rows = csv.DictReader(page.follow(link).response.data.decode("utf-8-sig").splitlines())
        assert next(row[column] for row in rows if row["student"] == "ada") == value
    assert "Who may need help" in page.follow("Class report").text
    zipped = ZipFile(
        BytesIO(teacher.client.get(page.submit("Feedback").soup.select_one("a.primary")["href"]).data)
    )
    assert b"Covers zero." in zipped.read(next(name for name in zipped.namelist() if "ada" in name))


def test_task_and_code_answer_in_a_second_notebook_can_be_marked(teacher, course, grade_of):
    flags = {
        "schema_version": 3,
        "grade": False,
        "solution": False,
        "locked": False,
        "task": False,
        "points": 2,
    }
    task = {"nbgrader": flags | {"grade_id": "style", "task": True, "locked": True}}
    code = {"nbgrader": flags | {"grade_id": "table", "grade": True, "solution": True}}
    second = nbformat.read(course.source("hw") / "hw.ipynb", 4)
    second.cells = [v4.new_markdown_cell("Be tidy.", metadata=task), v4.new_code_cell("1 + 1", metadata=code)]
    nbformat.write(second, course.source("hw") / "part #2.ipynb")
    second.cells[1].source = "print(6 * 7)"
    nbformat.write(second, course.submitted("fay", "hw") / "part #2.ipynb")
    with open_assignment(course, "hw") as record:
        for student in ("ada", "bob", "cy", "dee", "eve"):
            record.record.add(Drop(student=student))
    grade_class(course, "hw", jobs=1)
    style = teacher.student("fay").follow("style")
    assert "Be tidy." in style.text and "print(6 * 7)" in style.soup.select_one("#answer").text
    table = style.submit("Save", points="1.5")
    assert "42" in table.soup.select_one("#answer").text and "42" in table.follow("Notebook").text
    table.submit("Save", points="2")
    assert grade_of("fay").score == 9.5
