"""Whose work, when, and which question: the record knows, or it withholds and names the cure."""

import json
import threading
from datetime import datetime
from zipfile import ZipInfo

import pytest

from grader import messages
from grader.errors import UsageError
from grader.jobs import decisions
from grader.jobs.groups import import_groups
from grader.nbgrader_io.opening import open_assignment, open_term
from grader.record import settling
from grader.record.facts import Chosen, RubricItem
from tests.record.homework import Homework, Work, written

WHY, TEST = ("hw", "why"), ("hw", "test_square")
LATE, IN_TIME = "2026-01-12 10:00 UTC", "2026-01-09 10:00 UTC"
FOUR = "canvas id,name\n11,Sample A\n12,Sample B\n13,Sample C\n14,Sample D\n"


def group(teacher, rows, correct=False):
    import_groups(teacher.course, "hw", teacher.save("groups.csv", f"student,group\n{rows}"), correct=correct)


def canvas(teacher, *names, work=Work(), **options):  # noqa: B008
    return teacher.grade(teacher.download("d.zip", {f"{name}_hw.ipynb": work for name in names}), **options)


# Whose work


def test_an_id_on_a_later_list_undoes_a_match_by_name_and_the_marks_go_with_the_work(teacher):
    teacher.list_class("student number,name\nS11,Sample Twin\n")
    canvas(teacher, "twinsample_12_901", work=Work(why="So."))
    teacher.mark("S11", "why", 3)
    assert teacher.exported() == {"S11": 13}
    teacher.list_class("student number,canvas id,name\nS11,11,Sample Twin\nS12,12,Sample Twin\n")
    assert teacher.scores_by("student_number") == {"S11": None, "S12": 13}
    canvas(teacher, "twinsample_11_902", work=Work("wrong", "Other."))
    assert teacher.grade_of("S11").status == "needs_marking"
    for _ in range(2):
        decisions.undo(teacher.course, reverse=False)
    assert teacher.exported() == {"S11": 13}


def test_a_match_by_name_is_withheld_once_a_namesake_hands_in(teacher):
    teacher.list_class("student number,name\nS11,Sample Twin\n")
    canvas(teacher, "twinsample_12_901")
    canvas(teacher, "twinsample_11_902", work=Work("wrong"))
    assert teacher.reasons("S11") == ["namesake"]
    teacher.list_class("student number,canvas id,name\nS11,11,Sample Twin\n")
    assert teacher.scores_by("student_number") == {"S11": 4, "": 10}


def test_two_ids_of_one_person_are_joined_and_their_files_compared(teacher):
    teacher.grade(teacher.save("ada.ipynb", Work("wrong").file()))
    canvas(teacher, "sampleada_11_901")
    teacher.list_class("canvas id,username,name\n11,ada,Ada Sample\n")
    assert list(teacher.exported().values()) == [None]
    decisions.settle(teacher.course, "hw", "members")
    assert list(teacher.exported().values()) == [10]


def test_a_row_with_the_ids_of_two_lists_joins_their_entries(teacher):
    teacher.list_class("student number,name\nS11,Ada Sample\n")
    teacher.list_class("canvas id,name\n11,Addie Married\n")
    canvas(teacher, "marriedaddie_11_901")
    teacher.list_class("student number,canvas id,name\nS11,11,Ada Married\n")
    assert teacher.scores_by("student_number") == {"S11": 10}


def test_a_second_file_with_a_students_name_withholds_their_grade_until_it_is_claimed(teacher):
    teacher.list_class("id,name\nada,Ada Sample\nbo,Bo Sample\n")
    files = {"ada.ipynb": Work("wrong"), "ada_corrected.ipynb": Work(), "bo.ipynb": Work("positive")}
    assert [stray.file for stray in teacher.grade(teacher.download("d.zip", files)).strays] == [*files][1:2]
    assert teacher.exported() == {"ada": None, "bo": 10}
    assert teacher.email("ada", Work()).strays == []
    assert teacher.exported() == {"ada": 10, "bo": 10}


def test_without_a_class_list_files_that_are_named_alike_are_not_two_students(teacher):
    names = ("ada", "ada_corrected", "adam", "sample_1", "sample_2")
    teacher.grade(teacher.download("d.zip", {f"{name}.ipynb": Work() for name in names}))
    assert [name for name, score in teacher.exported().items() if score is None] == ["ada", "ada_corrected"]


