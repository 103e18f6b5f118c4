"""From the syllabus to the final grade. Each assignment is worth 10 + 5, and the written 5 are left blank."""

import shutil
from datetime import datetime
from unittest import mock

import pytest

from grader.course.settings import Category
from grader.errors import UsageError
from grader.files import scratch_folder
from grader.jobs import decisions
from grader.jobs.erasing import erase
from grader.jobs.groups import import_groups
from grader.jobs.serving import write_invitations
from grader.lms.class_list import read_extensions, read_scores
from grader.nbgrader_io.export_folders import refresh
from grader.nbgrader_io.opening import open_assignment, open_term
from grader.pages.story import tell
from grader.record import assignment
from grader.record.facts import Comment
from grader.record.policy import WorkResult, final_grade
from grader.record.receiving import receive_on_server
from grader.record.stored import store_of
from grader.submissions.model import Submission, Upload
from tests.record.homework import Work

LATE = "c.Grader.late_percent_per_day = 10\nc.Grader.time_zone = 'UTC'\n"


@pytest.fixture
def term(teacher):
    shutil.copytree(teacher.root / "source/hw", teacher.root / "source/lab")
    teacher.configure(LATE)
    teacher.list_class("id,name\nada,Sample A\nbo,Sample B\ncy,Sample C\n")
    decisions.set_due(teacher.course, "lab", datetime(2026, 1, 5, 17))
    decisions.set_due(teacher.course, "hw", datetime(2026, 1, 10, 17))
    return teacher


def hand_in(teacher, name, work=Work(), **times):  # noqa: B008
    teacher.name = name
    for student in times:
        teacher.put(student, work)
    teacher.grade(times=teacher.times({student: f"2026-01-{time}" for student, time in times.items()}))


def grades(teacher):
    with open_term(teacher.course) as whole:
        return {grade.person.student: grade for grade in whole.grades()}


def scores(teacher, name):
    return [grade.work[name].score for grade in grades(teacher).values()]


def story(teacher, name, student):
    with open_assignment(teacher.course, name) as record:
        return "\n".join(tell(record, student))


def test_grace_and_cut_off_are_applied_and_explained_without_a_rerun(term):
    hand_in(term, "hw", ada="10 17:15", bo="10 17:16", cy="13 17:01")
    assert scores(term, "hw") == [8.5, 8.5, 4]
    term.configure(LATE + "c.Grader.grace_minutes = 15\nc.Grader.cutoff_days = 3\nc.Grader.sandbox = False")
    assert (scores(term, "hw"), term.grade().unchanged) == ([10, 8.5, 0], 3)
    assert "within the 15 minutes of grace" in story(term, "hw", "ada")
    assert "after 2026-01-13 17:00 UTC earns nothing. Points deducted: 10." in story(term, "hw", "cy")
    decisions.extend(term.course, "hw", "cy", 1)
    assert scores(term, "hw")[2] == 5.5


def test_past_the_cut_off_an_earlier_hand_in_counts_also_from_the_same_download(term):
    def attempts(student, *days):
        work = {9: Work("wrong"), 20: Work(why="Unmarked.")}
        return {f"hw_{student}_attempt_2026-01-{day:02}-10-00-00_hw.ipynb": work[day] for day in days}

    term.grade(term.download("a.zip", attempts("ada", 9)))
    download = term.download("b.zip", attempts("ada", 20) | attempts("bo", 9, 20) | attempts("cy", 20))
    term.grade(download)
    term.configure(LATE + "c.Grader.cutoff_days = 3")
    assert scores(term, "hw") == [4, None, 0]
    term.grade()
    assert scores(term, "hw") == [4, 4, 0]
    term.grade(term.download("c.zip", {"hw_di_attempt_2026-01-09-10-00-00_hw.ipynb": Work()}))
    term.grade(term.download("d.zip", {"hw_di_attempt_2026-01-20-10-00-00_hw.ipynb": Work()}))
    assert scores(term, "hw")[3] == 10


def test_slip_days_go_by_due_date_and_excused_or_doubtful_work_spends_none(term):
    term.configure(LATE + "c.Grader.slip_days = 3")
    hand_in(term, "hw", ada="12 10:00", bo="12 10:00", cy="12 10:00")
    term.name = "lab"
    term.put("cy", Work())
    hand_in(term, "lab", ada="07 10:00", bo="07 10:00")
    decisions.excuse(term.course, "lab", "bo", reverse=False)
    assert (scores(term, "lab"), scores(term, "hw")) == ([10, None, None], [8.5, 10, None])
    assert [grade.slip_days_left for grade in grades(term).values()][:2] == [0, 1]
    assert "makes a late day free: 1. Left after it: 0. Points deducted: 1.5." in story(term, "hw", "ada")
    decisions.settle(term.course, "lab", "untimed")
    assert scores(term, "hw")[2] == 10


