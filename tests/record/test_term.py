from collections import Counter
from contextlib import contextmanager
from dataclasses import replace
from random import Random

import pytest

from grader.record.settling import drop_override
from tests.lms.sites import Party
from tests.record.machine import clean_week, instructor, play
from tests.record.model import DAY, Syllabus
from tests.record.oracle import Oracle
from tests.record.world import SITES, World


@pytest.mark.parametrize("seed", range(4), ids=list(SITES))
def test_whatever_happens_in_a_term_the_lms_gets_only_true_grades_and_in_the_end_all(seed):
    tally = Counter()
    play(seed, 80, tally)
    assert tally["right"] >= 8 and tally["final grades right"] >= 2


@pytest.mark.parametrize("is_scripted", [False, True], ids=["at a terminal", "scripted"])
@pytest.mark.parametrize("lms", SITES)
def test_a_clean_week_withholds_nothing_and_takes_four_commands(lms, is_scripted):
    tally, commands = clean_week(lms, is_scripted)
    assert tally == {"right": 4}
    assert [words[0] for words in commands] == ["roster", "due", "grade", "export"]


@contextmanager
def moodle_week(syllabus, columns=None):
    """The last student, who has a namesake, has handed in, and the work is marked."""
    world = World("moodle", Random(3), syllabus, 1)
    (assignment,), student = world.pages, world.students[-1]
    with instructor(world) as teacher:
        teacher.id_for = lambda one: one.school_id
        teacher.run("roster", teacher.save("list.csv", world.class_list(world.students, columns)))
        teacher.set_due(assignment)
        world.upload(assignment, world.write(assignment, student))
        teacher.grade(assignment)
        teacher.review(assignment)
        yield world, teacher, assignment, student


def written(teacher, assignment):
    """How many grades an export writes. The oracle fails on a wrong one."""
    tally = Counter()
    Oracle(teacher, tally).export(assignment)
    return tally["right"]


def test_a_draft_past_the_cut_off_does_not_hold_back_the_work_that_counts():
    with moodle_week(Syllabus(late_percent_per_day=10, cutoff_days=1)) as (
        world,
        teacher,
        assignment,
        student,
    ):
        world.now = assignment.due + 2 * DAY
        world.upload(assignment, replace(world.write(assignment, student), is_draft=True))
        assert written(teacher, assignment) == 0
        teacher.grade(assignment)
        assert written(teacher, assignment) == 1


def test_a_namesakes_upload_and_email_under_two_ids_are_withheld_until_a_list_joins_them():
    with moodle_week(Syllabus(), ["student number"]) as (world, teacher, assignment, student):
        assert written(teacher, assignment) == 1
        teacher.give(assignment, student, world.write(assignment, student))
        assert written(teacher, assignment) == 0
        teacher.list_class()
        teacher.review(assignment)
        assert written(teacher, assignment) == 1


def test_namesakes_of_whom_one_is_listed_stay_in_their_own_groups():
    world = World("moodle", Random(3), Syllabus(), 1)
    ((assignment, page),), students = world.pages.items(), tuple(world.students)
    page.site.parties = [Party(0, students[:2], "Team Red", ()), Party(1, students[2:], "Team Blue", ())]
    with instructor(world) as teacher:
        teacher.run("roster", teacher.save("list.csv", world.class_list(students[:4], ["student number"])))
        world.upload(assignment, world.write(assignment, students[0]))
        teacher.grade(assignment)
        teacher.list_class()
        teacher.review(assignment)
        assert written(teacher, assignment) == 2


def test_moodles_row_for_one_who_changed_group_is_no_news_of_their_earlier_work():
    world = World("moodle", Random(3), Syllabus(), 1, is_plain=True)
    ((assignment, page),), (mover, stayer, *others) = world.pages.items(), world.students
    page.site.parties = [Party(0, (mover, stayer), "Team Red", ()), Party(1, tuple(others), "Team Blue", ())]
    with instructor(world) as teacher:
        for student in mover, others[0]:
            world.upload(assignment, world.write(assignment, student))
        teacher.grade(assignment)
        page.change(page.party_of(mover), members=(stayer,))
        page.change(page.party_of(others[0]), members=(mover, *others))
        teacher.grade(assignment)
        teacher.review(assignment)
        assert written(teacher, assignment) == 4
        world.upload(assignment, world.write(assignment, mover))
        assert written(teacher, assignment) == 1


def test_an_accepted_draft_that_is_saved_again_is_asked_about_again():
    with moodle_week(Syllabus()) as (world, teacher, assignment, _):
        for _ in range(2):
            world.now += DAY
            world.upload(
                assignment, replace(assignment.hand_ins[0], sent=world.now, time=world.now, is_draft=True)
            )
            teacher.grade(assignment)
            assert written(teacher, assignment) == 0
            teacher.review(assignment)
            assert written(teacher, assignment) == 1


