import json
from dataclasses import replace

import pytest
from bs4 import BeautifulSoup
from grader.gradebook.results import Result
from nbformat import v4

from grader.course.folder import CONFIG_FILE, open_course
from grader.engine.results import CellResult
from grader.gradebook.standings import Mark, Standing
from grader.notebook.sanitise import sanitise
from grader.reports.feedback import write_feedback

HIDDEN = "assert double(123456) == 246912"
TEST = f"assert double(1) == 2\n### BEGIN HIDDEN TESTS\n{HIDDEN}\n### END HIDDEN TESTS"
RESULT = Result(
    "s1",
    "hw",
    "graded",
    3,
    (CellResult("p1", "test_double", "wrong", 0, 3, "You returned <b>1</b>; expected 2."),),
    notes=("Two copies of <i>double</i>: graded the later one.",),
    receipts={"p1": "ab12" * 16},
)
MARKS = {("p1", "test_double"): Mark(0, 3, False, False), ("p1", "why"): Mark(None, 2, False, True)}
STANDING = Standing("s1", "hw", RESULT, MARKS, {}, False, None, 0, {})


def role(grade_id, *kinds):
    return {"nbgrader": {"grade_id": grade_id, **dict.fromkeys(kinds, True)}}


def homework(answer="Because $a<b$.", more=()):
    failure = v4.new_output("error", ename="AssertionError", evalue="246912", traceback=[HIDDEN])
    return [
        v4.new_markdown_cell("# Doubling\nA long introduction."),
        v4.new_markdown_cell("Write `double`."),
        v4.new_code_cell("def double(x):\n    return x", metadata=role("double", "solution")),
        v4.new_code_cell(TEST, metadata=role("test_double", "grade", "locked"), outputs=[failure]),
        v4.new_markdown_cell(answer, metadata=role("why", "solution", "grade")),
        *more,
    ]


@pytest.fixture
def course(tmp_path):
    (tmp_path / CONFIG_FILE).write_text("c.ClearMarkScheme.begin_mark_scheme_delimeter = 'RUBRIC'", "utf-8")
    course = open_course(tmp_path)
    store(course, homework())
    return course


def store(course, cells, prepare=sanitise):
    course.autograded("s1", "hw").mkdir(parents=True, exist_ok=True)
    notebook = prepare(v4.new_notebook(cells=cells))
    (course.autograded("s1", "hw") / "p1.ipynb").write_text(json.dumps(notebook), "utf-8")


def page_of(course, **changes):
    (page,) = write_feedback(course, replace(STANDING, **changes))
    assert page == course.root / "feedback/s1/hw/p1.html"
    return BeautifulSoup(page.read_text("utf-8"), "html.parser")


def words(element):
    return " ".join(element.text.split())


def test_diagnosis_stands_beside_the_code_with_the_prompt_at_hand(course):
    page = page_of(course)
    exercise = page.select_one(".exercise")
    assert "return x" in exercise.text and "You returned <b>1</b>; expected 2." in exercise.text
    assert "Write double." in exercise.details.text
    assert "A long introduction." in page.select_one(".passage details").text
    assert all(page.find(id=link["href"][1:]) for link in page.select(".scores a"))
    assert RESULT.notes[0] in page.text and RESULT.receipts["p1"] in page.text


def test_unmarked_answer_awaits_a_marker_and_is_no_zero(course):
    page = page_of(course)
    assert [words(row) for row in page.select(".scores li")] == [
        "✗ test_double 0 of 3",
        "… why awaiting a marker",
    ]
    assert "2 more awaiting a marker" in page.header.text


