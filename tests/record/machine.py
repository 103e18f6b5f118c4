"""A term in which things happen in any order. After each step, an exported score is the model's or blank."""

import copy
import json
import shutil
import tempfile
from contextlib import suppress
from datetime import datetime, timedelta
from pathlib import Path
from unittest import mock

import pytest
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from grader.jobs import decisions
from grader.jobs.groups import set_groups
from grader.nbgrader_io.export_folders import refresh
from grader.nbgrader_io.opening import open_book
from tests.record.homework import SQUARES, STUB, Homework, Work
from tests.record.model import PERCENT_PER_DAY, Arrival, Model
from tests.record.teacher import Teacher

STUDENTS = ("11", "12", "13")
DUE = datetime(2026, 1, 29, 17)
CUT_OFF = Work(is_readable=False)

students = st.sampled_from(STUDENTS)
readable = st.builds(Work, st.sampled_from(list(SQUARES)), st.sampled_from([STUB, STUB, "One.", "Two."]))
works = st.one_of(*[readable] * 7, st.just(CUT_OFF))
homeworks = st.builds(
    Homework, st.sampled_from([6, 8]), st.booleans(), st.sampled_from([5, 5, 2, 9]), st.booleans()
)
SETTINGS = settings(
    deadline=None, database=None, suppress_health_check=list(HealthCheck), phases=[Phase.generate]
)