def test_a_deadline_in_moodle_holds_for_attempts_before_the_last():
    with moodle_week(Syllabus(late_percent_per_day=10, cutoff_days=1)) as (
        world,
        teacher,
        assignment,
        student,
    ):
        for days in 1.5, 5:
            world.now = assignment.due + days * DAY
            world.upload(assignment, world.write(assignment, student))
            teacher.grade(assignment)
        world.pages[assignment].site.extensions[student] = assignment.due + DAY
        assignment.own_deadlines.append((world.now, student, assignment.due + DAY))
        teacher.grade(assignment)
        teacher.review(assignment)
        assert written(teacher, assignment) == 1


def test_a_member_who_has_left_the_class_lends_no_extension_to_later_work():
    world = World("blackboard", Random(3), Syllabus(late_percent_per_day=10), 1, is_plain=True)
    ((assignment, page),), (leaver, *others) = world.pages.items(), world.students
    page.site.parties = [Party(0, (leaver, *others), "Team Red", ())]
    with instructor(world) as teacher:
        teacher.list_class()
        teacher.set_due(assignment)
        teacher.list_groups(assignment)
        teacher.extend(assignment, leaver, 3)
        teacher.run("drop", leaver.login)
        page.change(page.party_of(leaver), members=tuple(others))
        world.students.remove(leaver)
        world.now = assignment.due + DAY / 2
        world.upload(assignment, world.write(assignment, others[0]))
        teacher.grade(assignment)
        teacher.review(assignment)
        assert written(teacher, assignment) == 3


def test_a_row_for_one_member_does_not_overwrite_what_was_entered_in_canvas_for_another():
    world = World("canvas", Random(3), Syllabus(), 1, is_plain=True)
    ((assignment, page),), students = world.pages.items(), tuple(world.students)
    page.site.parties, page.site.grades_members_apart = [Party(0, students, "Team Red", ())], False
    page.site.grades[students[0]] = 1.23
    with instructor(world) as teacher:
        teacher.list_class()
        teacher.list_groups(assignment)
        world.upload(assignment, world.write(assignment, students[0]))
        teacher.grade(assignment)
        teacher.review(assignment)
        assert written(teacher, assignment) == 0
        Oracle(teacher, Counter()).export(assignment, replacing=students[:1])
        assert len(page.site.grades) == 4


def test_an_override_dropped_for_later_work_is_asked_about_when_its_own_work_counts_again():
    with moodle_week(Syllabus()) as (world, teacher, assignment, student):
        (first,), (test, other) = assignment.hand_ins, assignment.paper.tests
        with teacher.open_desk(assignment) as record:
            (grade,) = record.grades()
            teacher.enter(record, grade, grade.scores["alpha", test.grade_id], 0.5)
        assignment.paper = replace(assignment.paper, tests=(replace(test, grade_id="renamed"), other))
        teacher.write_source(assignment)
        world.upload(assignment, world.write(assignment, student))
        teacher.grade(assignment)
        with teacher.open_desk(assignment) as record:
            drop_override(record, *record.grades(), ("alpha", "renamed"))
        teacher.give(assignment, student, first)
        with teacher.open_desk(assignment) as record:
            (grade,) = record.grades()
            assert ("alpha", "renamed") in [reason.cell for reason in grade.reasons]


def test_a_time_goes_to_the_earlier_attempt_whose_review_asks_for_it():
    world = World("canvas", Random(3), Syllabus(late_percent_per_day=10, cutoff_days=2), 1, is_plain=True)
    (assignment,), student = world.pages, world.students[0]
    with instructor(world) as teacher:
        teacher.list_class()
        teacher.set_due(assignment)
        downloads = []
        for days in 1.5, 5:
            world.now = assignment.due + days * DAY
            world.upload(assignment, world.write(assignment, student))
            downloads.append(world.download(assignment))
        teacher.run("grade", "hw1", teacher.save("first.zip", downloads[0].files))
        teacher.grade(assignment)
        for hand_in, days in zip(reversed(assignment.hand_ins), (1, 2), strict=True):
            teacher.give_time(assignment, student, hand_in.time)
            with teacher.open_desk(assignment) as record:
                (grade,) = record.grades()
            assert (grade.lateness.days, bool(grade.lateness.doubt)) == (days, days == 1)


def test_an_old_canvas_download_gives_a_groups_replaced_work_to_no_new_member():
    world = World("canvas", Random(3), Syllabus(), 1, is_plain=True)
    ((assignment, page),), (stayer, uploader, joiner, other) = world.pages.items(), world.students
    page.site.parties = [Party(0, (stayer, uploader), "Red", ()), Party(1, (joiner, other), "Blue", ())]
    with instructor(world) as teacher:
        teacher.list_class()
        teacher.list_groups(assignment)
        for _ in range(2):
            world.upload(assignment, world.write(assignment, uploader))
            teacher.grade(assignment)
        page.change(page.party_of(stayer), members=(stayer, joiner))
        page.change(page.party_of(other), members=(uploader, other))
        teacher.list_groups(assignment)
        teacher.grade(assignment, page.downloads[0])
        with teacher.open_desk(assignment) as record:
            hand_ins = record.history(record.roster.find(joiner.login)).hand_ins
            assert {world.who(one) for sent in hand_ins for one in sent.team} == {stayer, uploader}