@pytest.fixture
def two_groups(teacher):
    teacher.list_class(FOUR)
    group(teacher, "11,Red\n12,Red\n13,Blue\n14,Blue\n")
    files = {"red_11_901_hw.ipynb": Work("wrong", "Red's."), "blue_13_902_hw.ipynb": Work(why="Blue's.")}
    teacher.grade(teacher.download("groups.zip", files))
    teacher.mark("11", "why", 1)
    teacher.mark("14", "why", 5)
    return teacher


@pytest.mark.parametrize("change", ["11,Blue\n13,Blue\n14,Blue\n", "11,\n"], ids=["moves", "leaves"])
def test_work_stays_with_the_group_as_it_was_when_the_uploader_goes(two_groups, change):
    group(two_groups, change)
    two_groups.grade(two_groups.top / "groups.zip")
    assert two_groups.exported() == {"11": None, "12": 5, "13": 15, "14": 15}
    decisions.settle(two_groups.course, "hw", "regrouped")
    assert two_groups.exported() == {"11": 5, "12": 5, "13": 15, "14": 15}


def test_a_corrected_list_of_groups_holds_for_work_that_is_handed_in(two_groups):
    group(two_groups, "11,Blue\n13,Blue\n14,Blue\n", correct=True)
    assert two_groups.exported() == {"11": 15, "12": 5, "13": 15, "14": 15}
    decisions.undo(two_groups.course, reverse=False)
    assert two_groups.exported() == {"11": 5, "12": 5, "13": 15, "14": 15}


def test_a_second_sections_groups_are_added_unless_one_has_a_name_of_the_first(teacher):
    teacher.list_class(FOUR)
    group(teacher, "11,Pair 1\n12,Pair 1\n")
    with pytest.raises(UsageError, match="second section"):
        group(teacher, "13,pair 1\n14,pair 1\n")
    group(teacher, "13,Pair 2\n14,Pair 2\n")
    canvas(teacher, "pair1_11_901", "pair2_14_902")
    assert teacher.exported() == dict.fromkeys(("11", "12", "13", "14"), 10)


def test_one_undo_takes_back_a_worksheets_groups_and_students_but_no_mark_that_was_found(teacher):
    teacher.put("cy", Work(why="So."))
    teacher.grade()
    teacher.mark("cy", "why", 4)
    head = "Identifier,Full name,Email address,Status,Group,Grade,Maximum Grade,Grade can be changed\n"
    rows = [
        f"Participant {n},Sample {n},{n}@example.org,Submitted for grading,Team A,,15,Yes\n" for n in (6, 7)
    ]
    download = teacher.download("d.zip", {"Team A_3_assignsubmission_file/hw.ipynb": Work()})
    teacher.grade(download, worksheet=teacher.save("sheet.csv", head + "".join(rows)))
    assert teacher.exported() == {"6": 10, "7": 10, "cy": 14}
    decisions.undo(teacher.course, reverse=False)
    with open_assignment(teacher.course, "hw") as record:
        assert (record.teams.groups(), list(record.roster.people)) == ({}, ["cy"])
    assert teacher.exported() == {"cy": 14}


def test_an_unknown_student_may_be_a_slip_once_others_have_handed_in(teacher):
    file = teacher.save("emailed.ipynb", Work().file())
    teacher.grade(teacher.save("first.ipynb", Work("wrong").file()), "sample-ada")
    with pytest.raises(UsageError, match=r"Did you mean sample-ada\b.*--new"):
        teacher.grade(file, "sample-aad")
    assert teacher.exported() == {"sample-ada": 4}
    teacher.grade(file, "bo", is_new=True)
    assert teacher.exported() == {"sample-ada": 4, "bo": 10}


# When

PENALTY = "c.Grader.late_percent_per_day = 10\n"


def timed(teacher, lms, hour=15, work=Work()):  # noqa: B008
    """Grades a download whose clock shows this hour of 10 January, and no zone."""
    if lms == "brightspace":
        name = f"6-90210 - Sample A - Jan 10, 2026 {hour - 12}00 PM/hw.ipynb"
        return teacher.grade(teacher.download("d.zip", {name: work}))
    sheet = teacher.save(
        "sheet.csv",
        "Identifier,Full name,Status,Grade,Maximum Grade,Last modified (submission),Last modified (grade)\n"
        f'Participant 6,Sample A,Submitted for grading,,15,"Saturday, 10 January 2026, {hour}:00",-\n',
    )
    download = teacher.download("d.zip", {"Sample A_6_assignsubmission_file/hw.ipynb": work})
    return teacher.grade(download, worksheet=sheet)


