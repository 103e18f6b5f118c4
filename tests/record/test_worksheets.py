"""What Moodle's worksheets say of groups, deadlines and times, in whatever order they are graded."""

from collections import Counter
from contextlib import contextmanager
from dataclasses import replace
from random import Random

import pytest

from grader.errors import UsageError
from grader.record.facts import HandIn
from grader.record.sheet_facts import Worksheet
from tests.lms.sites import Party
from tests.record.machine import instructor
from tests.record.model import DAY, Syllabus
from tests.record.oracle import Oracle
from tests.record.test_term import written
from tests.record.world import World


@contextmanager
def week(lms="moodle", is_zone_set=True, **policy):
    """The last student has handed in."""
    world = World(lms, Random(3), Syllabus(late_percent_per_day=10, **policy), 1, is_plain=True)
    world.is_zone_set = is_zone_set
    ((assignment, page),) = world.pages.items()
    with instructor(world) as teacher:
        teacher.list_class()
        teacher.set_due(assignment)
        world.upload(assignment, world.write(assignment, world.students[-1]))
        yield world, teacher, assignment, page


def give_deadline(world, assignment, student, days):
    due = world.pages[assignment].site.extensions[student] = assignment.due + days * DAY
    assignment.own_deadlines.append((world.now, student, due))


def test_a_deadline_in_the_worksheet_holds_for_emailed_and_for_missing_work():
    with week() as (world, teacher, assignment, _):
        mailer, waiter, *_ = world.students
        world.now = assignment.due + DAY
        teacher.give(assignment, mailer, world.write(assignment, mailer))
        teacher.grade(assignment)
        teacher.review(assignment)
        for student in mailer, waiter:
            give_deadline(world, assignment, student, 3)
        assert written(teacher, assignment) == 1
        teacher.grade(assignment)
        assert written(teacher, assignment) == 2
        teacher.run("scores", "exam", teacher.table("score", dict.fromkeys(world.students, 40)), "--max", 50)
        world.truth.exam |= dict.fromkeys(world.students, 40)
        assert Oracle(teacher, Counter()).final() == []


def test_an_older_worksheet_does_not_bring_a_longer_deadline_back():
    with week() as (world, teacher, assignment, _):
        student = world.students[-1]
        give_deadline(world, assignment, student, 3)
        world.now = assignment.due + 2 * DAY
        world.upload(assignment, world.write(assignment, student))
        older = world.download(assignment)
        give_deadline(world, assignment, student, 1)
        teacher.grade(assignment)
        teacher.grade(assignment, older)
        teacher.review(assignment)
        assert written(teacher, assignment) == 1


def test_a_deadline_that_an_earlier_record_holds_on_the_hand_in_still_counts():
    with week() as (world, teacher, assignment, _):
        student = world.students[0]
        world.now = assignment.due + DAY
        teacher.give(assignment, student, world.write(assignment, student))
        with teacher.open_desk(assignment) as record:
            (grade,) = record.grades()
            (sent,) = record.record.ledger.standing(HandIn)
            (extended,) = record.add(replace(sent, key="earlier", intake=0, due=sent.time))
        assert (grade.lateness.is_late, extended.lateness.is_late) == (True, False)


def test_erasing_a_student_takes_their_rows_out_of_the_worksheets():
    with week() as (world, teacher, assignment, _):
        teacher.grade(assignment)
        teacher.run("erase", world.students[0].login, "--yes")
        with teacher.open_desk(assignment) as record:
            assert [sorted(sheet.rows) for sheet in record.record.ledger.ever(Worksheet)] == [["2", "3", "4"]]


@pytest.mark.parametrize("is_unpacked", [False, True], ids=["dated by their zips", "in no known order"])
def test_a_file_by_hand_after_an_older_worksheet_goes_to_todays_group(is_unpacked):
    world = World("moodle", Random(3), Syllabus(), 1, is_plain=True)
    ((assignment, page),), (mover, stayer, *others) = world.pages.items(), world.students
    page.site.parties = [Party(0, (mover, stayer), "Team Red", ()), Party(1, tuple(others), "Team Blue", ())]
    with instructor(world) as teacher:
        teacher.list_class()
        for student in mover, others[0]:
            world.upload(assignment, world.write(assignment, student))
        older = world.download(assignment)
        teacher.grade(assignment, older, is_unpacked=is_unpacked)
        page.change(page.party_of(mover), members=(stayer,))
        page.change(page.party_of(others[0]), members=(mover, *others))
        teacher.grade(assignment, is_unpacked=is_unpacked)
        teacher.grade(assignment, older, is_unpacked=is_unpacked)
        emailed = world.write(assignment, mover)
        if is_unpacked:
            with pytest.raises(UsageError, match="today's groups"):
                teacher.run("grade", "hw1", teacher.save("new.ipynb", emailed.file), "--student", mover.login)
            teacher.list_groups(assignment)
        teacher.commands.clear()
        teacher.give(assignment, mover, emailed)
        assert len(teacher.commands) == 1
        teacher.review(assignment)
        assert written(teacher, assignment) == 4


