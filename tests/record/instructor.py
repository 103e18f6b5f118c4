"""The teacher of the term model, who runs commands, reads no warning, and answers reviews from the truth."""

import io
import shutil
import sqlite3
import zipfile
from contextlib import chdir, closing, redirect_stdout, suppress
from dataclasses import asdict, replace
from datetime import UTC
from functools import partial
from hashlib import sha256
from zoneinfo import ZoneInfo

import typer

from grader.cli.main import teachers_app
from grader.course.folder import open_course
from grader.desk.marks import Given, facts_for
from grader.desk.notebooks import MarkedWork
from grader.errors import UsageError
from grader.nbgrader_io.opening import open_assignment
from grader.record.facts import Settled
from grader.record.settling import drop_override, keep_marks
from tests.lms.sites import as_csv
from tests.record.model import DAY, EXAM, LETTERS
from tests.record.paper import merit, points_made_in
from tests.record.world import MINUTE, ZONE, World

_GRADER = typer.main.get_command(teachers_app())
_ABOUT_TIME = {"untimed", "lateness", "times-disagree", "zone"}
_MARK = """update grade set manual_score = ?, needs_manual_grade = 0
    where cell_id in (select id from base_cell where name = ?) and notebook_id in (
        select n.id from submitted_notebook n join submitted_assignment s on n.assignment_id = s.id
        join assignment a on s.assignment_id = a.id where s.student_id = ? and a.name = ?)"""


