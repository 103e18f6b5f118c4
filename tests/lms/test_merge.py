"""The export against simulated LMSs whose grades are also changed by hand."""

from datetime import datetime, timedelta
from pathlib import Path

import pytest

from grader.errors import UsageError
from tests.lms.conftest import BROKEN, RIGHT, WRITTEN, WRONG
from tests.lms.sites import EXCUSED, SITES, Attempt, Party, Student

DUE = datetime(2026, 1, 20, 17)
ADA, BO, CY, DI = STUDENTS = [Student(n, "Sample", name) for n, name in enumerate(["Ada", "Bo", "Cy", "Di"])]
every_lms = pytest.mark.parametrize("lms", SITES)


class Week:
    """hw1 is worth 15 here and 30 in the LMS, so right work earns 20 there and wrong work 8."""

    def __init__(self, teacher, lms, *works, title="hw1", worth=30, **more):
        self.teacher, self.lms, self.now = teacher, lms, DUE - timedelta(days=9)
        parties = [Party(student.number, (student,), None, ()) for student in STUDENTS]
        self.site = SITES[lms](7001, title, DUE, parties, worth, **more)
        for student, work in zip(STUDENTS, works, strict=False):
            self.hand_in(student, work)
        teacher.configure(time_zone="America/New_York", late_percent_per_day=10)
        teacher.run("due", "hw1", DUE)
        teacher.run("roster", self.sheet())

    def hand_in(self, student, work):
        self.now += timedelta(days=1)
        attempts = (*self.site.parties[student.number].attempts, Attempt(self.now, work.file().encode(), 0))
        self.site.parties[student.number] = Party(student.number, (student,), None, attempts)

    def sheet(self):
        Path("sheet.csv").write_bytes(self.site.sheet(self.now))
        return "sheet.csv"

    def grade(self):
        Path("download.zip").write_bytes(self.site.zipped(self.now))
        self.teacher.run("grade", "hw1", "download.zip", "--worksheet", self.sheet())
        return self

    def export(self, *options):
        said = self.teacher.run(
            "export", "--format", self.lms, "--worksheet", self.sheet(), "--to", "up.csv", *options
        )
        self.site.upload(Path("up.csv").read_bytes())
        return said

    @property
    def grades(self):
        return [self.site.grades.get(student) for student in STUDENTS]


@every_lms
def test_our_old_grade_is_replaced_and_one_changed_by_hand_is_kept(teacher, lms):
    week = Week(teacher, lms, WRONG, WRONG, BROKEN).grade()
    week.export()
    assert week.grades == [8, 8, None, None]
    week.site.edit(BO, 9)
    week.site.edit(CY, 5)
    week.hand_in(ADA, RIGHT)
    said = week.grade().export()
    assert week.grades == [20, 9, 5, None]
    assert all(text in said for text in ("Bo", "ours is 8", "keeps 9", "Cy", "keeps 5", "Di", "has no grade"))
    week.export()
    assert week.grades == [20, 9, 5, None]
    week.export("--replace", "Sample Bo")
    assert week.grades == [20, 8, 5, None]


@every_lms
def test_a_grade_entered_after_the_sheet_was_downloaded_is_not_erased(teacher, lms):
    week = Week(teacher, lms, RIGHT, WRITTEN).grade()
    teacher.run("export", "--format", lms, "--worksheet", week.sheet(), "--to", "up.csv")
    week.site.edit(BO, 12)
    week.site.upload(Path("up.csv").read_bytes())
    assert week.grades == [20, 12, None, None]


def test_the_sheets_ids_undo_a_match_by_name(teacher):
    teacher.roster("student number,name\nS11,Sample Twin")
    teacher.grade({"twinsample_12_901_hw.ipynb": RIGHT})
    rows = "".join(f'"Twin, Sample",{n},S{n},u{n},A,\n' for n in (11, 12))
    sheet = teacher.save(
        f"Student,ID,SIS User ID,SIS Login ID,Section,hw1 (7)\nPoints Possible,,,,,15\n{rows}"
    )
    for _ in range(2):
        teacher.run("export", "--format", "canvas", "--worksheet", sheet)
        assert [(row[1], row[5]) for row in teacher.read("grades-canvas.csv")[2:]] == [("12", "10")]
    assert teacher.scores() == {"12": "10", "S11": ""}