def test_page_is_rewritten_for_a_mark_a_comment_or_new_work_and_not_otherwise(course):
    (file,) = write_feedback(course, STANDING)
    written = file.stat().st_ino, file.stat().st_mtime_ns
    write_feedback(course, STANDING)
    assert (file.stat().st_ino, file.stat().st_mtime_ns) == written
    store(course, homework("Second thoughts."))
    assert "Second thoughts." in page_of(course).text
    marks = MARKS | {("p1", "why"): Mark(1.5, 2, True, False)}
    assert page_of(course, marks=marks).select_one(".total").text == "1.5 of 5"
    page = page_of(course, marks=marks, comments={("p1", "why"): "Nearly: $x^2$ <script>ran()</script>"})
    comment = page.select(".exercise .notice")[-1]
    assert "Nearly" in comment.text and comment.msup and not page("script")


def test_late_penalty_is_taken_off_and_told(course):
    marks = MARKS | {("p1", "why"): Mark(2, 2, True, False)}
    page = page_of(course, marks=marks, seconds_late=60, penalties={"p1": 0.5})
    assert page.select_one(".total").text == "1.5 of 5"
    assert "late penalty of 0.5" in page.text


def test_unreadable_file_gets_its_cause_and_no_score(course):
    result = replace(RESULT, status="unreadable", cells=(), notes=("p1.ipynb ends in the middle.",))
    page = page_of(course, result=result, marks=dict.fromkeys(MARKS, Mark(None, 2, False, True)))
    assert "p1.ipynb ends in the middle." in page.text and "This is not a zero" in page.text
    assert page.select_one(".total").text == "No grade yet"


@pytest.mark.parametrize("result", [RESULT, None], ids=["ours", "stock"])
def test_hidden_tests_and_mark_schemes_do_not_show(course, result):
    spying = [
        v4.new_output("stream", text=repr(["", TEST])),
        v4.new_output("display_data", {"text/html": f"<p>{HIDDEN}</p>"}),
        v4.new_output("error", ename="ValueError", evalue="mine", traceback=[f"---> 3 {HIDDEN}"]),
    ]
    task = "Draw it.\n=== RUBRIC ===\nOne point for 246912.\n=== END MARK SCHEME ===\nNeatly."
    more = [
        v4.new_code_cell("print(In)", outputs=spying, metadata={"grader": 5}),
        v4.new_markdown_cell(task, metadata={**role("draw", "task", "locked"), "grader": {"added": True}}),
    ]
    store(course, homework(more=more), prepare=lambda notebook: notebook)
    page = page_of(course, result=result)
    assert "246912" not in str(page)
    assert "ValueError: mine" in page.text and "Draw it." in page.text and "Neatly." in page.text


def test_pictures_are_embedded_and_only_from_the_notebooks_folder(course):
    (course.autograded("s1", "hw") / "my plot.png").write_bytes(b"own")
    (course.autograded("s1", "hw").parent / "other.png").write_bytes(b"other")
    svg = v4.new_output("display_data", {"image/svg+xml": "<svg/>"})
    cells = homework(
        "![](my%20plot.png) ![](../other.png) ![](https://example.invalid/a.png) ![](attachment:a.png)",
        [v4.new_code_cell("plot()", outputs=[svg])],
    )
    cells[4].attachments = {"a.png": {"image/png": "AAAA"}}
    store(course, cells)
    page = page_of(course)
    assert [img["src"] for img in page("img")] == [
        "data:image/png;base64,b3du",
        "data:image/png;base64,AAAA",
        "data:image/svg+xml;base64,PHN2Zy8+",
    ]
    assert page.select(".plots img") and not page.select("details img")


def test_huge_output_and_broken_unicode_do_not_stop_the_page(course):
    noise = v4.new_code_cell("print('\ud800')", outputs=[v4.new_output("stream", text="x" * 1_000_000)])
    store(course, homework("half \ud800 a pair", [noise]), prepare=lambda notebook: notebook)
    page = page_of(course)
    assert "half ? a pair" in page.text and len(str(page)) < 50_000


def test_read_only_page_of_stock_nbgrader_is_replaced(course):
    course.feedback("s1", "hw").mkdir(parents=True)
    (course.feedback("s1", "hw") / "p1.html").write_text(HIDDEN, "utf-8")
    (course.feedback("s1", "hw") / "p1.html").chmod(0o444)
    assert "Score by exercise" in page_of(course).text