@pytest.mark.parametrize("lms", ["moodle", "brightspace"])
@pytest.mark.parametrize("due_zone", ["UTC", ""])
def test_an_lms_time_costs_nothing_and_saves_nothing_until_its_zone_is_known(teacher, lms, due_zone):
    decisions.set_due(teacher.course, "hw", datetime(2026, 1, 10, 17), due_zone)
    timed(teacher, lms)
    assert teacher.exported() == {"6": 10}
    teacher.configure(PENALTY)
    assert teacher.reasons("6") == ["zone"]
    teacher.configure(PENALTY + "c.Grader.time_zone = 'UTC'")
    assert teacher.exported() == {"6": 10 if due_zone else None}
    for zone, score in ("America/New_York", 8.5), ("America/Toronto", 8.5), ("Europe/Paris", 10):
        teacher.configure(PENALTY + f"c.Grader.time_zone = {zone!r}")
        assert teacher.reasons("6") == ["zone"]
        timed(teacher, lms)
        assert teacher.exported() == {"6": score}


def test_a_corrected_zone_may_put_work_past_the_cut_off(teacher):
    decisions.set_due(teacher.course, "hw", datetime(2026, 1, 10, 17), "UTC")
    timed(teacher, "moodle")
    teacher.configure("c.Grader.cutoff_days = 0\nc.Grader.time_zone = 'America/New_York'")
    timed(teacher, "moodle")
    assert teacher.exported() == {"6": 0}


def test_a_corrected_zone_changes_no_order_of_hand_ins(teacher):
    decisions.set_due(teacher.course, "hw", datetime(2026, 1, 11), "UTC")
    timed(teacher, "moodle", 15, Work("wrong"))
    teacher.configure("c.Grader.time_zone = 'Asia/Tokyo'")
    timed(teacher, "moodle", 16)
    assert teacher.exported() == {"6": 10}
    teacher.email("6", Work("wrong"))
    teacher.configure("c.Grader.time_zone = 'America/New_York'")
    timed(teacher, "moodle", 16)
    assert teacher.exported() == {"6": 4}


@pytest.fixture
def strict(teacher):
    teacher.configure("c.Grader.late_percent_per_day = 10\nc.Grader.time_zone = 'UTC'")
    decisions.set_due(teacher.course, "hw", datetime(2026, 1, 10))
    return teacher


def test_an_unknown_time_is_not_in_time_unless_the_work_was_here_or_canvas_says_so(strict):
    strict.put("plain", Work())
    strict.email("mailed", Work())
    canvas(strict, "sample_11_901")
    assert strict.exported() == {"11": 10, "mailed": None, "plain": None}
    assert decisions.settle(strict.course, "hw", "untimed") == 2
    assert set(strict.exported().values()) == {10}
    decisions.undo(strict.course, reverse=False)
    assert strict.reasons("plain") == ["untimed"]
    decisions.set_due(strict.course, "hw", datetime(2999, 1, 1))
    assert set(strict.exported().values()) == {10}


def test_an_emailed_file_after_the_deadline_keeps_only_an_unreadable_ones_time(strict):
    files = {"a_11_901_hw.ipynb": Work("wrong"), "b_12_902_hw.ipynb": Work(is_readable=False)}
    strict.grade(strict.download("d.zip", files))
    for student in "11", "12":
        strict.email(student, Work())
    assert strict.exported() == {"11": None, "12": 10}
    strict.grade(times=strict.times({"11": LATE}))
    assert strict.exported() == {"11": 5.5, "12": 10}


def attempts(teacher, *tries):
    files = {f"hw_ada_attempt_2026-01-0{day}-10-00-00_hw.ipynb": work for day, work in tries}
    teacher.grade(teacher.download("d.zip", files))


@pytest.mark.parametrize(
    ("emailed", "score"), [("2026-01-05 10:00", 10), ("2026-01-02 10:00", 4), (None, None)]
)
def test_an_attempt_that_is_downloaded_after_an_email_counts_only_if_it_is_the_later(strict, emailed, score):
    decisions.set_due(strict.course, "hw", datetime(2999, 1, 1))
    attempts(strict, (1, Work("positive")))
    strict.grade(strict.save("mail.ipynb", Work().file()), "ada", emailed and strict.times({"ada": emailed}))
    attempts(strict, (1, Work("positive")), (3, Work("wrong")))
    assert strict.exported() == {"ada": score}


