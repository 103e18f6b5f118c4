"""All that can happen in a term, each with its weight, and how a term begins and ends."""

import shutil
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from hashlib import sha256
from itertools import count
from pathlib import Path
from unittest import mock

from grader.errors import UsageError
from tests.lms.sites import EXCUSED
from tests.record.instructor import Instructor
from tests.record.model import DAY, EXAM, EXAM_POINTS, Syllabus
from tests.record.oracle import Oracle, Stuck, is_near
from tests.record.world import MINUTE

MOVES = {}


def move(weight):
    def register(function):
        MOVES[function] = weight
        return function

    return register


def any_syllabus(random, cutoff):
    if cutoff is None and random.random() < 0.15:
        return Syllabus()
    return Syllabus(
        late_percent_per_day=random.choice([5, 10, 15]),
        grace_minutes=random.choice([0, 15]),
        cutoff_days=cutoff and random.choice([1, 2, 4]),
        slip_days=random.choice([0, 1, 3]),
        homework_weight=random.choice([35, 60]),
        drop_lowest=random.choice([0, 1]),
    )


class Term:
    """Each move is about one assignment and one student, which `step` chooses."""

    def __init__(self, teacher: Instructor, tally: Counter):
        self.teacher, self.oracle = teacher, Oracle(teacher, tally)
        self.world, self.truth, self.random = teacher.world, teacher.truth, teacher.random
        self.lms, self.serial = self.world.lms, count(3)

    def chance(self, share):
        return self.random.random() < share

    def begin(self):
        """The class list is whole, lacks ids, lacks the namesake who enrolled last, or is not given."""
        world, teacher = self.world, self.teacher
        teacher.doubtfulness, world.is_zone_set = 0.4, self.chance(0.7)
        teacher.is_scripted = self.chance(0.4)
        teacher.configure()
        for page in world.pages.values() if self.lms == "canvas" else ():
            page.site.is_pass_fail = self.chance(0.3)
            if self.truth.syllabus.late_percent_per_day and not page.has_groups:
                page.site.late_percent = self.random.choice([0, 10])
        columns = self.random.choice([None, ["student number"], ["username"], ["email"]])
        own_list = world.class_list(world.students[: self.random.choice([4, 5])], columns)
        sheet = next(iter(world.pages.values())).site.sheet(world.now)
        if content := self.random.choice([own_list, own_list, sheet, sheet, None]):
            teacher.note(content.decode(errors="ignore").replace("\0", ""))
            teacher.run("roster", teacher.save("first-list.csv", content))
        for assignment, page in world.pages.items():
            teacher.set_due(assignment)
            teacher.note([(party.group, [one.login for one in party.members]) for party in page.site.parties])
            if page.has_groups and self.lms != "moodle":
                teacher.list_groups(assignment)

    def step(self):
        world = self.world
        world.wait()
        nearness = [1 / (1 + abs(world.now - one.due) / DAY) ** 2 for one in self.truth.assignments]
        (self.assignment,) = self.random.choices(self.truth.assignments, nearness)
        self.page, self.student = world.pages[self.assignment], self.random.choice(world.students)
        self.site, self.party = self.page.site, self.page.party_of(self.student)
        (chosen,) = self.random.choices(list(MOVES), list(MOVES.values()))
        self.teacher.note(f"-- {chosen.__name__} ({self.assignment.name}, {self.student.login})")
        chosen(self)

    def end(self):
        world, teacher = self.world, self.teacher
        world.now += 7 * DAY
        teacher.note("-- The term ends.")
        teacher.doubtfulness, world.is_zone_set = 0, True
        teacher.configure()
        teacher.list_class()
        self._score_exam(world.students)
        for assignment, page in world.pages.items():
            teacher.grade(assignment)
            teacher.place_stray(assignment)
            for student in world.students:
                teacher.pass_on_deadline(assignment, student)
            page.site.locked.clear()
            page.site.grades_members_apart = True
            for student in world.students:
                if (
                    not assignment.handed_in(student)
                    and page.site.grades.get(student) not in page.exported[student]
                ):
                    page.site.grades.pop(student, None)  # The teacher makes the two agree.
            page.site.grades |= dict.fromkeys(assignment.excused, EXCUSED)
        waiting = list(world.pages)
        for _ in range(6):
            waiting = [assignment for assignment in waiting if teacher.review(assignment)]
        for assignment in world.pages:
            self.oracle.export(assignment, replacing=world.students)
            page = world.pages[assignment]
            if page.completed:
                self.oracle.export(assignment, replacing=world.students)
            for student, true in self.oracle.deserved(assignment).items():
                held = page.site.grades.get(student)
                if true is not None and not is_near(held, true):
                    raise Stuck(f"{assignment.name}: {student.login} has {held}, and not {float(true)}.")
        if waiting := self.oracle.final():
            raise Stuck(f"No final grade for {waiting}.")

    def _catch_up(self, parties):
        """The teacher grades the attempts of these parties, with their times, before something hides them."""
        if any(party.attempts for party in parties):
            self.teacher.grade(self.assignment)

    @move(30)
    def a_student_hands_in(self):
        world, assignment = self.world, self.assignment
        if (
            self.truth.syllabus.cutoff_days
            and self.lms in ("canvas", "moodle")
            and world.now > assignment.due
        ):
            self._catch_up([self.party])
        hand_in = world.write(assignment, self.student, is_readable=self.chance(0.93))
        earlier = [one for one in assignment.hand_ins if one.owners == hand_in.owners]
        if earlier and not assignment.overrides and self.chance(0.15):  # The very same file again.
            again = self.random.choice(earlier)
            hand_in = replace(hand_in, work=again.work, file=again.file)
        hand_in.is_draft = self.lms == "moodle" and self.chance(0.12)
        if hand_in.time > self.site.deadline(self.student):
            self.teacher.pass_on_deadline(assignment, self.student)
        world.upload(assignment, hand_in)
        self.teacher.note(f"{sha256(hand_in.file).hexdigest()[:6]} {hand_in.work}, draft: {hand_in.is_draft}")
        if getattr(self.site, "late_percent", 0) and hand_in.time > self.site.deadline(self.student):
            self.teacher.grade(assignment)  # Canvas would deduct for an attempt that no download has held.

    @move(2)
    def a_student_emails(self):
        if self.page.has_groups and not self.page.are_groups_given:
            self.teacher.list_groups(self.assignment)
        self.teacher.pass_on_deadline(self.assignment, self.student)
        # In place of an unreadable file, one without a time is as late as that was, by the manual's rule.
        mends = any(one.work is None for one in self.assignment.handed_in(self.student))
        hand_in = self.world.write(self.assignment, self.student)
        self.teacher.give(self.assignment, self.student, hand_in, mends or self.chance(0.5))

    @move(1)
    def a_file_comes_by_hand_after_an_older_download(self):
        self.the_teacher_grades_any_download()
        self.a_student_emails()
        self.teacher.review(self.assignment)
        self.oracle.export(self.assignment)

    @move(1)
    def the_teacher_saves_new_work_over_the_old(self):
        assignment, student = self.assignment, self.student
        files = self.teacher.root.glob(f"submitted/*/{assignment.name}/*.ipynb")
        own = [file for file in files if self.world.who(file.parts[-3]) == student]
        is_readable = all(one.work for one in assignment.hand_ins if student in one.owners)
        if len(own) == 1 and is_readable and not self.page.has_groups:
            self.teacher.pass_on_deadline(assignment, student)
            self.teacher.give(assignment, student, self.world.write(assignment, student), over=own[0])

    @move(1)
    def a_file_comes_without_a_name(self):
        is_first = not (self.page.stray or self.page.has_groups or self.party.attempts)
        if (
            is_first
            and self.world.now + DAY < self.assignment.due
            and any(p.attempts for p in self.site.parties)
        ):
            self.teacher.add_stray(self.assignment, self.world.write(self.assignment, self.student))

    @move(3)
    def the_teacher_saves_a_download(self):
        self.world.download(self.assignment)

    @move(10)
    def the_teacher_grades(self):
        self.teacher.grade(self.assignment, is_careful=False)
        if self.chance(0.7):
            self.teacher.review(self.assignment)

    @move(3)
    def the_teacher_grades_any_download(self):
        if self.page.downloads:
            self.teacher.grade(self.assignment, self.random.choice(self.page.downloads), is_careful=False)

    @move(1)
    def grading_is_cut_off_and_begun_again(self):
        """By Ctrl-C, just before a file would take its place."""
        download, at, calls, original = (
            self.world.download(self.assignment),
            self.random.randrange(12),
            count(),
            Path.replace,
        )

        def interrupted(draft, place):
            if next(calls) == at:
                raise KeyboardInterrupt
            return original(draft, place)

        with mock.patch.object(Path, "replace", interrupted), suppress(KeyboardInterrupt):
            self.teacher.grade(self.assignment, download)
        self.teacher.grade(self.assignment, download)

    @move(1)
    def an_older_gradebook_is_restored(self):
        """It lacks the last download. The teacher takes either step that the refusal names."""
        teacher, gradebook = self.teacher, self.teacher.root / "gradebook.db"
        backup, download = gradebook.read_bytes(), self.world.download(self.assignment)
        teacher.grade(self.assignment, download)
        gradebook.write_bytes(backup)
        try:
            teacher.run("roster")
        except UsageError:
            if self.chance(0.5):
                shutil.copyfile(max(teacher.root.glob(".grader/snapshots/*.db")), gradebook)
            else:
                teacher.run("accept-restore")
                teacher.grade(self.assignment, download)

    @move(6)
    def the_teacher_reviews(self):
        self.teacher.review(self.assignment, patience=0.8)
        if self.chance(0.3):
            self.teacher.place_stray(self.assignment)

    @move(2)
    def the_teacher_overrides_a_test(self):
        assignment, test = self.assignment, self.random.choice(self.assignment.paper.tests)
        if not ((true := self.truth.counted(assignment, self.student)) and true.work):
            return
        with self.teacher.open_desk(assignment) as record:
            for grade in record.grades():
                is_shown = grade.run and sha256(true.file).hexdigest() in grade.hand_in.notebooks.values()
                if is_shown and self.world.who(grade.student) == self.student:
                    share = assignment.overrides.setdefault(
                        assignment.tested(test, true.work), Fraction(1, 2)
                    )
                    self.teacher.enter(
                        record, grade, grade.scores[assignment.paper.topic, test.grade_id], share
                    )

    @move(16)
    def the_teacher_exports(self):
        if not self.assignment.handed_in():
            return
        lines = self.oracle.export(self.assignment)
        if self.chance(0.5):
            if any("individually" in line.why for line in lines):
                self.site.grades_members_apart = True
            if any(line.outcome == "unmatched" for line in lines):
                self.teacher.list_class()
            elif edited := [self.world.who(line.entry.person.student) for line in lines if line.differs]:
                self.oracle.export(self.assignment, replacing=[one for one in edited[:1] if one])

    @move(2)
    def a_grade_from_the_lms_is_kept(self):
        """The teacher may think better of it."""
        assignment, student = self.assignment, self.student
        self.a_grade_is_edited_in_the_lms()
        held, commands = self.site.grades.get(student), len(self.teacher.commands)
        if not self.oracle.export(assignment, "--keep", self.teacher.id_for(student)):
            return
        if student not in assignment.kept and len(self.teacher.commands) == commands + 1 and self.chance(0.3):
            self.teacher.run("undo")
        else:
            assignment.kept[student] = (
                held,
                Fraction(str(held)) / self.site.worth,
                self.truth.counted(assignment, student),
            )
        self.the_teacher_exports_final_grades()

    @move(1)
    def the_teacher_exports_the_tests_alone(self):
        self.oracle.export(self.assignment, "--autograded-only")

    @move(2)
    def the_teacher_exports_without_the_sheet(self):
        self.oracle.export(self.assignment, has_sheet=False)

    @move(1)
    def the_teacher_exports_into_another_sheet(self):
        other = self.random.choice(self.truth.assignments)
        is_downloaded = any(one.is_in_lms for one in self.assignment.handed_in())
        if (
            self.lms != "moodle"
            or is_downloaded
            or any(one.attempts for one in self.world.pages[other].site.parties)
        ):
            self.oracle.export(self.assignment, sheet_of=other)

    @move(3)
    def the_teacher_exports_final_grades(self):
        for assignment in self.world.pages:
            if self.lms == "moodle" and assignment.deadlines_until < assignment.hand_ins_until:
                self.teacher.grade(assignment)
            for student in self.world.students:
                self.teacher.pass_on_deadline(assignment, student)
        self.oracle.final()

    @move(3)
    def a_grade_is_edited_in_the_lms(self):
        """Or cleared, or put back to one of ours."""
        if self.site.grades.get(self.student) != EXCUSED:
            by_hand = round(self.site.worth * self.random.randrange(1, 97) / 97, 2)
            self.site.edit(
                self.student,
                self.random.choice([by_hand, by_hand, None, *self.page.exported[self.student][:2]]),
            )
            self.teacher.note(self.site.grades.get(self.student))

    @move(1)
    def a_grade_is_locked_or_unlocked(self):
        if self.lms == "moodle":
            self.site.locked ^= {self.student}

    @move(2)
    def a_student_is_excused_or_no_longer(self):
        assignment, student = self.assignment, self.student
        words = ["excuse", assignment.name, self.teacher.id_for(student)]
        assignment.excused ^= {student}
        if student not in assignment.excused:
            if self.site.grades.get(student) == EXCUSED:
                del self.site.grades[student]
            return self.teacher.insist(*words, "--reverse")
        if self.lms != "moodle" and self.chance(0.5):
            self.site.edit(student, EXCUSED)
            if any(
                line.outcome == "excused"
                and self.world.who(line.entry.person.student) == student
                and line.is_known
                for line in self.oracle.export(assignment)
            ):
                return None
        return self.teacher.insist(*words)

    @move(2)
    def the_teacher_extends(self):
        days = self.random.randrange(4)
        if self.site.extensions or self.chance(0.7):
            return self.teacher.extend(self.assignment, self.student, days)
        given = dict.fromkeys(self.random.sample(self.world.students, 2), days)
        self.teacher.insist("extend", self.assignment.name, "--from", self.teacher.table("days", given))
        return self.assignment.extensions.update(given)

    @move(1)
    def the_teacher_accommodates(self):
        days = self.truth.accommodations[self.student] = self.random.randrange(3)
        self.teacher.insist("accommodate", self.teacher.id_for(self.student), "--days", days)

    @move(2)
    def a_student_gets_a_deadline_in_the_lms(self):
        assignment, student = self.assignment, self.student
        if self.lms != "moodle" and (self.page.has_groups or student in self.site.extensions):
            return
        self.site.extensions[student] = assignment.due + self.random.randrange(1, 4) * DAY
        assignment.own_deadlines.append((self.world.now, student, self.site.extensions[student]))
        self.teacher.note(self.site.extensions[student])
        if self.lms != "canvas" or self.world.now > assignment.due:
            self.teacher.pass_on_deadline(assignment, student)

    @move(1)
    def the_due_date_moves(self):
        due = self.assignment.due + DAY
        if all(other.due != due for other in self.truth.assignments):
            self.assignment.due = self.site.due = due
            self.teacher.set_due(self.assignment)

    @move(1)
    def the_syllabus_changes(self):
        self.truth.syllabus = any_syllabus(self.random, self.truth.syllabus.cutoff_days)
        self.teacher.configure()
        for page in () if self.truth.syllabus.late_percent_per_day else self.world.pages.values():
            page.site.late_percent = 0  # Or else the LMS's policy would be the course's.

    @move(2)
    def the_exam_is_marked(self):
        self._score_exam(self.random.sample(self.world.students, len(self.world.students) - 1))
        if self.chance(0.3):
            self.teacher.insist("excuse", EXAM, self.teacher.id_for(self.student))
            self.truth.excused_from_exam.add(self.student)

    def _score_exam(self, students):
        scores = {student: Fraction(self.random.randrange(10 * EXAM_POINTS + 1), 10) for student in students}
        table = self.teacher.table("score", {student: float(score) for student, score in scores.items()})
        self.teacher.insist("scores", EXAM, table, "--max", EXAM_POINTS)
        self.truth.exam |= scores

    @move(5)
    def the_assignment_is_edited(self):
        paper, kind = self.assignment.paper, self.random.choice(["tests", "written"])
        first, second = getattr(paper, kind)
        if kind == "written" and self.chance(0.4):  # The questions change places, and the ids stay in order.
            questions = replace(second, grade_id=first.grade_id), replace(first, grade_id=second.grade_id)
        else:
            old = self.random.choice([first, second])
            change = self.random.choice(
                [
                    {"grade_id": f"{old.grade_id.rstrip('0123456789')}{next(self.serial)}"},
                    {"meaning": old.meaning + 1},
                    {"wording": old.wording + 1},
                    {"points": self.random.choice([2, 4, 8])},
                ]
            )
            questions = tuple(replace(old, **change) if one == old else one for one in (first, second))
        self.assignment.paper = replace(paper, **{kind: questions})
        self.teacher.note(questions)
        self.teacher.write_source(self.assignment)
        if self.chance(0.4):
            self.teacher.release(self.assignment)

    @move(1)
    def the_assignment_is_renamed(self):
        old, new = self.assignment.name, f"week{next(self.serial)}x"
        (self.teacher.root / "source" / old).rename(self.teacher.root / "source" / new)
        self.assignment.name = new
        self.teacher.note(f"renamed {old} to {new}")
        self.teacher.configure()

    @move(4)
    def a_student_changes_group(self):
        if self.page.has_groups and len(self.party.members) > 1 and self.chance(0.5):
            self._catch_up(self.site.parties)
            self.world.now += MINUTE
            (other,) = (party for party in self.site.parties if party is not self.party)
            self.page.change(
                self.party, members=tuple(one for one in self.party.members if one != self.student)
            )
            self.page.change(other, members=(self.student, *other.members))
            self.teacher.note(f"joins {other.group}")
            if self.lms == "moodle" and any(party.attempts for party in self.site.parties):
                self.teacher.grade(self.assignment)
            else:
                self.teacher.list_groups(self.assignment)

    @move(0.3)
    def a_student_leaves(self):
        pages, student = self.world.pages, self.student
        if len(self.world.students) < 5 or any(
            p.has_groups and len(p.party_of(student).members) < 2 for p in pages.values()
        ):
            return
        for assignment, page in pages.items():
            self.teacher.grade(assignment)
            party = page.party_of(student)
            page.change(party, members=tuple(one for one in party.members if one != student))
        self.world.students.remove(student)
        self.teacher.insist("drop", self.teacher.id_for(student))

    @move(2)
    def a_slip_is_taken_back(self):
        teacher, name, who = self.teacher, self.assignment.name, self.teacher.id_for(self.student)
        slips = [
            ["extend", name, who, "--days", 9],
            ["due", name, f"{self.assignment.due - 2 * DAY:%Y-%m-%d %H:%M} UTC"],
            ["excuse", name, who, *(["--reverse"] if self.student in self.assignment.excused else [])],
            ["drop", who],
            ["scores", EXAM, teacher.table("score", {self.student: 1}), "--max", EXAM_POINTS],
            [
                "grade",
                name,
                teacher.save("other.ipynb", self.world.write(self.assignment, self.student).file),
                "--student",
                who,
            ],
        ]
        teacher.insist(*self.random.choice(slips))
        for again in [[], ["--reverse"], []] if self.chance(0.3) else [[]]:
            teacher.run("undo", *again)

    @move(1)
    def the_teacher_imports_a_list(self):
        sheet = self.teacher.save("sheet.csv", self.site.sheet(self.world.now))
        with suppress(UsageError):
            self.teacher.run("roster", sheet) if self.chance(0.5) else self.teacher.list_class()

    @move(0.3)
    def the_course_moves_to_another_folder(self):
        """With new file times, as after a download or a checkout."""
        old, new = self.teacher.root, self.teacher.top / f"copy [{next(self.serial)}] %20?"
        shutil.copytree(old, new, copy_function=shutil.copyfile)
        shutil.rmtree(old)
        self.teacher.root = new

    @move(1)
    def two_downloads_are_graded_in_the_wrong_order(self):
        """Once unpacked, Moodle's show no order."""
        self.a_student_hands_in()
        older = self.world.download(self.assignment)
        self.a_student_hands_in()
        options = {"is_careful": self.chance(0.5), "is_unpacked": self.chance(0.5)}
        self.teacher.grade(self.assignment, **options)
        self.teacher.grade(self.assignment, older, **options)
        self.teacher.review(self.assignment)
        self.oracle.export(self.assignment)