def test_an_export_that_was_never_uploaded_does_not_make_the_one_before_an_edit(teacher):
    week = Week(teacher, "canvas", WRONG).grade()
    week.export()
    week.hand_in(ADA, RIGHT)
    teacher.run("export", "--format", "canvas", "--worksheet", week.grade().sheet())
    week.export()
    assert week.grades[0] == 20


def test_the_total_waits_while_the_lms_holds_another_grade(teacher):
    week = Week(teacher, "canvas", WRONG, RIGHT).grade()
    week.site.edit(ADA, 9)
    week.site.edit(CY, 12)
    week.export()
    assert teacher.exported("total", options=["--totals"]) == [("",), ("10",), ("",), ("0",)]
    week.site.edit(CY, None)
    week.export("--replace-all")
    assert teacher.exported("total", options=["--totals"]) == [("4",), ("10",), ("0",), ("0",)]


@pytest.mark.parametrize("lms", ["canvas", "blackboard", "brightspace"])
def test_work_that_the_lms_excuses_stays_excused_and_counts_neither_way(teacher, lms):
    week = Week(teacher, lms, RIGHT, WRONG).grade()
    week.site.edit(BO, EXCUSED)
    week.export("--replace-all")
    week.site.edit(CY, EXCUSED)
    teacher.run("roster", week.sheet())
    assert week.grades == [20, EXCUSED, EXCUSED, None]
    assert teacher.exported("status") == [("graded",), ("excused",), ("excused",), ("missing",)]
    assert teacher.exported("max_total", options=["--totals"]) == [("15",), ("0",), ("0",), ("15",)]


@pytest.mark.parametrize("lms", ["canvas", "moodle"])
def test_a_grade_that_the_lms_would_skip_is_not_counted_as_written(teacher, lms):
    said = Week(teacher, lms, RIGHT, RIGHT, locked={BO}).grade().export()
    assert "1 graded" in said and "takes no grade for them" in said


@pytest.mark.parametrize("lms", ["canvas", "blackboard", "brightspace"])
def test_a_column_is_named_once_and_then_followed(teacher, lms):
    week = Week(teacher, lms, RIGHT, title="Midterm", worth=1000).grade()
    with pytest.raises(UsageError, match="no single column titled hw1"):
        week.export()
    week.export("--column", "midterm")
    week.hand_in(BO, WRONG)
    if lms != "brightspace":  # Whose columns have no ids.
        week.site.title = "Week one"
    week.grade().export()
    assert week.grades[:2] == [666.67, 266.67]


@pytest.mark.parametrize(
    ("title", "fits"), [("HW 1", True), ("hw1 (retake)", False), ("hw-1+", False), ("hw 0.1", False)]
)
def test_a_similar_title_is_not_enough(teacher, title, fits):
    week = Week(teacher, "canvas", RIGHT, title=title).grade()
    if fits:
        assert "1 graded" in week.export()
    else:
        with pytest.raises(UsageError, match="--column"):
            week.export()


@pytest.mark.parametrize(("worth", "grade"), [(10, 10), (15, 10), (100, None)])
def test_the_tests_points_are_never_stretched_over_the_written_ones(teacher, worth, grade):
    week = Week(teacher, "canvas", WRITTEN, worth=worth).grade()
    if grade is None:
        with pytest.raises(UsageError, match="worth 10 of its 15 points"):
            week.export("--autograded-only")
    else:
        week.export("--autograded-only")
    assert week.grades[0] == grade


@pytest.mark.parametrize("first", [[], ["--replace-all"]])
def test_the_next_export_sees_one_part_mark_made_full_points_and_its_step_mends_it(teacher, first):
    week = Week(teacher, "canvas", WRONG, is_pass_fail=True).grade()
    week.export()
    week.hand_in(CY, WRONG)
    said = week.grade().export(*first)
    assert "We sent 8, and Canvas holds full points" in said and "--confirm points" in said
    assert week.grades == [30, None, None, None]
    assert "entered" not in said and "--keep" not in said + teacher.run("export", "--totals")
    week.site.is_pass_fail = False
    week.export("--confirm", "points", "--replace", "Sample Ada")
    assert week.grades == [8, None, 8, None]