def test_files_that_an_email_replaced_need_review_when_they_are_uploaded_again(teacher):
    canvas(teacher, "sample_11_901", work=Work("wrong"))
    teacher.email("11", Work())
    canvas(teacher, "sample_11_901", work=Work("wrong"))
    assert teacher.exported() == {"11": 10}
    canvas(teacher, "sample_11_950", work=Work("wrong"))
    assert teacher.reasons("11") == ["emailed"]


def test_an_attempt_without_a_time_does_not_silently_replace_an_email(teacher):
    canvas(teacher, "sample_11_901", work=Work("wrong"))
    teacher.email("11", Work())
    for attachment, work in (950, Work("positive")), (960, Work("wrong", "Again.")):
        canvas(teacher, f"sample_11_{attachment}", work=work)
        assert teacher.reasons("11") == ["emailed"]
        decisions.settle(teacher.course, "hw", "emailed")
        assert teacher.exported() == {"11": 10}


def test_a_settled_doubt_about_one_attempt_settles_none_about_the_next(teacher):
    teacher.grade(teacher.save("m.ipynb", Work().file()), "11", teacher.times({"11": LATE}))
    canvas(teacher, "sample_11_901", work=Work("wrong"))
    decisions.settle(teacher.course, "hw", "emailed")
    canvas(teacher, "sample_11_901", work=Work("wrong"), times=teacher.times({"11": IN_TIME}))
    canvas(teacher, "sample_11_950", work=Work("positive"))
    assert teacher.reasons("11") == ["emailed"]


def test_a_late_policy_waits_for_a_due_date_or_for_the_word_that_there_is_none(teacher):
    teacher.configure(PENALTY)
    teacher.email("ada", Work())
    assert teacher.reasons("ada") == ["undated"]
    decisions.set_due(teacher.course, "hw", None)
    assert teacher.exported() == {"ada": 10}


def test_no_due_date_means_no_penalty_whatever_the_lms_flags(strict):
    canvas(strict, "a_LATE_11_901", times=strict.times({"11": LATE}))
    decisions.set_due(strict.course, "hw", None)
    assert strict.exported() == {"11": 10}


def test_files_that_came_in_time_by_email_are_not_silently_late_in_the_lms(strict):
    strict.grade(strict.save("mail.ipynb", Work().file()), "11", strict.times({"11": IN_TIME}))
    canvas(strict, "a_LATE_11_901", times=strict.times({"11": LATE}))
    assert strict.reasons("11") == ["same-files"]
    with open_assignment(strict.course, "hw") as record:
        record.add(Chosen(student="11", hand_in=record.grade_of("11").hand_ins[0].key))
    strict.grade()
    assert strict.exported() == {"11": 10}


def test_the_release_among_the_work_is_no_file_of_nobodys(teacher):
    teacher.list_class(FOUR)
    files = {"11.ipynb": Work(), "blank.ipynb": (teacher.root / "release/hw/hw.ipynb").read_text()}
    assert teacher.grade(teacher.download("d.zip", files)).strays == []


def test_a_corrected_time_under_a_mistyped_id_is_refused(strict):
    canvas(strict, "a_LATE_11_901", "b_LATE_12_902", times=strict.times({"11": LATE, "12": LATE}))
    with pytest.raises(UsageError, match="line 3: '21' is no known student"):
        strict.grade(times=strict.times({"11": IN_TIME, "21": IN_TIME}))
    strict.grade(times=strict.times({"11": IN_TIME, "12": IN_TIME, "21": IN_TIME}))
    assert strict.exported() == {"11": 10, "12": 10}


def test_a_time_in_a_guessed_zone_does_not_decide_between_an_email_and_an_attempt(teacher):
    decisions.set_due(teacher.course, "hw", datetime(2026, 1, 11), "UTC")
    timed(teacher, "moodle", 13, Work("wrong"))
    teacher.grade(
        teacher.save("m.ipynb", Work("wrong", "So.").file()), "6", teacher.times({"6": "2026-01-10 17:00Z"})
    )
    timed(teacher, "moodle", 15)
    assert teacher.reasons("6") == ["zone"]
    teacher.configure("c.Grader.time_zone = 'America/New_York'")
    timed(teacher, "moodle", 15)
    assert teacher.exported() == {"6": 10}