def test_an_accommodation_holds_everywhere_and_a_table_of_extensions_is_one_undo(term):
    hand_in(term, "hw", ada="12 10:00", bo="12 10:00", cy="12 10:00")
    hand_in(term, "lab", ada="07 10:00")
    decisions.accommodate(term.course, "ada", 2)
    table = term.save("days.csv", "student,days\nada,1\nSample B,1\ncy,2\n")
    decisions.extend_by_table(term.course, "hw", read_extensions(table), table.name)
    assert (scores(term, "hw"), scores(term, "lab")[0]) == ([10, 8.5, 10], 10)
    decisions.undo(term.course, reverse=False)
    assert scores(term, "hw") == [10, 7, 7]


def test_missing_work_is_zero_only_where_that_is_known(term):
    def states(name):
        return [grade.work[name].state for grade in grades(term).values()]

    hand_in(term, "hw", ada="01 10:00")
    assert (states("hw"), states("lab")) == (["graded", "missing", "missing"], ["withheld"] * 3)
    decisions.extend(term.course, "hw", "bo", 3650)
    decisions.set_due(term.course, "lab", None)
    assert (states("hw"), states("lab")) == (["graded", "not_due", "missing"], ["not_due"] * 3)
    term.grade(term.download("d.zip", {"ada.ipynb": Work(), "homework.ipynb": Work("wrong")}))
    assert states("hw")[2] == "withheld"
    decisions.settle(term.course, "hw", "nobodys")
    assert states("hw")[2] == "missing"
    decisions.set_due(term.course, "hw", None)
    assert states("hw")[1:] == ["withheld"] * 2


def test_final_grades_need_every_category_and_every_grade(term):
    homework = "'Homework': {'weight': 60, 'assignments': ['h', 'lab'], 'drop_lowest': 1}"
    exam = "'Exam': {'weight': 40, 'assignments': ['exam']}"
    term.configure(
        f"c.Grader.categories = {{{homework}, {exam}}}\n{LATE}c.Grader.letters = {{'A': 80, 'F': 0}}"
    )
    hand_in(term, "hw", ada="01 10:00", bo="01 10:00")
    hand_in(term, "lab", Work(why="Unmarked."), bo="01 10:00")
    assert grades(term)["ada"].withheld == ("exam",)
    table = term.save("exam.csv", "student,score\nada,50\nbo,50\ncy,25\n")
    decisions.import_scores(term.course, "exam", read_scores(table, 50), 50, table.name)
    finals = [(grade.percent, grade.letter, grade.withheld) for grade in grades(term).values()]
    assert finals == [(80, "A", ()), (None, "", ("lab",)), (20, "F", ())]
    decisions.import_scores(term.course, "quiz", read_scores(table, 50), 50, table.name)
    with open_term(term.course) as whole, pytest.raises(UsageError, match=r"line 2: .* lacks quiz"):
        whole.require_categories()


def test_a_letters_bound_is_met_exactly_and_the_last_grade_is_never_dropped():
    tenths = {name: WorkResult("graded", 0.1, 0.09) for name in "abc"} | {"d": WorkResult("excused", 1)}
    categories = {"One": Category(33.3, ("a", "b")), "Two": Category(66.7, ("c", "d"), drop_lowest=1)}
    final = final_grade(categories, {"A": 90, "B": 0}, tenths)
    assert (final.percent, final.letter, final.categories) == (90, "A", {"One": 90, "Two": 90})


@pytest.mark.parametrize(
    ("second", "error"),
    [
        ("{'weight': 30, 'assignments': ['lab']}", "line 2: .* add up to 90"),
        ("{'weight': 40, 'assignments': ['hw']}", "line 4: .* hw in A, and again in B"),
        ("{'weight': 40, 'assignments': ['h']}", "line 4: .* hw in A, and again in B"),
        ("{'weight': 40, 'assignments': ['lab'], 'drop_lowest': 1}", "line 4: The category B"),
        ("{'weight': 40, 'assignments': ['lab']}}\nc.Grader.slip_days = {1.5", "line 5: .* whole number"),
    ],
)
def test_a_wrong_policy_names_its_line(term, second, error):
    with pytest.raises(UsageError, match=error):
        term.configure(
            f"c.Grader.categories = {{\n'A': {{'weight': 60, 'assignments': ['hw']}},\n'B': {second}}}"
        )
        grades(term)