def test_a_part_mark_that_follows_full_points_is_not_sent_in_vain_for_ever(teacher):
    week = Week(teacher, "canvas", RIGHT, worth=10, is_pass_fail=True).grade()
    week.export("--autograded-only")
    week.hand_in(ADA, WRONG)
    week.grade().export("--autograded-only")
    assert "--confirm points" in week.export("--autograded-only")


@pytest.fixture
def answers(monkeypatch):
    """What a teacher at a terminal will answer. A question beyond these fails the test."""
    given = []
    monkeypatch.setattr("grader.cli.export._is_attended", lambda: True)
    monkeypatch.setattr("typer.confirm", lambda _: given.pop(0))
    return given


def test_a_first_part_mark_waits_for_the_word_that_canvas_displays_points_which_is_remembered(
    teacher, answers
):
    week = Week(teacher, "canvas", RIGHT, worth=15, is_pass_fail=True).grade()
    answers.append(False)
    assert "--confirm points" in week.export() and week.grades[0] is None
    week.site.is_pass_fail = False
    answers.append(True)
    week.export()
    assert week.grades[0] == 10
    week.site.grades.clear()
    week.export()
    assert week.grades[0] == 10 and answers == []


def test_a_part_mark_in_the_column_shows_that_it_takes_points(teacher, answers):
    week = Week(teacher, "canvas", RIGHT).grade()
    week.site.edit(DI, 3)
    week.export()
    assert week.grades[0] == 20


@pytest.mark.parametrize(("days", "grade"), [(0, 17), (1, 20)], ids=["penalised", "forgiven"])
def test_work_that_canvas_calls_late_waits_for_the_word_that_it_deducts_nothing(teacher, days, grade):
    week = Week(teacher, "canvas", RIGHT, late_percent=10)
    week.now = DUE
    week.hand_in(BO, RIGHT)
    week.grade()
    teacher.run("grade", "hw1", "--times", teacher.save(f"student,submitted\nSample Bo,{week.now}"))
    teacher.run("extend", "hw1", "Sample Bo", "--days", days)
    assert "--confirm late-policy" in week.export() and week.grades[:2] == [20, None]
    week.site.late_percent = 0
    teacher.run("export", "--format", "canvas", "--worksheet", week.sheet(), "--confirm", "late-policy")
    week.export()
    assert week.grades[:2] == [20, grade]
    teacher.run("undo")
    assert "--confirm late-policy" in week.export()


def test_members_with_different_grades_do_not_get_each_others_in_canvas(teacher):
    week = Week(teacher, "canvas")
    teacher.configure(time_zone="UTC", late_percent_per_day=10, slip_days=1)
    late = Attempt(DUE + timedelta(hours=1), RIGHT.file().encode(), 0)
    week.site.parties, week.now = [Party(0, (ADA, BO), "Pair", (late,))], late.time
    teacher.run("groups", "hw1", teacher.save("student,group\nSample Ada,Pair\nSample Bo,Pair"))
    for name, due in (("hw1", DUE), ("hw2", DUE - timedelta(hours=2))):
        teacher.run("due", name, due)
    times = teacher.save(f"student,submitted\nSample Ada,{late.time}", "times.csv")
    teacher.grade({"Sample Ada/hw.ipynb": RIGHT}, "--times", times, assignment="hw2")
    week.grade()
    teacher.run("grade", "hw1", "--times", times)
    assert "nothing to upload" in week.export(
        "--assignment", "hw1", "--confirm", "late-policy"
    ) and week.grades[:2] == [None, None]
    week.site.grades_members_apart = True
    week.export("--assignment", "hw1", "--replace-all")
    assert week.grades[:2] == [17, 20]


@pytest.mark.parametrize("cause", ["excused here", "joined later"])
def test_a_member_without_a_grade_does_not_get_the_groups_in_canvas(teacher, cause):
    week = Week(teacher, "canvas")
    work = (Attempt(week.now, RIGHT.file().encode(), 0),)
    teacher.run("groups", "hw1", teacher.save("student,group\nSample Ada,Pair\nSample Bo,Pair"))
    week.site.parties = [Party(0, (ADA, BO), "Pair", work), Party(2, (CY,), None, work)]
    week.grade()
    if cause == "excused here":
        teacher.run("excuse", "hw1", "Sample Bo")
    else:
        rows = "".join(f"Sample {name},Pair\n" for name in ("Ada", "Bo", "Di"))
        teacher.run("groups", "hw1", teacher.save(f"student,group\n{rows}"))
        week.site.parties[0] = Party(0, (DI, ADA, BO), "Pair", work)
    assert "individually" in week.export() and week.grades == [None, None, 20, None]