@pytest.mark.parametrize(("days", "score"), [((1, 2), 10), ((2, 1), None), ((1, 1), None), (None, None)])
def test_of_two_downloads_the_last_counts_only_if_something_shows_that_it_is_the_later(teacher, days, score):
    for number, work in enumerate([Work("wrong"), Work()]):
        if days:
            files = {
                ZipInfo(f"{one}.ipynb", (2026, 1, days[number], 9, 0, 0)): Work() for one in ("ada", "bo")
            }
            teacher.grade(teacher.download(f"{number}.zip", files | {next(iter(files)): work}))
        else:
            (teacher.top / str(number)).mkdir()
            teacher.save(f"{number}/bo.ipynb", Work().file())
            teacher.grade(teacher.save(f"{number}/ada.ipynb", work.file()).parent)
    assert teacher.exported() == {"ada": score, "bo": 10}
    if score is None:
        decisions.settle(teacher.course, "hw", "unordered")
        assert teacher.exported()["ada"] == 10


def test_a_file_that_took_anothers_place_in_the_same_folder_is_the_later(teacher):
    (teacher.top / "shared").mkdir()
    for work in Work("wrong"), Work():
        teacher.grade(teacher.save("shared/ada.ipynb", work.file()).parent)
    assert teacher.exported() == {"ada": 10}


def test_a_file_changed_in_submitted_after_the_deadline_keeps_only_an_unreadable_ones_time(strict):
    files = {"a_11_901_hw.ipynb": Work("wrong"), "b_12_902_hw.ipynb": Work(is_readable=False)}
    strict.grade(strict.download("d.zip", files))
    for student in "11", "12":
        strict.put(student, Work())
    strict.grade()
    assert (strict.reasons("11"), strict.exported()) == (["untimed"], {"11": None, "12": 10})


def test_a_member_who_may_have_left_lends_no_extension_to_work_whose_time_comes_later(strict):
    strict.list_class(FOUR)
    group(strict, "11,Red\n12,Red\n")
    decisions.extend(strict.course, "hw", "12", 3650)
    decisions.drop(strict.course, "12", reverse=False)
    strict.grade(strict.download("d.zip", {"Red.ipynb": Work()}))
    assert strict.reasons("11") == ["untimed"]
    strict.grade(times=strict.times({"11": LATE}))  # They were still there.
    assert strict.exported()["11"] == 10
    strict.grade(times=strict.times({"11": "2030-01-01 10:00"}))
    assert strict.exported()["11"] == 0


def test_a_file_by_hand_takes_no_time_from_the_unreadable_work_of_a_former_group(strict):
    strict.list_class(FOUR)
    group(strict, "11,Red\n12,Red\n13,Blue\n")
    canvas(strict, "red_11_901", work=Work(is_readable=False))
    group(strict, "11,Blue\n13,Blue\n")
    strict.email("13", Work())
    assert strict.reasons("11") == ["untimed"]


def test_a_former_partners_extension_does_not_hold_for_the_new_groups_work(strict, two_groups):
    decisions.extend(strict.course, "hw", "12", 5)
    group(strict, "11,Blue\n13,Blue\n14,Blue\n")
    canvas(strict, "blue_LATE_13_950", work=Work("positive", "Blue's."), times=strict.times({"13": LATE}))
    assert strict.exported() == {"11": 10.5, "12": 5, "13": 10.5, "14": 10.5}


@pytest.mark.parametrize(("third", "score"), [(Work(is_readable=False), None), (Work("wrong"), 4)])
def test_the_last_attempt_before_the_cut_off_counts_though_it_is_like_an_earlier_one(strict, third, score):
    strict.configure("c.Grader.cutoff_days = 1\nc.Grader.time_zone = 'UTC'")
    decisions.set_due(strict.course, "hw", datetime(2026, 1, 5))
    attempts(strict, (1, third))
    attempts(strict, (1, third), (2, Work()), (3, third), (9, Work("positive")))
    assert strict.exported() == {"ada": score}


