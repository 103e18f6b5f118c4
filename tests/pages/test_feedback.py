import json
import os
from base64 import b64decode
from dataclasses import replace
from datetime import datetime

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbformat import v4

from grader.course.folder import open_course
from grader.course.release import load_source
from grader.engine.results import CellResult
from grader.layout import CONFIG_FILE
from grader.messages import QUOTED, Message
from grader.notebook.notes import Note
from grader.notebook.sanitise import sanitise
from grader.pages.feedback import write_feedback
from grader.pages.figures import draw_figures, kept_figures
from grader.record.facts import Comment, Flag, HandIn, Mark, Question, RubricItem, Run
from grader.record.grades import derive
from grader.record.lateness import Policy
from grader.record.stored import store_of
from grader.record.terms import Terms

HIDDEN = "assert double(123456) == 246912, 'a large number'"
TEST = f"assert double(1) == 2\n### BEGIN HIDDEN TESTS\n{HIDDEN}\n### END HIDDEN TESTS"
CODE, TESTED, WHY = ("p1", "double"), ("p1", "test_double"), ("p1", "why")
QUESTIONS = (Question(CODE, "code"), Question(TESTED, "test", 3), Question(WHY, "written", 2))
ITEMS = [
    ("a", "Names **the** $x^2$ term", 1.5),
    ("b", "No units", -0.5),
    ("c", "The secret second reason", 1),
]
RUBRIC = {(WHY, key): RubricItem(cell=WHY, key=key, text=text, points=worth) for key, text, worth in ITEMS}
TERMS = Terms("hw", "source", QUESTIONS, None, "", Policy(10), RUBRIC, frozenset(), frozenset())
HAND_IN = HandIn(
    student="s1", key="k", intake=1, by_hand=False, notebooks={"p1": "ab12" * 16}, name="lms name"
)
GRADED = {}  # What `store` put there last.
WRONG = CellResult(*TESTED, "wrong", 0, 3, (Message.of("You returned <b>1</b>; expected 2."),))
NOTES = (
    Note(QUOTED(text="Two copies of <i>double</i>: graded the later one.")),
    Note(QUOTED(text="Looks like probing."), private=True),
)


def standing(*more, terms=TERMS, hand_in=HAND_IN, cells=(WRONG,), student="s1", **named):
    answers = ((CODE, "code"), (TESTED, "code"), (WHY, "text"))
    run = Run(
        student="s1",
        work=hand_in.work,
        source="source",
        engine="e",
        cells=cells,
        notes=NOTES,
        answers=answers,
        notebooks=dict(GRADED),
    )
    facts = [replace(fact, id=number) for number, fact in enumerate([hand_in, run, *more], 1)]
    return derive(terms, student, facts, **named)


def mark(score=None, answer="text", **more):
    return Mark(student="s1", cell=WHY, answer=answer, out_of=2, score=score, **more)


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
    (tmp_path / CONFIG_FILE).write_text(
        "c.ClearMarkScheme.begin_mark_scheme_delimeter = 'RUBRIC'\nc.Grader.late_percent_per_day = 10",
        "utf-8",
    )
    course = open_course(tmp_path)
    store(course, homework())
    return course


def store(course, cells, prepare=sanitise):
    notebook = prepare(v4.new_notebook(cells=cells))
    GRADED["p1"] = store_of(course).put(json.dumps(notebook).encode())


def page_of(course, *facts, **changes):
    found = standing(*facts, **changes)
    (page,) = write_feedback(course, found)
    assert page == course.root / "feedback" / found.student / "hw/p1.html"
    return BeautifulSoup(page.read_text("utf-8"), "html.parser")


def words(element):
    return " ".join(element.text.split())


def test_diagnosis_stands_beside_the_code_with_the_prompt_at_hand(course):
    page = page_of(course, name="Sample Listed")
    exercise = page.select_one(".exercise")
    assert "return x" in exercise.text and "You returned <b>1</b>; expected 2." in exercise.text
    assert "Write double." in exercise.details.text
    assert "A long introduction." in page.select_one(".passage details").text
    assert "Sample Listed (s1)" in page.header.text and "lms name" not in page.text
    assert NOTES[0].text in page.text and HAND_IN.notebooks["p1"] in page.text
    assert NOTES[1].text not in str(page)


def test_unmarked_answer_awaits_a_marker_and_is_no_zero(course):
    page = page_of(course)
    assert [words(row) for row in page.select(".scores li")] == [
        "✗ test_double 0 of 3",
        "… why awaiting a marker",
    ]
    assert "No grade yet 0 of 5 so far; 2 more awaiting a marker" in words(page.header)


def test_comments_read_as_typed_and_the_score_list_leads_to_them(course):
    typed = "(y_hat - y)**2 / 2 is 0.5*(y_hat - y)**2\n    indented, for $5 and $10"
    comments = [
        Comment(cell=CODE, answer="code", text=typed),
        Comment(cell=WHY, answer="older", text="Vague."),
    ]
    page = page_of(course, *comments)
    on_code, on_text = (page.find(id=link["href"][1:]) for link in page.select(".scores .tag"))
    assert on_code.select_one(".typed").text == typed and "earlier" not in on_code.text
    assert "on an earlier version of this answer Vague." in words(on_text)
    assert all(page.find(id=link["href"][1:]) for link in page.select(".scores a"))