def test_a_hand_in_on_the_server_counts_once_derives_only_its_student_and_outlasts_undo(term):
    hand_in(term, "hw", ada="01 10:00", bo="01 10:00")
    with open_assignment(term.course, "hw") as record, scratch_folder() as folder:
        (folder / "hw.ipynb").write_text(Work("wrong").file())
        upload = {"hw": Upload(folder / "hw.ipynb", "hw.ipynb")}
        work, last = Submission("", None, None, False, None, upload, {}, (), None), record.record.last_id()
        assert record.unrun() == {}
        with mock.patch.object(assignment, "derive", wraps=assignment.derive) as derive:
            first, again = (receive_on_server(record, "bo", work) for _ in range(2))
            assert (record.unrun(), record.since(last), again.key) == ({"bo": mock.ANY}, {"bo"}, first.key)
        assert {call.args[1] for call in derive.call_args_list} == {"bo"}
    decisions.undo(term.course, reverse=False)
    assert [hand_in.key for hand_in in term.grade_of("bo").hand_ins] == [first.key]


def test_work_of_no_weight_withholds_no_final_grade():
    categories = {"Work": Category(100, ("hw",)), "Practice": Category(0, ("drill",))}
    work = {"hw": WorkResult("graded", 10, 7), "drill": WorkResult("withheld", 10)}
    assert final_grade(categories, {}, work).percent == 70


def test_erasing_leaves_no_byte_of_a_student_and_takes_nothing_from_their_group(teacher):
    shutil.copytree(teacher.root / "source/hw", teacher.root / "source/lab")
    teacher.list_class("id,name,email\nzq77,Zelda Quux,zq@example.org\nbo,Sample B,\n")
    import_groups(teacher.course, "hw", teacher.save("g.csv", "student,group\nzq77,G\nbo,G\n"))
    teacher.grade(teacher.download("d.zip", {"zq77/hw.ipynb": Work(why="Ours.")}))
    teacher.mark("zq77", "why", 4)
    teacher.name = "lab"
    teacher.put("bo", Work())
    for answer in "Quux's first.", "Quux's second.":
        teacher.grade(teacher.save("quux.ipynb", Work(why=answer).file()), "zq77")
    with open_assignment(teacher.course, "lab") as record:
        record.add(Comment(student="zq77", cell=("hw", "why"), answer="", text="Well done, Zelda."))
    decisions.extend(teacher.course, "lab", "zq77", 1)
    write_invitations(teacher.course, "https://example.org", teacher.root / "links.csv", [], False)
    erase(teacher.course, "zq77")
    assert "bo,Sample B,,https" in (teacher.root / "links.csv").read_text()
    files = [file for file in teacher.root.rglob("*") if file.is_file()]
    traces = (b"zq77", b"zelda", b"quux", b"zq@")
    assert [file for file in files if any(t in bytes(file) + file.read_bytes().lower() for t in traces)] == []
    assert {name: outcome.score for name, outcome in grades(teacher)["bo"].work.items()} == {
        "hw": 14,
        "lab": 10,
    }
    assert store_of(teacher.course).get(teacher.grade_of("bo").hand_in.notebooks)
    left = {file: file.read_bytes() for file in teacher.root.glob("*/bo/*/*")}
    with open_assignment(teacher.course, "hw") as record:
        refresh(record)
    assert left == {file: file.read_bytes() for file in teacher.root.glob("*/bo/*/*")}
    assert teacher.root / "submitted/bo/hw/hw.ipynb" in left


@pytest.mark.parametrize("name", ["stranger_99", "red_11"], ids=["not on the list", "named after a group"])
def test_missing_work_is_no_zero_while_some_work_may_be_theirs(term, name):
    term.list_class("id,canvas id,name\nada,11,Sample A\n")
    term.grade(term.download("d.zip", {f"{name}_901_hw.ipynb": Work()}))
    assert "`grader settle hw nobodys`" in str(grades(term)["bo"].work["hw"].why)
    decisions.settle(term.course, "hw", "nobodys")
    assert grades(term)["bo"].work["hw"].score == 0
