"""The invariants: what an LMS holds after an upload, and what the registrar gets."""

import csv
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from unittest import mock

from grader.cli import export as command
from grader.errors import UsageError
from grader.lms.placing import ColumnNeeded
from grader.lms.unseen import POINTS, to_confirm
from tests.lms.sites import EXCUSED
from tests.record.instructor import Instructor
from tests.record.world import MINUTE


class WrongGrade(AssertionError):
    pass


class Stuck(AssertionError):
    """A grade is still withheld after every step that it names."""


def require(holds, *about):
    if not holds:
        raise WrongGrade(" ".join(map(str, about)))


def is_near(given, true):
    """To the two decimals that a sheet has."""
    return (
        None not in (given, true) and given != EXCUSED and abs(Fraction(given) - true) < Fraction(51, 10_000)
    )


class Oracle:
    def __init__(self, teacher: Instructor, tally: Counter):
        self.teacher, self.world, self.truth, self.tally = teacher, teacher.world, teacher.truth, tally

    def deserved(self, assignment, tests_only=False):
        """On the LMS's scale. Moodle's sheet shows what has happened since the last download, too."""
        site, told = (
            self.world.pages[assignment].site,
            (assignment.hand_ins_until, assignment.deadlines_until),
        )
        if self.world.lms == "moodle":
            assignment.hand_ins_until = assignment.deadlines_until = self.world.now
        scale = 1 if tests_only else Fraction(site.worth) / assignment.most()
        scores = {student: self.truth.score(assignment, student, tests_only) for student in site.students}
        assignment.hand_ins_until, assignment.deadlines_until = told
        return {student: None if score is None else score * scale for student, score in scores.items()}

    def export(self, assignment, *options, sheet_of=None, replacing=(), has_sheet=True):
        """Exports, uploads, and checks. Returns the export's lines; none if it was refused."""
        teacher, target = self.teacher, sheet_of or assignment
        page, file = self.world.pages[target], teacher.top / "upload.csv"
        self.world.now += MINUTE
        file.unlink(missing_ok=True)
        words = [
            "export",
            "--format",
            self.world.lms,
            "--assignment",
            assignment.name,
            "--to",
            file,
            *options,
        ]
        words += (
            ["--worksheet", teacher.save("sheet.csv", page.site.sheet(self.world.now))] if has_sheet else []
        )
        words += [word for student in replacing for word in ("--replace", teacher.id_for(student))]
        lines = self._run(words, page.site.title if target is assignment else None)
        page.completed = {one for one in page.completed if self._is_completed(page, one)}
        kinds = sorted({kind for line in lines for kind in line.unconfirmed})
        if lines and has_sheet and page.completed:
            require(POINTS in kinds, "Part marks became full points unseen in", target.name)
        for kind in kinds if teacher.is_scripted else ():
            if teacher.confirms(to_confirm(kind, "the LMS")):
                words += ["--confirm", kind]
                lines = self._run(words, None)
        self._end_keeping(assignment, lines, replacing)
        if self.world.lms == "moodle" and lines and all(line.is_known and line.lms for line in lines):
            page.seen_until = self.world.now
        may_complete = teacher.is_scripted and not page.completed
        if self.world.lms == "canvas" and not page.site.grades_members_apart:  # A group has one grade.
            replacing = [one for student in replacing for one in page.party_of(student).members]
        tests_only, before = "--autograded-only" in options, dict(page.site.grades)
        deserved, written = self.deserved(target, tests_only), {}
        if file.exists():
            blank = replace(page.site, grades=written)
            blank.grades_members_apart = True
            blank.upload(file.read_bytes())
            page.site.upload(file.read_bytes())
        for student, true in deserved.items():
            old, new, ours = before.get(student), page.site.grades.get(student), page.exported[student]
            about = f"{target.name}, {student.login}: was {old}, is {new}, deserves {true and float(true)}."
            if (
                may_complete
                and student in written
                and self._is_completed(page, student)
                and not is_near(new, true)
            ):
                require(true and true < new, "Wrong grade in", about)
                page.completed.add(student)
                ours.append(round(float(true), 2))
                self.tally["made full points by Canvas, until the next export"] += 1
                continue
            if new != old or student in written:
                require(is_near(new, true), "Wrong grade in", about)
                is_ours = old is None or old in ours or (student in replacing and old != EXCUSED)
                require(is_ours or new == old, "A grade entered by hand is lost in", about)
                ours.append(new)
                page.contested.pop(student, None)
                page.completed.discard(student)
            elif lines and has_sheet and old in ours and not is_near(old, true):
                require(self._is_named(student, lines), "An outdated grade is left in silence in", about)
            if target is assignment and has_sheet and not tests_only:
                self._count(page, student, true, student in written, lines)
        return lines

    def _run(self, words, column):
        with mock.patch.object(command, "_summarise") as summary, suppress(UsageError):
            try:
                self.teacher.run(*words)
            except ColumnNeeded:
                if column:
                    self.teacher.run(*words, "--column", column)
        return summary.call_args.args[0].lines if summary.called else []

    def _is_completed(self, page, student):
        site = page.site
        is_full = student in site.students and site.grades.get(student) == site.worth
        return is_full and getattr(site, "is_pass_fail", False)

    def _end_keeping(self, assignment, lines, replacing):
        """A grade from the LMS counts until an export sees another there, or writes ours."""
        grades = self.world.pages[assignment].site.grades
        for line in lines:
            student = self.world.who(line.entry.person.student)
            if student in assignment.kept and line.is_known and line.lms:
                is_ours = line.outcome == "written" or student in replacing
                if is_ours or grades.get(student) != assignment.kept[student][0]:
                    del assignment.kept[student]

    def _is_named(self, student, lines):
        names = [line.entry.person for line in lines if line.theirs and line.left_with]
        return any(student in (self.world.who(one.student), self.world.who(one.email)) for one in names)

    def _count(self, page, student, true, is_written, lines):
        held = page.site.grades.get(student)
        own = [line for line in lines if self.world.who(line.entry.person.student) == student]
        if own:
            page.contested.pop(student, None)
        if is_written:
            self.tally["right"] += 1
        elif true is not None and any(line.outcome in ("edited", "locked") for line in own):
            self.tally["left as the LMS has them"] += 1
            if held is not None and held not in page.exported[student]:
                page.contested[student] = held
        elif true is not None:
            grades = [line.entry.grade for line in own if line.entry.grade]
            kinds = [reason.kind for grade in grades for reason in grade.reasons]
            kinds += [grade.status for grade in grades if grade.status != "graded"]
            self.tally["withheld"] += 1
            self.tally[f"withheld: {next(iter(kinds), 'by the export')}"] += 1

    def final(self):
        """Returns those who deserve a final grade and did not get it."""
        world, file = self.world, self.teacher.top / "final.csv"
        file.unlink(missing_ok=True)
        with suppress(UsageError):
            self.teacher.run("export", "--final", "--to", file)
        rows = list(csv.DictReader(file.read_text("utf-8-sig").splitlines())) if file.exists() else []
        waiting = []
        for student in world.students:
            teams = {assignment: page.party_of(student).members for assignment, page in world.pages.items()}
            true = self.truth.final(student, world.now, teams)
            if any(self._must_wait(assignment, student) for assignment in world.pages):
                true = None
            if true != self._final_as_exports_saw(student, teams):
                true = None
            given = [row for row in rows if world.who(row["student"]) == student and row["percent"]]
            for row in given:
                is_right = true and row["letter"] == true["letter"]
                for column in ("Homework", "Exam", "percent") if is_right else ():
                    is_right &= is_near(row[column], true[column]) if row[column] else column not in true
                require(is_right, "Wrong final grade:", row, "and not", true)
            if true:
                self.tally["final grades right" if given else "final grades withheld"] += 1
                waiting += [] if given else [student]
        return waiting

    def _final_as_exports_saw(self, student, teams):
        told = {one: (one.hand_ins_until, one.deadlines_until) for one in self.world.pages}
        for one, page in self.world.pages.items():
            one.hand_ins_until, one.deadlines_until = (max(time, page.seen_until) for time in told[one])
        true = self.truth.final(student, self.world.now, teams)
        for one in told:
            one.hand_ins_until, one.deadlines_until = told[one]
        return true

    def _must_wait(self, assignment, student):
        """For a file that may be theirs, or because the LMS is known to hold another grade than ours."""
        page, score = self.world.pages[assignment], self.truth.score(assignment, student)
        if self.truth.is_kept(assignment, student):
            return False
        if score is not None and student in page.contested:
            return not is_near(page.contested[student], score * Fraction(page.site.worth) / assignment.most())
        is_missing = student not in assignment.excused and not assignment.handed_in(student)
        deadline = self.truth.deadline(assignment, page.party_of(student).members)
        return bool(page.stray) and is_missing and self.world.now > deadline