def test_student_sees_their_own_rubric_items_and_no_others(course):
    page = page_of(course, mark(items=("a", "b")))
    assert [words(item) for item in page.select(".rubric li")] == [
        "+1.5 Names **the** x2 term",
        "−0.5 No units",
    ]
    assert page.select_one(".total").text == "1 of 5" and "secret" not in str(page)


@pytest.mark.parametrize(
    "facts",
    [[mark(2, "older", items=("c",))], [mark(7)], [mark(2), Flag(student="s1", who="a marker")]],
    ids=["changed", "too high", "flagged"],
)
def test_withheld_grade_is_not_shown_as_final(course, facts):
    page = page_of(course, *facts)
    assert page.select_one(".total").text == "No grade yet" and "may still change" in page.text
    assert ("2 of 2" in page.text) == (len(facts) == 2)
    assert "7 of" not in page.text and "secret" not in page.text and "Flagged" not in page.text


def test_outdated_grade_replaces_the_page_that_showed_it(course):
    assert page_of(course, mark(2)).select_one(".total").text == "2 of 5"
    page = page_of(course, mark(2), terms=replace(TERMS, digest="edited"))
    assert page.select_one(".total").text == "No grade yet" and "waits to be graded" in page.text
    assert " of 5" not in page.text and not page.select(".exercise")


def test_fault_of_ours_is_no_zero_and_its_cause_stays_with_the_teacher(course):
    page = page_of(
        course,
        cells=(CellResult(*TESTED, "not graded", None, 3, (Message.of("private/key.py, line 3: 'b'"),)),),
    )
    assert "That is not a zero" in page.text and "key.py" not in str(page)


def test_extra_credit_is_explained(course):
    terms = replace(TERMS, questions=(QUESTIONS[0], replace(QUESTIONS[1], is_extra=True), QUESTIONS[2]))
    page = page_of(course, mark(2, extra=0.5), terms=terms, cells=(CellResult(*TESTED, "right", 3, 3),))
    assert page.select_one(".total").text == "5.5 of 2"
    assert "includes extra credit of 3.5" in page.find(id="extra").text
    assert "extra credit of 0.5 from your marker" in page.find(id="score-why").text
    assert "extra credit" in page.select_one(".scores li").text


def test_late_penalty_is_taken_off_with_its_reason(course):
    terms, hand_in = replace(TERMS, due=datetime(2030, 1, 1)), replace(HAND_IN, time=datetime(2030, 1, 2, 9))
    page = page_of(course, mark(2), terms=terms, hand_in=hand_in)
    assert page.select_one(".total").text == "1 of 5"
    late = words(page.find(id="late"))
    assert all(
        said in late
        for said in ("due 2030-01-01", "2 days late", "2 late days, and each costs 10%", "2 − 1 = 1")
    )


def test_each_member_of_a_group_has_a_page_in_their_own_name(course):
    page = page_of(course, mark(2), student="s2", name="Sample Two", group="Red")
    assert "Sample Two (s2)" in page.header.text and "Group Red" in page.text and "return x" in page.text


def test_each_notebook_has_a_page_and_a_removed_one_loses_it(course):
    other = ("p2", "test_more")
    terms = replace(TERMS, questions=(*QUESTIONS, Question(other, "test", 4)))
    pages = write_feedback(
        course, standing(mark(2), terms=terms, cells=(WRONG, CellResult(*other, "right", 4, 4)))
    )
    header = words(BeautifulSoup(pages[1].read_text("utf-8"), "html.parser").header)
    assert "4 of 4 Whole assignment: 6 of 9" in header
    (pages[0].parent / "from the teacher.html").write_text("Well done", "utf-8")
    write_feedback(course, standing())
    assert sorted(file.name for file in pages[0].parent.iterdir()) == ["from the teacher.html", "p1.html"]


def test_page_is_rewritten_for_a_mark_or_new_work_and_not_otherwise(course):
    (file,) = write_feedback(course, standing())
    written = file.stat().st_ino, file.stat().st_mtime_ns
    write_feedback(course, standing())
    assert (file.stat().st_ino, file.stat().st_mtime_ns) == written
    store(course, homework("Second thoughts."))
    assert "Second thoughts." in page_of(course).text
    assert page_of(course, mark(1.5)).select_one(".total").text == "1.5 of 5"


@pytest.mark.parametrize("kept", [slice(0), slice(2000), slice(2000, None)])
def test_damaged_page_is_written_again(course, kept):
    (file,) = write_feedback(course, standing())
    whole = file.read_bytes()
    file.write_bytes(whole[kept])
    write_feedback(course, standing())
    assert file.read_bytes() == whole


def test_page_is_readable_under_any_umask(course):
    before = os.umask(0o077)
    try:
        (file,) = write_feedback(course, standing())
    finally:
        os.umask(before)
    assert file.stat().st_mode & 0o444 == 0o444