@pytest.mark.parametrize("due_zone", ["UTC", ""])
@pytest.mark.parametrize(("cutoff", "score"), [(None, 2.5), (0, 10)])
def test_attempts_keep_their_order_and_get_their_times_once_the_zone_is_set(teacher, due_zone, cutoff, score):
    decisions.set_due(teacher.course, "hw", datetime(2026, 1, 3), due_zone)
    for settings in "", PENALTY + f"c.Grader.time_zone = 'Asia/Tokyo'\nc.Grader.cutoff_days = {cutoff}":
        teacher.configure(settings)
        attempts(teacher, (1, Work("wrong")), (2, Work()), (3, Work("wrong")))
    assert teacher.exported() == {"ada": score}


def test_the_time_that_an_email_asks_for_is_not_given_to_a_later_attempt_past_the_cut_off(strict):
    strict.configure(PENALTY + "c.Grader.cutoff_days = 3\nc.Grader.time_zone = 'UTC'")
    strict.email("ada", Work())
    strict.grade(strict.download("d.zip", {"hw_ada_attempt_2999-01-01-10-00-00_hw.ipynb": Work("wrong")}))
    assert strict.reasons("ada") == ["untimed"]
    strict.grade(times=strict.times({"ada": LATE}))
    assert strict.exported() == {"ada": 5.5}


def test_the_same_files_past_the_cut_off_keep_their_first_time_after_an_older_download(strict):
    strict.configure("c.Grader.cutoff_days = 1\nc.Grader.time_zone = 'UTC'")
    decisions.set_due(strict.course, "hw", datetime(2026, 1, 5))
    tries = (1, Work("wrong")), (2, Work()), (8, Work()), (9, Work("positive"))
    for count in 2, 4, 3:
        attempts(strict, *tries[:count])
    assert strict.exported() == {"ada": 10}


def test_namesakes_whom_two_lists_know_by_different_ids_get_no_total_until_a_list_has_both(teacher):
    teacher.list_class("name,email\nSample Twin,a@example.org\nSample Twin,b@example.org\n")
    teacher.list_class("name,canvas id\nSample Twin,11\nSample Twin,12\n")
    canvas(teacher, "twinsample_11_901", "twinsample_12_902")
    decisions.extend(teacher.course, "hw", "a@example.org", 2)
    assert teacher.reasons("11") == ["namesake"]
    with open_term(teacher.course) as term:
        assert [grade.percent for grade in term.grades()] == [None] * 4
    teacher.list_class("name,email,canvas id\nSample Twin,a@example.org,11\nSample Twin,b@example.org,12\n")
    assert teacher.scores_by("email") == {"a@example.org": 10, "b@example.org": 10}


def test_a_brightspace_id_names_a_student(teacher):
    teacher.list_class("username,brightspace id,name\nada,9001,Sample A\n")
    teacher.email("9001", Work())
    assert teacher.exported() == {"ada": 10}


def test_a_time_and_a_flag_that_disagree_need_a_person(strict):
    canvas(strict, "a_11_901", "b_LATE_12_902", times=strict.times({"11": LATE, "12": IN_TIME}))
    assert strict.reasons("11") == strict.reasons("12") == ["times-disagree"]
    decisions.extend(strict.course, "hw", "11", 3)
    canvas(strict, "c_13_903", times=strict.times({"12": LATE}))
    assert strict.exported() == {"11": 10, "12": 5.5, "13": 10}


def test_a_draft_stays_one_when_it_is_saved_or_uploaded_again(teacher):
    sheet = (
        "Identifier,Full name,Status,Grade,Maximum Grade\nParticipant 6,Sample A,Draft (not submitted),,15\n"
    )
    name = "Sample A_6_assignsubmission_file/hw.ipynb"
    teacher.grade(
        teacher.download("d.zip", {name: Work("wrong")}), worksheet=teacher.save("sheet.csv", sheet)
    )
    file = teacher.root / "submitted/6/hw/hw.ipynb"
    file.write_text(json.dumps(json.loads(file.read_bytes()), indent=1))
    assert (teacher.grade().unchanged, teacher.reasons("6")) == (1, ["draft"])
    teacher.grade(teacher.download("d.zip", {name: Work()}))
    assert "draft" in teacher.reasons("6")


# Which question

SIGN, EVEN = "Why is a square never negative?", "Why is a double even?"


def ask(teacher, *questions):
    (teacher.root / "source/hw/hw.ipynb").write_text(written(*questions))