class Term(RuleBasedStateMachine):
    tally = dict.fromkeys(("steps", "scores", "withheld"), 0)

    @initialize(lms=st.sampled_from(["canvas", "blackboard"]), first=st.tuples(works, works, works))
    def begin(self, lms, first):
        self.top = Path(tempfile.mkdtemp())
        policy = f"c.Grader.late_percent_per_day = {PERCENT_PER_DAY}\nc.Grader.time_zone = 'UTC'"
        self.teacher, self.model, self.homework = Teacher(self.top, policy), Model(), Homework()
        self.lms, self.editions, self.backup, self.undone, self.floor = lms, [], None, [], 1
        decisions.set_due(self.teacher.course, "hw", DUE)
        self.students_submit(dict(zip(STUDENTS, first, strict=True)), at_once=True)

    def teardown(self):
        if not hasattr(self, "teacher"):
            return
        try:
            self.teacher.grade()
            self.compare(is_final=True)
        finally:
            shutil.rmtree(self.top)

    @rule(new=st.dictionaries(students, works, min_size=1), at_once=st.booleans())
    def students_submit(self, new, at_once):
        """The LMS now gives another download. The teacher may grade it now, later or never."""
        edition = len(self.editions) + 1
        self.editions.append(
            {**(self.editions[-1] if self.editions else {}), **{s: (w, edition) for s, w in new.items()}}
        )
        if at_once:
            self.grade_download(edition, None)

    @rule(pick=st.integers(0, 99), cut_at=st.one_of(st.none(), st.integers(0, 12)))
    def grade_any_download(self, pick, cut_at):
        self.grade_download(pick % len(self.editions) + 1, cut_at)

    def grade_download(self, edition, cut_at):
        files, names = {}, {}
        for student, (work, since) in self.editions[edition - 1].items():
            hours = 10 * since - 25
            files[student] = work, hours if self.lms == "blackboard" else None
            blackboard = (
                f"Homework_{student}_attempt_{DUE + timedelta(hours=hours):%Y-%m-%d-%H-%M-%S}_hw.ipynb"
            )
            names[blackboard if self.lms == "blackboard" else f"sample_{student}_{9000 + since}_hw.ipynb"] = (
                work
            )
        before = self.intakes()
        is_whole = self.cut_off(
            cut_at, lambda: self.teacher.grade(self.teacher.download("download.zip", names))
        )
        is_seen = any(each.edition == edition and not each.is_undone for each in self.model.arrivals)
        if not is_seen and (is_whole or self.intakes() > before):
            self.model.arrivals.append(Arrival(files, edition))
        if is_whole:
            self.compare(is_final=True)

    @rule(student=students, work=works, by_email=st.booleans())
    def a_file_comes_by_hand(self, student, work, by_email):
        before = self.intakes()
        if by_email:
            self.teacher.email(student, work)
        else:
            self.teacher.put(student, work)
            self.teacher.rows()
        if self.intakes() > before:
            self.model.arrivals.append(Arrival({student: (work, None)}))
        elif student not in self.model.dropped:
            assert work in {each for each, _ in self.model.candidates(student)}, "The file was ignored."

    @rule(cut_at=st.one_of(st.none(), st.integers(0, 8)))
    def grade(self, cut_at):
        if self.cut_off(cut_at, self.teacher.grade):
            self.compare(is_final=True)

    @rule(homework=homeworks)
    def edit_tests_and_points(self, homework):
        self.homework = homework
        self.teacher.edit(homework)

    @rule(student=students, cell=st.sampled_from(["why", "why", "test_square"]), score=st.integers(0, 5))
    def mark_in_formgrader(self, student, cell, score):
        rows, work = self.teacher.in_formgrader(student), self.shown(student)
        if work and cell in rows and score != rows[cell][0] and score <= rows[cell][1]:
            self.teacher.mark(student, cell, score)
            self.model.mark(student, cell, work, score, rows[cell][1])

    @rule(student=students)
    def clear_the_flag(self, student):
        """The teacher accepts the marks that Formgrader shows, for the answers that it shows."""
        if self.teacher.is_flagged(student) and (work := self.shown(student)):
            self.teacher.flag(student, False)
            for cell, (score, points) in self.teacher.in_formgrader(student).items():
                if score is not None:
                    self.model.mark(student, cell, work, score, points, "confirmed")

    @precondition(lambda self: any(not each.is_undone for each in self.model.arrivals[self.floor :]))
    @rule()
    def undo(self):
        decisions.undo(self.teacher.course, reverse=False)
        self.undone.append([each for each in self.model.arrivals if not each.is_undone][-1])
        self.undone[-1].is_undone = True

    @precondition(lambda self: self.undone)
    @rule()
    def reverse_an_undo(self):
        decisions.undo(self.teacher.course, reverse=True)
        self.undone.pop().is_undone = False

    @rule(student=students, days=st.integers(0, 2))
    def extend(self, student, days):
        decisions.extend(self.teacher.course, "hw", student, days)
        self.model.extensions[student] = days
        self.decided()

    @rule(student=st.sampled_from(STUDENTS[1:]))
    def drop_or_bring_back(self, student):
        decisions.drop(self.teacher.course, student, reverse=student in self.model.dropped)
        self.model.dropped ^= {student}
        self.decided()

    @rule(pair=st.sampled_from([(), ("11", "12"), ("12", "13")]))
    def regroup(self, pair):
        with open_book(self.teacher.course, "hw") as book:
            set_groups(book, {each: "Pair" * (each in pair) for each in STUDENTS}, correct=True)
            refresh(book)
        self.model.pair = pair

    def decided(self):
        """`undo` would take this back first, and the model knows only how to undo an arrival."""
        self.floor = len(self.model.arrivals)

    @rule()
    def work_in_a_copy_of_the_folder(self):
        """With new file times, as after a download or a checkout."""
        root = self.top / ("copy [2] %20?" if self.teacher.root.name == "course" else "course")
        shutil.copytree(self.teacher.root, root, copy_function=shutil.copyfile)
        shutil.rmtree(self.teacher.root)
        self.teacher.move_to(root)

    @rule()
    def back_up(self):
        shutil.rmtree(self.top / "backup", ignore_errors=True)
        shutil.copytree(self.teacher.root / ".grader", self.top / "backup")
        shutil.copyfile(self.teacher.root / "gradebook.db", self.top / "backup.db")
        self.backup = copy.deepcopy(self.model)

    @precondition(lambda self: self.backup)
    @rule(with_files=st.booleans(), fresh=st.sampled_from(list(SQUARES)))
    def restore(self, with_files, fresh):
        """Marks and decisions go back. The work in submitted/ stays, unless the backup knows better."""
        self.teacher.grade()
        shutil.copyfile(self.top / "backup.db", self.teacher.root / "gradebook.db")
        if with_files:
            shutil.rmtree(self.teacher.root / ".grader")
            shutil.copytree(self.top / "backup", self.teacher.root / ".grader")
        now, self.model, self.backup = self.model, self.backup, None
        is_plain = not (
            now.pair
            or self.model.pair
            or now.dropped
            or any(each.is_undone for each in now.arrivals + self.model.arrivals)
        )
        in_folders = {student: now.candidates(student) for student in STUDENTS}
        possible = {
            student: set().union(*(in_folders[each] for each in self.model.team(student)))
            | (set() if is_plain else self.model.candidates(student))
            for student in STUDENTS
        }
        if not is_plain or self.lms == "blackboard":
            hours = {
                each for student in STUDENTS for _, each in possible[student] | self.model.candidates(student)
            }
            possible = {
                student: {(work, each) for work, _ in found for each in hours}
                for student, found in possible.items()
            }
        self.compare(possible=possible)
        self.teacher.grade()
        self.compare(possible=possible)
        # Everyone submits anew, so that the model need not know which downloads the restore forgot.
        self.students_submit(
            dict.fromkeys(STUDENTS, Work(fresh, f"Edition {len(self.editions)}.")), at_once=True
        )
        self.undone, self.floor = [], len(self.model.arrivals)

    @invariant()
    def every_score_is_right_or_withheld(self):
        Term.tally["steps"] += 1
        self.compare()

    def compare(self, is_final=False, possible=None):
        rows, model = self.teacher.rows(), self.model
        assert set(rows) == set(STUDENTS) - model.dropped
        for student, row in rows.items():
            candidates = (possible or {}).get(student) or model.candidates(student)
            outcomes = [model.score(student, work, hours, self.homework) for work, hours in candidates]
            Term.tally["scores" if row["score"] else "withheld"] += 1
            if row["score"]:
                assert any(
                    float(row["score"]) == pytest.approx(score) for score, _ in outcomes if score is not None
                ), (row, outcomes)
            elif is_final:
                is_unclear = len(model.team(student)) > 1 or any(
                    model.has_returned(student, work) for work, _ in candidates
                )
                # A file that came by hand after the deadline, or an override of a test that has changed.
                is_unclear |= bool({"untimed", "retested"} & set(self.teacher.reasons(student)))
                assert is_unclear or any(may_wait for _, may_wait in outcomes), row
                assert row["notes"] and "grader grade" not in row["notes"], row

    def shown(self, student):
        """The work that Formgrader shows, read from the notebook that it reads."""
        file = self.teacher.course.autograded(student, "hw") / "hw.ipynb"
        if student in self.model.dropped or not file.exists():
            return None
        cells = {cell["id"]: "".join(cell["source"]) for cell in json.loads(file.read_bytes())["cells"]}
        if "square" not in cells:
            return CUT_OFF
        return Work(
            next(name for name, code in SQUARES.items() if cells["square"].endswith(code)), cells["why"]
        )

    def intakes(self):
        return self.teacher.sql("select count(*) from grader_fact where kind = 'Intake'")[0][0]

    def cut_off(self, at, command):
        """Presses Ctrl-C just before a file would take its place. Returns whether the command completed."""
        replace, count = Path.replace, iter(range(10**6))

        def interrupted(draft, place):
            if next(count) == at:
                raise KeyboardInterrupt
            return replace(draft, place)

        with mock.patch.object(Path, "replace", interrupted), suppress(KeyboardInterrupt):
            command()
            return True
        return False