def test_a_grade_that_canvas_has_already_is_not_spread_over_a_member_who_joined_since(teacher):
    week = Week(teacher, "canvas")
    right, wrong = ((Attempt(week.now, work.file().encode(), 0),) for work in (RIGHT, WRONG))
    teacher.run(
        "groups", "hw1", teacher.save("student,group\nSample Ada,Red\nSample Bo,Blue\nSample Cy,Blue")
    )
    week.site.parties = [Party(0, (ADA,), "Red", wrong), Party(1, (BO, CY), "Blue", right)]
    week.grade().export()
    teacher.run("groups", "hw1", teacher.save("student,group\nSample Ada,Red\nSample Bo,Red"))
    week.site.parties = [Party(0, (BO, ADA), "Red", wrong), Party(1, (CY,), "Blue", right)]
    week.export()
    assert week.grades[:3] == [8, 20, 20]


@pytest.mark.parametrize("zone", ["America/New_York", ""])
def test_a_hand_in_after_the_download_withholds_the_grade(teacher, zone):
    week = Week(teacher, "moodle", WRONG, RIGHT)
    teacher.configure(time_zone=zone)
    week.grade().hand_in(ADA, RIGHT)
    assert "later hand-in" in week.export() and week.grades[:2] == [None, 20]
    week.grade().export()
    assert week.grades[:2] == [20, 20]


def test_a_hand_in_soon_after_a_download_without_a_worksheet_withholds_the_grade(teacher):
    week = Week(teacher, "moodle", WRONG, RIGHT)
    teacher.configure()
    Path("old.zip").write_bytes(week.site.zipped(week.now))
    week.now -= timedelta(hours=23)
    week.hand_in(ADA, RIGHT)
    teacher.run("grade", "hw1", "old.zip")
    assert "later hand-in" in week.export() and week.grades[:2] == [None, 20]


def test_an_old_download_does_not_take_the_time_of_a_newer_hand_in(teacher):
    week = Week(teacher, "moodle", WRONG, RIGHT)
    Path("old.zip").write_bytes(week.site.zipped(week.now))
    week.hand_in(ADA, RIGHT)
    assert "later than this download" in teacher.run("grade", "hw1", "old.zip", "--worksheet", week.sheet())
    week.export()
    assert week.grades[:2] == [None, 20]
    week.grade().export()
    assert week.grades[:2] == [20, 20]


@pytest.mark.parametrize("kind", ["extensions", "overrides"])
def test_a_new_deadline_withholds_only_the_grade_that_it_changes(teacher, kind):
    week = Week(teacher, "moodle", RIGHT)
    week.now = DUE
    week.hand_in(BO, RIGHT)
    week.grade()
    getattr(week.site, kind).update(dict.fromkeys([ADA, BO], DUE + timedelta(days=2)))
    assert "another deadline" in week.export() and week.grades[:2] == [20, None]
    week.grade().export()
    assert week.grades[:2] == [20, 20]


def test_without_the_sheet_only_a_new_column_is_filled(teacher):
    week = Week(teacher, "canvas", RIGHT, title="Homework").grade()
    with pytest.raises(UsageError, match="has a column for hw1 already"):
        teacher.run("export", "--format", "canvas", "--column", "Homework")
    assert "--confirm new-column" in teacher.run("export", "--format", "canvas")
    assert teacher.read("grades-canvas.csv")[2:] == []
    assert "1 graded" in teacher.run("export", "--format", "canvas", "--confirm", "new-column")
    with pytest.raises(UsageError, match="has a column for hw1 already"):
        teacher.run("export", "--format", "canvas")
    assert "1 graded" in teacher.run(
        "export", "--format", "canvas", "--replace-all", "--confirm", "new-column"
    )
    week.site.title = "hw1"
    teacher.run("roster", week.sheet())
    with pytest.raises(UsageError, match="has a column for hw1 already"):
        teacher.run("export", "--format", "canvas", "--replace-all")