@pytest.fixture
def two_marked(teacher):
    ask(teacher, ("q1", f"### Question 1\n{SIGN}", "Model."), ("q2", f"### Question 2\n{EVEN}", "Model."))
    for student in "ada", "bo":
        answers = (
            ("q1", f"### Question 1\n{SIGN}", "No idea."),
            ("q2", f"### Question 2\n{EVEN}", "Factor 2."),
        )
        teacher.put(student, written(*answers))
    teacher.grade()
    for student in "ada", "bo":
        teacher.mark(student, "q1", 0)
        teacher.mark(student, "q2", 5)
    assert teacher.exported() == {"ada": 5, "bo": 5}
    return teacher


def test_marks_and_rubrics_follow_a_question_that_is_renumbered(two_marked):
    with open_assignment(two_marked.course, "hw") as record:
        record.add(RubricItem(cell=("hw", "q2"), key="a", text="Names the factor", points=5))
    ask(two_marked, ("q1", f"### Question 1\n{EVEN}", "Model."))
    two_marked.grade()
    assert two_marked.exported() == {"ada": 5, "bo": 5}
    with open_assignment(two_marked.course, "hw") as record:
        assert list(record.terms.rubric) == [(("hw", "q1"), "a")]


def test_a_cell_added_below_a_marked_answer_makes_it_another_answer(two_marked):
    file = two_marked.course.submitted("bo", "hw") / "hw.ipynb"
    work = json.loads(file.read_text())
    work["cells"].insert(
        2, {"id": "more", "cell_type": "markdown", "source": "Signs cancel.", "metadata": {}}
    )
    two_marked.put("bo", json.dumps(work))
    two_marked.grade()
    assert two_marked.exported() == {"ada": 5, "bo": None} and two_marked.reasons("bo") == ["changed"]
    assert len({two_marked.grade_of(student).scores["hw", "q1"].answer for student in ("ada", "bo")}) == 2


def test_a_settled_review_stays_so_when_its_sentence_is_reworded(teacher, monkeypatch):
    files = {"ada/one.ipynb": Work(), "ada/two.ipynb": Work("wrong"), "bo/hw.ipynb": Work()}
    teacher.grade(teacher.download("d.zip", files))
    decisions.settle(teacher.course, "hw", "versions")
    (reason,) = teacher.grade_of("ada").settled
    monkeypatch.setitem(messages._wordings, reason.message.id, "In other words.")
    grade = teacher.grade_of("ada")
    assert ([one.text for one in grade.settled], grade.reasons) == (["In other words."], ())


def test_questions_that_change_places_under_the_same_ids_are_graded_again(two_marked):
    ask(two_marked, ("q1", f"### Question 1\n{EVEN}", "Model."), ("q2", f"### Question 2\n{SIGN}", "Model."))
    assert two_marked.reasons("ada") == ["outdated"]
    two_marked.grade()
    assert [score.points for score in two_marked.grade_of("ada").graded_scores] == [5, 0]
    assert two_marked.exported() == {"ada": 5, "bo": 5}


def test_a_reworded_question_reruns_nothing_and_one_call_keeps_its_marks(two_marked):
    ask(two_marked, ("q1", f"### Question 1\n{SIGN}", "Better model."), ("q2", f"{EVEN} Explain.", "Model."))
    assert two_marked.reasons("ada") == ["reworded"]
    with open_assignment(two_marked.course, "hw") as record:
        assert settling.keep_marks(record, ("hw", "q2")) == 2
        assert two_marked.exported() == {"ada": 5, "bo": 5}
        grade = record.grade_of("bo")
        settling.reopen(record, grade, *grade.settled)
    assert (two_marked.exported(), two_marked.grade().unchanged) == ({"ada": 5, "bo": None}, 2)


@pytest.fixture
def overridden(teacher):
    teacher.edit(Homework(tests_negatives=True))
    teacher.put("ada", Work("positive"))
    teacher.grade()
    teacher.mark("ada", "test_square", 2)
    assert teacher.exported() == {"ada": 6}
    return teacher


def test_an_override_whose_test_has_changed_needs_review_and_can_be_dropped(overridden):
    overridden.edit(Homework())
    overridden.grade()
    assert overridden.reasons("ada") == ["retested"]
    with open_assignment(overridden.course, "hw") as record:
        settling.drop_override(record, record.grade_of("ada"), TEST)
    assert overridden.exported() == {"ada": 10}