class Instructor:
    def __init__(self, world: World, top, clock):
        self.world, self.random, self.truth, self.top, self.clock = (
            world,
            world.random,
            world.truth,
            top,
            clock,
        )
        self.root = top / "course"
        self.commands: list[tuple[str, ...]] = []
        self.log: list[str] = []
        self.doubtfulness = 0.0  # How often a question of the export's is answered with no.
        self.marks_in_rows = 0
        self.is_scripted = False  # Then the export cannot ask, and is run again with the answers.

    def note(self, text):
        self.log.append(f"{self.world.now:%d %H:%M} {text}")
        self.clock.move_to(self.world.now.replace(tzinfo=ZoneInfo(ZONE)).timestamp())

    def run(self, *words) -> str:
        self.commands.append(tuple(map(str, words)))
        self.note(f"$ {' '.join(self.commands[-1])}".replace(f"{self.top}/", ""))
        with chdir(self.root), redirect_stdout(io.StringIO()) as printed:
            try:
                _GRADER.main(list(self.commands[-1]), standalone_mode=False)
            except UsageError as error:
                self.note(f"refused: {error}")
                raise
        return printed.getvalue()

    def insist(self, *words):
        """A command that names someone whom the product does not know yet is run again after the lists."""
        try:
            self.run(*words)
        except UsageError:
            self.list_class()
            try:
                self.run(*words)
            except UsageError as error:
                if "today's groups" not in str(error):
                    raise
                self.list_groups(next(one for one in self.world.pages if one.name == words[1]))
                self.run(*words)

    def confirms(self, question: str) -> bool:
        """The teacher looks into the LMS, and either puts the setting right or leaves that for later."""
        sites = [page.site for page in self.world.pages.values()]
        if "new column" in question:
            name = self.commands[-1][self.commands[-1].index("--assignment") + 1]
            is_so = all(site.title != name for site in sites)
        elif "held no file" in question:
            is_so = False
        elif is_so := self.random.random() >= self.doubtfulness:
            for site in sites:
                vars(site).update({"is_pass_fail": False} if "Points" in question else {"late_percent": 0})
        self.note(f"{question} {is_so}")
        return is_so

    def save(self, name, content: bytes):
        (self.top / name).write_bytes(content)
        return self.top / name

    def table(self, column, values):
        rows = [(self.id_for(student), value) for student, value in values.items()]
        return self.save(f"{column}.csv", as_csv([("student", column), *rows]))

    def times(self, times):
        zone = "" if self.world.is_zone_set else ZONE
        return self.table("submitted", {student: f"{time} {zone}" for student, time in times.items()})

    def id_for(self, student):
        return self.random.choice(list(self.world.ids(student).values()))

    def configure(self):
        settings = asdict(self.truth.syllabus)
        weight, names = settings.pop("homework_weight"), [one.name for one in self.truth.assignments]
        settings["categories"] = {
            "Homework": {"weight": weight, "assignments": names, "drop_lowest": settings.pop("drop_lowest")},
            "Exam": {"weight": 100 - weight, "assignments": [EXAM]},
        }
        settings |= {"letters": LETTERS, "time_zone": self.world.is_zone_set and ZONE}
        lines = [f"c.Grader.{name} = {value!r}\n" for name, value in settings.items() if value]
        self.root.mkdir(exist_ok=True)
        (self.root / "nbgrader_config.py").write_text("".join(lines))
        self.note(self.truth.syllabus)

    def write_source(self, assignment):
        folder = self.root / "source" / assignment.name
        folder.mkdir(parents=True, exist_ok=True)
        (folder / f"{assignment.paper.topic}.ipynb").write_text(assignment.paper.source())

    def release(self, assignment):
        self.run("release", assignment.name)
        file = self.root / "release" / assignment.name / f"{assignment.paper.topic}.ipynb"
        self.world.pages[assignment].releases.append((assignment.paper, file.read_text()))

    def set_due(self, assignment):
        self.run("due", assignment.name, f"{_in_utc(assignment.due):%Y-%m-%d %H:%M} UTC")

    def set_zone(self):
        self.world.is_zone_set = True
        self.configure()
        for assignment in self.world.pages:
            self.grade(assignment)

    def list_class(self):
        self.run("roster", self.save("class.csv", self.world.class_list(self.world.everyone)))

    def list_groups(self, assignment):
        self.world.pages[assignment].are_groups_given = True
        self.insist(
            "groups", assignment.name, self.save("groups.csv", self.world.pages[assignment].site.groups())
        )

    def extend(self, assignment, student, days):
        """An own deadline in the LMS is passed on with it, since only Moodle's sheet shows one."""
        if self.world.lms != "moodle":
            days = max(days, (self.world.pages[assignment].site.deadline(student) - assignment.due) // DAY)
        self.insist("extend", assignment.name, self.id_for(student), "--days", days)
        assignment.extensions[student] = days

    def pass_on_deadline(self, assignment, student):
        days = assignment.extensions.get(student, 0)
        deadline = self.world.pages[assignment].site.deadline(student)
        if self.world.lms != "moodle" and deadline > assignment.due + days * DAY:
            self.extend(assignment, student, days)

    def grade(self, assignment, download=None, is_careful=True, is_unpacked=False):
        """Unless careful, the teacher may leave out the times or the worksheet."""
        page, more = self.world.pages[assignment], []
        download = download or self.world.download(assignment)
        if not download.times:
            return
        is_careful = is_careful or self.random.random() < 0.5
        if self.world.lms == "moodle" and (is_careful or page.has_groups):
            more = ["--worksheet", self.save("worksheet.csv", download.sheet)]
        elif self.world.lms == "canvas" and is_careful:
            listed = self.random.choice([download.late, download.times])
            times = {student: time for student, time in download.times.items() if student in listed}
            more = ["--times", self.times(times)] if times else []
        file = self.save(f"{download.time:%d-%H%M}.zip", download.files)
        if is_unpacked:
            shutil.unpack_archive(file, file := file.with_suffix(""))
        try:
            self.insist("grade", assignment.name, file, *more)
        except UsageError as error:
            is_all_dropped = set(self.world.students).isdisjoint(download.times)
            if not (is_all_dropped and "dropped students" in str(error)):
                raise
        assignment.hand_ins_until = max(assignment.hand_ins_until, download.time)
        if "--worksheet" in more:
            page.are_groups_given = True
            assignment.deadlines_until = max(assignment.deadlines_until, download.time)

    def give(self, assignment, student, hand_in, with_time=True, over=None, name="emailed.ipynb"):
        """A file that did not come through the LMS. It may be saved `over` one in submitted/."""
        self.world.now += MINUTE
        more = ["--times", self.times({student: hand_in.time})] if with_time else []
        if over:
            over.write_bytes(hand_in.file)
            self.run("grade", assignment.name)
        else:
            file = self.save(name, hand_in.file)
            self.insist("grade", assignment.name, file, "--student", self.id_for(student), *more)
        last = max(one.sent for one in [hand_in, *assignment.handed_in(student)])
        assignment.hand_ins.append(replace(hand_in, sent=last + MINUTE / 60, is_in_lms=False, is_draft=False))

    def give_time(self, assignment, student, time):
        self.insist("grade", assignment.name, "--times", self.times({student: time}))

    def add_stray(self, assignment, hand_in):
        """The teacher puts a file from a memory stick into the download, under the name that it had."""
        download = self.world.download(assignment)
        content = io.BytesIO(download.files)
        with zipfile.ZipFile(content, "a") as archive:
            archive.writestr(zipfile.ZipInfo("Untitled.ipynb", download.time.timetuple()[:6]), hand_in.file)
        self.grade(assignment, replace(download, files=content.getvalue()))
        self.world.pages[assignment].stray = hand_in

    def place_stray(self, assignment):
        """It counts, unless its owner has left or has handed in since."""
        page = self.world.pages[assignment]
        if not page.stray:
            return
        stray, page.stray, owner = page.stray, None, page.stray.owners[0]
        if owner in self.world.students and not (
            page.party_of(owner).attempts or assignment.handed_in(owner)
        ):
            self.give(assignment, owner, stray, name=self.random.choice(["Untitled.ipynb", "found.ipynb"]))
        else:
            with suppress(UsageError):
                self.run("settle", assignment.name, "nobodys")

    def open_desk(self, assignment):
        self.note(f"at the desk of {assignment.name}")
        return open_assignment(open_course(self.root), assignment.name)

    def review(self, assignment, patience=1.0):
        """Takes the step that each withheld grade names, or only some. Returns whether there was any."""
        commands, seen, shared = {}, set(), {}
        with self.open_desk(assignment) as record:
            first = record.record.last_id(), self.marks_in_rows
            for old in record.terms.maybe_was:
                commands[old] = partial(self.rename, old, assignment.name)
            for grade in () if commands else record.grades():
                student = self.world.who(grade.student)
                if grade.status == "graded" or student not in self.world.students:
                    continue
                if self.random.random() < patience:
                    grade = record.grade_of(grade.student) if grade.hand_in.key in seen else grade
                    seen.add(grade.hand_in.key)
                    self.note(f"{grade.student} is withheld: {grade.why}")
                    commands |= self._answer(assignment, student, record, grade, shared)
            has_decided = (record.record.last_id(), self.marks_in_rows) != first
        for command in commands.values():
            command()
        return has_decided or bool(commands)

    def rename(self, old, new):
        self.run("rename", old, new)
        if self.random.random() < 0.5:
            self.run("undo")
            self.run(*self.random.choice([("undo", "--reverse"), ("rename", old, new)]))

    def _answer(self, assignment, student, record, grade, shared):
        """Does what can be done at the desk, and returns the commands that remain, each once."""
        kinds, name = {reason.kind for reason in grade.reasons}, assignment.name
        true, page = self.truth.counted(assignment, student), self.world.pages[assignment]
        if "outdated" in kinds:
            return {"grade": lambda: self.run("grade", name)}
        if "zone" in kinds:
            return {"zone": self.set_zone}
        if "namesake" in kinds:
            return {"roster": self.list_class}
        if "nobodys" in kinds and page.stray:
            return {"stray": lambda: self.place_stray(assignment)}
        if true is None:
            return {}
        files = {*grade.hand_in.notebooks.values(), *grade.hand_in.files.values()}
        is_true_file = sha256(true.file).hexdigest() in files
        is_true_time = grade.hand_in.time == _in_utc(true.time)
        doubts = [reason for reason in grade.reasons if reason.subject and not reason.cell]
        if kinds & _ABOUT_TIME:
            last = max(assignment.handed_in(student), key=lambda hand_in: hand_in.sent)
            deadline = assignment.due + assignment.extensions.get(student, 0) * DAY
            if self.world.lms == "moodle" and assignment.deadlines_until < assignment.hand_ins_until:
                return {"grade": lambda: self.grade(assignment)}
            if self.world.lms == "canvas" and page.site.deadline(student) > deadline:
                return {student: lambda: self.pass_on_deadline(assignment, student)}
            asked = [true] if is_true_file and not is_true_time and last is true else []
            for doubted in (grade.hand_in, *grade.hand_ins):
                is_doubted = any(one.subject == doubted.key for one in doubts if one.kind in _ABOUT_TIME)
                if is_doubted and (doubted.is_time_inherited or not doubted.time):
                    sent = [one for one in assignment.handed_in(student) if one.is_in_lms != doubted.by_hand]
                    digests = doubted.notebooks.values()
                    asked = [one for one in sent if sha256(one.file).hexdigest() in digests][-1:] or asked
            for one in asked:
                return {one: partial(self.give_time, assignment, student, one.time)}
        if doubts and not (is_true_file and (is_true_time or not kinds & _ABOUT_TIME)):
            if any(one.is_in_lms and one.sent > assignment.hand_ins_until for one in assignment.hand_ins):
                return {"grade": lambda: self.grade(assignment)}  # Before an earlier file is put back.
            is_theirs = true.owners == page.party_of(student).members
            return {true: lambda: self.give(assignment, student, true)} if is_theirs else {}
        if doubts:
            true.is_draft &= "draft" not in kinds
            record.add(
                *(Settled(student=grade.student, kind=one.kind, subject=one.subject) for one in doubts)
            )
        if not grade.hand_in.problem:
            for question in assignment.questions():
                self._mark(assignment, question, true if is_true_file else None, record, grade, shared)
        return {}

    def _mark(self, assignment, question, true, record, grade, shared):
        """By what the desk shows. Answers that it calls equal are read once, and marked together."""
        cell = assignment.paper.topic, question.grade_id
        score, kinds = grade.scores[cell], {reason.kind for reason in grade.reasons if reason.cell == cell}
        if question in assignment.paper.tests:
            if kinds and true and assignment.tested(question, true.work) in assignment.overrides:
                self.enter(record, grade, score, assignment.share(question, true.work))
            elif kinds and true:
                drop_override(record, grade, cell)
        elif kinds or score.points is None:
            if (cell, score.answer) not in shared:
                shown = MarkedWork(record.course, grade).answer(*cell)
                shared[cell, score.answer] = merit(question, points_made_in(shown))
            if kinds == {"reworded"} and question.meaning == 0:
                keep_marks(record, cell)
            else:
                self.enter(record, grade, score, shared[cell, score.answer])

    def enter(self, record, grade, score, share):
        given = Given(frozenset(), float(share * int(score.question.points)), 0, "")
        self.note(f"marks {grade.student}'s {score.question.cell[1]} as {given.score}")
        if score.mark or self.random.random() < 0.8 or not self._mark_in_rows(grade, score, given.score):
            record.add(*facts_for(given, grade, score, "marker"))

    def _mark_in_rows(self, grade, score, points) -> bool:
        """As nbgrader's own tools do. False if they show no such row."""
        with closing(sqlite3.connect(self.root / "gradebook.db")) as db, db:
            count = db.execute(
                _MARK, (points, score.question.cell[1], grade.student, grade.assignment)
            ).rowcount
        self.marks_in_rows += count
        self.note("in nbgrader's rows" if count else "nbgrader has no such row")
        return bool(count)


def _in_utc(time):
    return time.replace(tzinfo=ZoneInfo(ZONE)).astimezone(UTC).replace(tzinfo=None)