def test_an_export_takes_the_place_of_an_earlier_one_and_of_nothing_else_in_the_course(teacher):
    Week(teacher, "canvas", RIGHT).grade()
    Path("link.csv").symlink_to("source/hw1/hw.ipynb")
    own = [
        "source/hw1/hw.ipynb",
        "link.csv",
        "nbgrader_config.py",
        "gradebook.db",
        "download.zip",
        ".grader/secret",
    ]
    for name in [*own, teacher.save("student,score\nada,4", "exam.csv")]:
        before = Path(name).read_bytes()
        with pytest.raises(UsageError, match="course's own files"):
            teacher.run("export", "--to", name)
        assert Path(name).read_bytes() == before
    with pytest.raises(UsageError, match="course's own files"):
        teacher.run("feedback", "hw1", "--zip", "release/hw1/feedback.zip")
    for options in ([], ["--totals"], ["--format", "canvas", "--worksheet", "sheet.csv"], ["--by-exercise"]):
        assert "Wrote" in teacher.run("export", "--to", "again.csv", *options)


@every_lms
def test_a_grade_entered_in_the_lms_counts_for_the_term_once_it_is_kept(teacher, lms):
    week = Week(teacher, lms, WRONG, WRONG).grade()
    week.export()
    week.site.edit(BO, 9)
    week.site.edit(CY, 14)  # Who handed in on paper.
    week.export()
    assert totals(teacher) == ["4", "", "", "0"]
    with pytest.raises(UsageError, match="none to keep"):
        week.export("--keep", "Sample Ada")
    week.export("--keep", "Sample Bo", "--keep", "Sample Cy")
    week.export()
    assert (totals(teacher), week.grades) == (["4", "4.5", "7", "0"], [8, 9, 14, None])
    week.site.edit(CY, 16)
    week.export("--replace", "Sample Bo")
    assert (totals(teacher), week.grades) == (["4", "4", "", "0"], [8, 8, 16, None])
    said = teacher.run("export", "--totals")
    assert "--keep" in said and "clearing it there" in said and "--replace" not in said
    assert "counts for the term" in week.export("--keep", "Sample Cy") and totals(teacher)[2] == "8"
    teacher.run("undo")
    assert totals(teacher)[2] == ""
    week.site.edit(CY, None)
    week.export()
    assert totals(teacher)[2] == "0"


def test_a_grade_entered_in_the_lms_for_unreadable_work_can_be_kept(teacher):
    week = Week(teacher, "canvas", BROKEN, RIGHT).grade()
    week.site.edit(ADA, 12)
    week.export("--keep", "Sample Ada")
    assert "keeps 12.00, which counts" in week.export()
    assert teacher.exported("total", options=["--totals"])[0] == ("6",)
    week.site.edit(ADA, 14)
    week.export()
    assert teacher.exported("total", options=["--totals"])[0] == ("",)


def test_a_grade_entered_in_the_lms_withholds_no_total_once_ours_agrees(teacher):
    week = Week(teacher, "canvas", WRONG).grade()
    week.site.edit(ADA, 20)
    week.export()
    assert teacher.exported("total", options=["--totals"])[0] == ("",)
    week.hand_in(ADA, RIGHT)
    week.grade()
    assert teacher.exported("total", options=["--totals"])[0] == ("10",)


def test_one_undo_takes_back_an_exports_answers_and_what_it_kept(teacher, answers):
    week = Week(teacher, "canvas", WRONG, WRONG).grade()
    week.site.edit(BO, 30)
    answers += [True, False]
    week.export("--keep", "Sample Bo")
    teacher.run("undo")
    assert teacher.exported("total", options=["--totals"])[1] == ("",)
    week.site.edit(ADA, None)
    assert "--confirm points" in week.export()