@pytest.mark.parametrize(("edit", "mark"), [("", 2), ("  # Both signs.", None)])
def test_an_override_follows_a_renamed_test_or_is_missed(overridden, edit, mark):
    source = overridden.root / "source/hw/hw.ipynb"
    source.write_text(
        source.read_text().replace("test_square", "check_2").replace("(-3) == 9", f"(-3) == 9{edit}")
    )
    overridden.grade()
    assert overridden.grade_of("ada").scores["hw", "check_2"].by_hand == mark
    assert ("question-gone" in overridden.reasons("ada")) == (mark is None)


def test_a_renamed_assignment_keeps_its_work_marks_and_due_date(overridden):
    decisions.set_due(overridden.course, "hw", datetime(2026, 1, 10))
    (overridden.root / "source/hw/hw.ipynb").rename(overridden.root / "source/hw/week1.ipynb")
    (overridden.root / "source/hw").rename(overridden.root / "source/week1")
    overridden.name = "week1"
    overridden.grade()
    assert [(row["assignment"], row["score"]) for row in overridden.rows().values()] == [("week1", "6")]
    assert overridden.sql("select name, date(duedate) from assignment") == [("week1", "2026-01-10")]
    assert not list(overridden.root.glob("*/ada/hw"))


def test_an_assignment_that_was_renamed_and_edited_does_not_count_twice(teacher):
    canvas(teacher, "sample_11_901", work=Work(why="So."))
    teacher.mark("11", "why", 3)
    teacher.edit(Homework(has_cube_test=True))
    (teacher.root / "source/hw").rename(teacher.root / "source/week1")
    teacher.name = "week1"
    teacher.grade(teacher.top / "d.zip")
    with open_assignment(teacher.course, "hw") as record:
        assert "`grader rename hw week1`" in record.grade_of("11").why
    decisions.rename(teacher.course, "hw", "week1")
    assert [(one.assignment, one.score) for one in teacher.grade().grades] == [("week1", 14)]
    assert {row["assignment"] for row in teacher.rows().values()} == {"week1"}
    decisions.undo(teacher.course, reverse=False)
    with open_assignment(teacher.course, "hw") as record:
        assert "`grader rename hw week1`" in record.grade_of("11").why
    assert teacher.grade_of("11").scores[WHY].points is None
    decisions.undo(teacher.course, reverse=True)
    assert [(one.assignment, one.score) for one in teacher.grade().grades] == [("week1", 14)]
    assert {row["assignment"] for row in teacher.rows().values()} == {"week1"}


@pytest.mark.parametrize("is_renamed", [True, False])
def test_an_assignment_that_may_have_left_its_due_date_and_groups_under_another_name_waits(
    strict, is_renamed
):
    strict.list_class("username,name\nada,Sample A\n")
    group(strict, "ada,Red\n")
    strict.edit(Homework(tests_negatives=True))
    (strict.root / "source/hw").rename(strict.root / "source/week1")
    strict.name = "week1"
    strict.grade(strict.download("d.zip", {"hw_Red_attempt_2026-01-12-10-00-00_hw.ipynb": Work()}))
    assert strict.exported() == {"ada": None, "Red": None}
    if is_renamed:
        decisions.rename(strict.course, "hw", "week1")
    else:
        decisions.set_due(strict.course, "week1", None)
        decisions.settle(strict.course, "week1", "renamed")
    assert strict.exported() == ({"ada": 5.5} if is_renamed else {"ada": None, "Red": 10})
    decisions.undo(strict.course, reverse=False)
    assert strict.exported() == {"ada": None, "Red": None}
    assert strict.sql("select duedate from assignment where name = 'week1'") == [(None,)]


# Reading never writes


def test_reading_needs_no_write_lock_and_changes_no_byte(overridden):
    before = (overridden.root / "gradebook.db").read_bytes()
    with overridden.connection() as other:
        other.execute("begin immediate")
        assert overridden.grade_of("ada").score == 6
    assert (overridden.root / "gradebook.db").read_bytes() == before


def test_another_grader_works_while_this_one_runs_its_kernels(teacher):
    teacher.put("ada", Work("wrong"))

    def meanwhile(done, _total):
        if not done:
            other = threading.Thread(target=teacher.email, args=("ada", Work()))
            other.start()
            other.join(60)
            assert not other.is_alive()

    assert [grade.score for grade in teacher.grade(on_progress=meanwhile).grades] == [10]
    assert "x * x" in (teacher.root / "autograded/ada/hw/hw.ipynb").read_text()