def test_the_work_in_an_older_download_is_that_of_the_groups_as_they_then_were():
    world = World("moodle", Random(3), Syllabus(), 1, is_plain=True)
    ((assignment, page),), (mover, stayer, *others) = world.pages.items(), world.students
    page.site.parties = [Party(0, (mover, stayer), "Team Red", ()), Party(1, tuple(others), "Team Blue", ())]
    with instructor(world) as teacher:
        world.upload(assignment, world.write(assignment, mover))
        older = world.download(assignment)
        page.change(page.party_of(mover), members=(stayer,))
        page.change(page.party_of(others[0]), members=(mover, *others))
        world.upload(assignment, world.write(assignment, stayer))
        teacher.grade(assignment)
        teacher.grade(assignment, older)
        with teacher.open_desk(assignment) as record:
            times = {world.who(grade.student): grade.hand_in.time for grade in record.grades()}
            assert record.teams.group_of("1") == "Team Blue"
        assert times.keys() == {mover, stayer} and times[mover] < times[stayer]


@pytest.mark.parametrize("due", ["2026-01-15 22:00 UTC", "2026-01-15 17:00 -05:00"], ids=["guessed", "none"])
def test_the_newest_download_gives_its_zone_to_an_attempt_that_it_replaced(due):
    with week(is_zone_set=False, cutoff_days=1) as (world, teacher, assignment, _):
        teacher.run("due", assignment.name, due)
        for days in 0.1, 3:
            world.now = assignment.due + days * DAY
            world.upload(assignment, world.write(assignment, world.students[-1]))
            teacher.grade(assignment)
        teacher.set_zone()
        teacher.review(assignment)
        assert written(teacher, assignment) == 1


@pytest.mark.parametrize("lms", ["blackboard", "moodle"])
def test_a_stray_file_is_claimed_under_any_name(lms):
    with week(lms) as (world, teacher, assignment, page):
        teacher.add_stray(assignment, world.write(assignment, world.students[0]))
        with teacher.open_desk(assignment) as record:
            assert len(record.strays()) == 1
        teacher.give(assignment, world.students[0], page.stray, name="found.ipynb")
        with teacher.open_desk(assignment) as record:
            assert record.strays() == []


def test_a_download_of_dropped_students_is_not_called_empty():
    with week() as (world, teacher, assignment, _):
        teacher.run("drop", world.students[-1].login)
        with pytest.raises(UsageError, match="that of dropped students"):
            teacher.run("grade", "hw1", teacher.save("all.zip", world.download(assignment).files))


def test_an_email_past_the_cut_off_hides_no_earlier_attempt_that_the_worksheet_shows():
    with week(cutoff_days=1) as (world, teacher, assignment, _):
        student = world.students[-1]
        teacher.grade(assignment)
        teacher.review(assignment)
        world.now += DAY
        world.upload(assignment, world.write(assignment, student))
        world.now = assignment.due + 2 * DAY
        teacher.give(assignment, student, world.write(assignment, student))
        assert written(teacher, assignment) == 0
        teacher.grade(assignment)
        teacher.review(assignment)
        assert written(teacher, assignment) == 1


@pytest.mark.parametrize("is_same_zip", [True, False])
def test_the_worksheet_gives_an_untimed_attempt_its_time_though_that_is_past_the_cut_off(is_same_zip):
    with week(cutoff_days=1) as (world, teacher, assignment, _):
        world.now = assignment.due + 2 * DAY
        world.upload(assignment, world.write(assignment, world.students[0]))
        world.now += (0 if is_same_zip else 2) * DAY
        first = world.download(assignment)
        teacher.run("grade", "hw1", teacher.save("first.zip", first.files))
        teacher.grade(assignment, first if is_same_zip else None)
        assert written(teacher, assignment) == 1