@pytest.mark.parametrize("bos", [None, 12], ids=["blank", "entered by hand"])
def test_a_file_for_two_assignments_repeats_no_cell_that_canvas_would_give_a_groupmate(teacher, bos):
    week = Week(teacher, "canvas", RIGHT, RIGHT).grade()
    pairs = [Party(0, (ADA, BO), "Pair", ()), Party(2, (CY, DI), "Other", ())]
    second = SITES["canvas"](7002, "hw2", DUE, pairs, 30, {ADA: 5} | ({BO: bos} if bos else {}))
    teacher.run("due", "hw2", "none")
    teacher.run("groups", "hw2", teacher.save(second.groups().decode("utf-8-sig")))
    teacher.grade({"Sample Cy/hw.ipynb": WRONG}, assignment="hw2")
    before = dict(second.grades)

    def export(*options):
        one, two = (site.sheet(week.now).decode("utf-8-sig").splitlines() for site in (week.site, second))
        rows = [f"{left},{right.rpartition(',')[2]}\n" for left, right in zip(one, two, strict=True)]
        said = teacher.run(
            "export", "--format", "canvas", "--worksheet", teacher.save("".join(rows)), *options
        )
        for site in week.site, second:
            site.upload(Path("grades-canvas.csv").read_bytes())
        return said

    assert "alone, with --assignment hw2" in export()
    assert (week.grades, second.grades) == ([20, 20, None, None], before)
    export("--assignment", "hw2")
    assert second.grades == {**before, CY: 8, DI: 8}
    second.grades |= {ADA: 5, BO: 5}
    assert "alone" not in export()
    assert (week.grades, second.grades) == ([20, 20, None, None], {ADA: 5, BO: 5, CY: 8, DI: 8})


def test_a_change_in_moodle_that_no_download_holds_is_settled_by_the_teachers_word(teacher):
    week = Week(teacher, "moodle", WRONG, RIGHT).grade()
    week.hand_in(ADA, RIGHT)
    assert "no-files" not in week.export()
    files = week.site.download
    week.site.download = lambda now: {name: file for name, file in files(now).items() if "Ada" not in name}
    assert "--confirm no-files" in week.grade().export() and week.grades[:2] == [None, 20]
    week.export("--confirm", "no-files")
    assert week.grades[:2] == [8, 20]


def totals(teacher):
    return [total for (total,) in teacher.exported("total", options=["--totals"])]


def test_what_an_export_has_seen_withholds_the_totals_until_it_is_graded(teacher):
    week = Week(teacher, "moodle", WRONG)
    week.now = DUE
    week.hand_in(BO, RIGHT)
    week.grade().export()
    assert totals(teacher) == ["4", "8.5", "0", "0"]
    week.site.extensions |= {BO: DUE + timedelta(days=2), CY: datetime(2094, 1, 1)}
    week.hand_in(ADA, RIGHT)
    week.export()
    assert totals(teacher) == ["", "", "", "0"] and teacher.exported("score")[:2] == [("",), ("",)]
    week.grade()
    assert teacher.exported("total", "max_total", options=["--totals"]) == [
        *(("7", "15"), ("10", "15"), ("0", "0"), ("0", "15"))
    ]


def test_a_kept_grade_is_shown_wherever_ours_is_and_ends_with_new_work(teacher):
    week = Week(teacher, "canvas", WRONG).grade()
    week.site.grades |= {ADA: 9, BO: 12}
    with pytest.raises(UsageError, match="either count"):
        week.export("--keep", "Sample Ada", "--replace", "Sample Ada")
    week.export("--keep", "Sample Ada", "--keep", "Sample Bo")
    assert all(
        "4.5 points count" in teacher.run(*words) for words in (["export"], ["show", "hw1", "Sample Ada"])
    )
    week.grade()
    assert totals(teacher)[:2] == ["4.5", "6"]
    for student in ADA, BO:
        week.hand_in(student, RIGHT)
    week.grade()
    assert totals(teacher)[:2] == ["", ""]
    week.export("--replace-all")
    assert "Took back grader export" in teacher.run("undo") and totals(teacher)[:2] == ["10", "10"]


def test_a_word_in_the_lms_is_not_taken_for_a_zero_that_could_be_kept(teacher):
    week = Week(teacher, "canvas", WRONG).grade()
    week.site.edit(ADA, 30)
    sheet = Path(week.sheet()).read_text("utf-8").replace(",2.00,30.00", ",2.00,complete")
    teacher.run("export", "--format", "canvas", "--worksheet", teacher.save(sheet))
    said = teacher.run("export", "--totals")
    assert "cannot count as it stands" in said and "--keep" not in said


def test_the_work_of_a_dropped_student_alone_makes_nobodys_a_zero(teacher):
    Week(teacher, "canvas", RIGHT).grade()
    teacher.run("drop", "Sample Ada")
    assert "Nobody has any work" in teacher.run("export", "--totals") and totals(teacher) == ["", "", ""]