def test_unreadable_file_gets_its_cause_and_no_score(course):
    page = page_of(course, hand_in=replace(HAND_IN, problem="p1.ipynb ends in the middle."), cells=())
    assert "p1.ipynb ends in the middle." in page.text and "This is not a zero" in page.text
    assert page.select_one(".total").text == "No grade yet" and "so far" not in page.text


def write_source(course, *cells):
    """The cells of `homework` have too little metadata for a release."""
    for cell in cells:
        if given := cell.metadata.get("nbgrader"):
            unset = dict.fromkeys(("grade", "solution", "locked", "task"), False)
            points = {"points": 1} if given.get("grade") or given.get("task") else {}
            cell.metadata.nbgrader = {"schema_version": 3, **unset, **given, **points}
    course.source("hw").mkdir(parents=True)
    kernel = {"kernelspec": {"name": "python3", "language": "python", "display_name": "Python 3"}}
    nbformat.write(v4.new_notebook(cells=list(cells), metadata=kernel), course.source("hw") / "p1.ipynb")


def test_question_shows_the_figure_that_it_is_about_even_if_the_student_never_drew_it(course):
    def cells(*outputs):
        code = "from IPython.display import SVG\nSVG('<svg>theirs</svg>')"
        demo = v4.new_code_cell(code, metadata={"tags": ["demo"], "alt": "Three curves."}, outputs=[*outputs])
        return [demo, v4.new_markdown_cell("Which curve?"), homework()[-1]]

    def figure():
        return page_of(course).select_one(".exercise .plots")

    write_source(course, *cells())
    store(course, cells())
    assert "Three curves." in figure().text
    draw_figures(course, load_source(course, "hw"))
    assert b"theirs" in b64decode(figure().img["src"].partition(",")[2])
    store(course, cells(v4.new_output("display_data", {"image/png": "AAAA"})))
    assert [img["src"] for img in figure()("img")] == ["data:image/png;base64,AAAA"]


def test_a_figure_is_drawn_again_when_the_code_above_it_changes(course):
    code = "from IPython.display import SVG\nSVG(f'<svg>{title}</svg>')"
    demo = v4.new_code_cell(code, metadata={"tags": ["demo"], "alt": "Three curves."})
    write_source(course, v4.new_code_cell("title = 'first'"), demo, homework()[-1])
    draw_figures(course, load_source(course, "hw"))
    file = course.source("hw") / "p1.ipynb"
    file.write_text(file.read_text().replace("first", "second"))
    draw_figures(course, load_source(course, "hw"))
    assert "<svg>second</svg>" in str(kept_figures(course, "hw"))


def test_hidden_tests_and_mark_schemes_do_not_show(course):
    spying = [
        v4.new_output("stream", text=repr(["", TEST])),
        v4.new_output("display_data", {"text/html": f"<p>{HIDDEN}</p>"}),
        v4.new_output("error", ename="ValueError", evalue="mine", traceback=[f"---> 3 {HIDDEN}"]),
        v4.new_output("error", ename="KeyError", evalue="also mine", traceback=[]),
    ]
    task = "Draw it.\n=== RUBRIC ===\nOne point for 246912.\n=== END MARK SCHEME ===\nNeatly."
    more = [
        v4.new_code_cell("print(In)", outputs=spying, metadata={"grader": 5}),
        v4.new_markdown_cell(task, metadata={**role("draw", "task", "locked"), "grader": {"added": True}}),
    ]
    drawing = v4.new_markdown_cell(task, metadata=role("draw", "task", "locked"))
    write_source(course, v4.new_code_cell(TEST, metadata=role("test_double", "grade", "locked")), drawing)
    store(course, homework(more=more), prepare=lambda notebook: notebook)
    page = page_of(course)
    assert "246912" not in str(page)
    assert "KeyError: also mine" in page.text and "Draw it." in page.text and "Neatly." in page.text


def test_pictures_are_embedded_and_only_from_the_notebooks_folder(course):
    hand_in = replace(HAND_IN, files={"my plot.png": store_of(course).put(b"own")})
    course.release("hw").mkdir(parents=True)
    (course.release("hw").parent / "other.png").write_bytes(b"other")
    svg = v4.new_output("display_data", {"image/svg+xml": "<svg/>"})
    cells = homework(
        "![](my%20plot.png) ![](../other.png) ![](https://example.invalid/a.png) ![](attachment:a.png)",
        [v4.new_code_cell("plot()", outputs=[svg])],
    )
    cells[4].attachments = {"a.png": {"image/png": "AAAA"}}
    store(course, cells)
    page = page_of(course, hand_in=hand_in)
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
    assert "half \ufffd a pair" in page.text and len(str(page)) < 50_000


def test_read_only_page_of_stock_nbgrader_is_replaced(course):
    course.feedback("s1", "hw").mkdir(parents=True)
    (course.feedback("s1", "hw") / "p1.html").write_text(HIDDEN, "utf-8")
    (course.feedback("s1", "hw") / "p1.html").chmod(0o444)
    assert "Score by exercise" in page_of(course).text
