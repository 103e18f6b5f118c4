"""Stand-ins for four LMSs: what each lets a teacher download, and what it makes of an upload.

They follow Canvas's and Moodle's source code, and Blackboard's and Brightspace's help pages and the
downloads that others have described. They import nothing of the product.

    site = Canvas(7001, "Homework 1", due, parties)
    site.zipped(now), site.sheet(now)     # the two downloads
    site.upload(exported_bytes)           # changes site.grades, as the LMS would
    site.edit(student, 9)                 # by hand in the LMS; also EXCUSED, or None to clear it
    site.extensions[student] = later      # a deadline of their own
    site.locked.add(student)              # Moodle's locked grade, Canvas's unassigned student
"""

import csv
import io
import re
import zipfile
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import PurePosixPath

WORTH = 25  # An assignment's points in the LMS, unless it is given others.
EXCUSED = "excused"


@dataclass(frozen=True)
class Student:
    number: int
    first: str
    last: str

    @property
    def login(self) -> str:
        return f"s_{self.number:03}"

    @property
    def school_id(self) -> str:
        return f"0077{self.number:03}"


@dataclass(frozen=True)
class Attempt:
    time: datetime  # In the school's zone.
    notebook: bytes
    points: int | None  # None if the file is cut off.
    is_draft: bool = False


@dataclass(frozen=True)
class Party:
    """A student, or a group."""

    number: int
    members: tuple[Student, ...]
    group: str | None
    attempts: tuple[Attempt, ...]

    def until(self, now: datetime) -> list[Attempt]:
        return [attempt for attempt in self.attempts if attempt.time <= now]


@dataclass
class Site:
    """One assignment in one LMS. Change `parties` as students hand in or change groups."""

    number: int
    title: str
    due: datetime
    parties: Sequence[Party]
    worth: float = WORTH
    grades: dict[Student, float | str] = field(default_factory=dict)
    extensions: dict[Student, datetime] = field(default_factory=dict)
    locked: set[Student] = field(default_factory=set)

    @property
    def students(self) -> list[Student]:
        return [student for party in self.parties for student in party.members]

    def download(self, now: datetime) -> dict[str, bytes]:
        raise NotImplementedError

    def zipped(self, now: datetime) -> bytes:
        """The download, with its files dated when it was made."""
        content = io.BytesIO()
        with zipfile.ZipFile(content, "w") as archive:
            for name, data in self.download(now).items():
                archive.writestr(zipfile.ZipInfo(name, now.timetuple()[:6]), data)
        return content.getvalue()

    def sheet(self, now: datetime) -> bytes:
        raise NotImplementedError

    def edit(self, student: Student, grade: float | str | None) -> None:
        if grade is None:
            self.grades.pop(student, None)
        else:
            self.grades[student] = grade

    def deadline(self, student: Student) -> datetime:
        return self.extensions.get(student, self.due)

    def _shown(self, student: Student, excused: str, form: str = ",.2f") -> str:
        grade = self.grades.get(student)
        return "" if grade is None else excused if grade == EXCUSED else format(grade, form)

    def groups(self) -> bytes:
        rows = [(student.login, party.group) for party in self.parties for student in party.members]
        return as_csv([("student", "group"), *rows])

    def upload(self, file: bytes) -> None:
        raise NotImplementedError

    def readers_of(self, name: str, now: datetime) -> Sequence[Student]:
        """Who gets this file of an uploaded zip of feedback."""
        raise NotImplementedError


def as_csv(rows: Iterable[Iterable[object]], delimiter: str = ",", encoding: str = "utf-8-sig") -> bytes:
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(rows)
    return text.getvalue().encode(encoding)


def _records(upload: bytes) -> list[dict[str, str]]:
    return list(csv.DictReader(io.StringIO(upload.decode("utf-8-sig"), newline="")))


def _number(cell: str) -> float | None:
    return float(cell.replace(",", "")) if cell else None


def _written(time: datetime, form: str) -> str:
    return time.strftime(
        form.format(day=time.day, hour=time.hour % 12 or 12, half="AP"[time.hour >= 12] + "M")
    )


@dataclass
class Canvas(Site):
    is_pass_fail: bool = False  # Complete/Incomplete, which the sheet shows as points.
    grades_members_apart: bool = False  # Otherwise a grade for one member is the whole group's.
    late_percent: int = 0  # Its own late policy, for work of any lateness. The sheet does not show it.

    def edit(self, student: Student, grade: float | str | None) -> None:
        if self.is_pass_fail and grade not in (None, EXCUSED):
            grade = self.worth if float(grade or 0) > 0 else 0
        (party,) = (party for party in self.parties if student in party.members)
        if (
            grade not in (None, EXCUSED)
            and not self.is_pass_fail
            and party.attempts
            and party.attempts[-1].time > self.deadline(student)
        ):
            grade = max(grade - self.worth * self.late_percent / 100, 0)
        alone = self.grades_members_apart or grade == EXCUSED
        for member in [student] if alone else party.members:
            if member == student or self.grades.get(member) != EXCUSED:
                super().edit(member, grade)

    def download(self, now: datetime) -> dict[str, bytes]:
        files = {}
        for party in self.parties:
            if attempts := party.until(now):
                student = party.members[-1]
                name = re.sub(r"\W", "", (party.group or f"{student.last}, {student.first}").lower())
                late = "_LATE" if attempts[-1].time > self.deadline(student) else ""
                again = f"-{len(attempts) - 1}" * (len(attempts) > 1)
                head = f"{name}{late}_{4400 + student.number}"
                attachment = self._attachment(party, now)
                files[f"{head}_{attachment}_work{again}.ipynb"] = attempts[-1].notebook
                files[f"{head}_{attachment + 1}_notes{again}.pdf"] = b"%PDF"
        return files

    def _attachment(self, party: Party, now: datetime) -> int:
        return 100_000 * self.number + 10_000 * len(party.until(now)) + 2 * party.number

    def sheet(self, now: datetime) -> bytes:
        header = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Quiz (1)", self._heading()]
        points = ["    Points Possible", "", "", "", "", "3.00", f"{self.worth:,.2f}"]
        rows = [
            [
                f"{student.last}, {student.first}",
                4400 + student.number,
                student.school_id,
                student.login,
                "A",
                "2.00",
            ]
            + ["N/A" if student in self.locked else self._shown(student, "EX")]
            for student in self.students
        ]
        return as_csv([header, points, *rows, ["Student, Test", 9, "", "ab12" * 10, "A", "", ""]])

    def _heading(self) -> str:
        return f"{self.title} ({self.number})"

    def groups(self) -> bytes:
        header = [
            "name",
            "canvas_user_id",
            "user_id",
            "login_id",
            "sections",
            "group_name",
            "canvas_group_id",
        ]
        rows = [
            [
                student.last,
                4400 + student.number,
                student.school_id,
                student.login,
                "A",
                party.group,
                party.number,
            ]
            for party in self.parties
            for student in party.members
        ]
        return as_csv([header, *rows])

    def upload(self, file: bytes) -> None:
        """Each cell is posted, a blank too."""
        by_id = {str(4400 + student.number): student for student in self.students}
        by_login = {student.login: student for student in self.students}
        for row in _records(file):
            student = by_id.get(row["ID"]) or by_login.get(row["SIS Login ID"])
            cell = row.get(self._heading(), row.get(self.title))
            if student and student not in self.locked and cell is not None:
                self.edit(student, EXCUSED if cell.upper() == "EX" else _number(cell))

    def readers_of(self, name: str, now: datetime) -> Sequence[Student]:
        ids = [int(part) for part in PurePosixPath(name).name.split("_") if part.isdecimal()][:2]
        for party in self.parties:
            first = self._attachment(party, now)
            if any(
                ids == [4400 + student.number, file]
                for student in party.members
                for file in (first, first + 1)
            ):
                return party.members
        return ()


@dataclass
class Moodle(Site):
    """It has no way to excuse a student in the worksheet."""

    reads_group_ids: bool = True  # In a zip of feedback for groups. Older versions read participants.
    overrides: dict[Student, datetime] = field(default_factory=dict)  # Due dates, shown in their own column.

    def deadline(self, student: Student) -> datetime:
        return self.extensions.get(student, self.overrides.get(student, self.due))

    def _group(self, party: Party) -> int:
        return party.number + 3

    def _participant(self, student: Student) -> int:
        # Those of the first assignment are the ids of groups too.
        return 1000 * (self.number % 2) + student.number + 1

    def download(self, now: datetime) -> dict[str, bytes]:
        files = {}
        for party in self.parties:
            if attempts := party.until(now):
                student = party.members[0]
                name = party.group or f"{student.first} {student.last}"
                number = self._group(party) if party.group else self._participant(student)
                files[f"{name.replace('_', ' ')}_{number}_assignsubmission_file/work.ipynb"] = attempts[
                    -1
                ].notebook
        return files

    def sheet(self, now: datetime) -> bytes:
        rows = [self._row(student, party, now) for party in self.parties for student in party.members]
        return as_csv([rows[0], *(row.values() for row in rows)])

    def _row(self, student: Student, party: Party, now: datetime) -> dict[str, str]:
        def written(time: datetime) -> str:
            return _written(time, "%A, {day} %B %Y, {hour}:%M {half}")

        status, time = ["No submission"], "-"
        for attempt in party.until(now):
            status = ["Draft (not submitted)" if attempt.is_draft else "Submitted for grading"]
            if attempt.time > self.deadline(student):
                status.append("2 hours late")
            time = written(attempt.time)
        if student in self.extensions:
            status.append(f"Extension granted until: {written(self.extensions[student])}")
        due = written(self.overrides.get(student, self.due))
        return {
            "Identifier": f"Participant {self._participant(student)}",
            "Full name": f"{student.first} {student.last}",
            "Email address": f"{student.login}@example.org",
            "Status": " - ".join(status),
            **({"Allow submissions from": "", "Due date": due, "Cut-off date": ""} if self.overrides else {}),
            **({"Group": party.group} if party.group else {}),
            "Grade": self._shown(student, "", ".2f"),
            "Maximum grade": f"{self.worth:.2f}",
            "Grade can be changed": "No" if student in self.locked else "Yes",
            "Last modified (submission)": time,
            "Last modified (grade)": "-",
            "Feedback comments": "An old comment.",
        }

    def upload(self, file: bytes) -> None:
        """It skips, without a word, a grade that is blank, locked or out of range."""
        by_id = {f"Participant {self._participant(student)}": student for student in self.students}
        rows = _records(file)
        if "Last modified (grade)" not in rows[0] or "Feedback comments" in rows[0]:
            raise ValueError("Moodle would refuse this file, or would overwrite newer comments.")
        for row in rows:
            student, grade = by_id.get(row["Identifier"]), _number(row["Grade"])
            if student and student not in self.locked and grade is not None and 0 <= grade <= self.worth:
                self.edit(student, grade)

    def readers_of(self, name: str, now: datetime) -> Sequence[Student]:
        parts = name.partition("/")[0].split("_", 4)
        if parts[2:4] != ["assignsubmission", "file"]:
            return ()
        if self.reads_group_ids and any(party.group for party in self.parties):
            groups = {str(self._group(party)): party.members for party in self.parties if party.group}
            return groups.get(parts[1], ())
        return [student for student in self.students if str(self._participant(student)) == parts[1]]


class Blackboard(Site):
    def download(self, now: datetime) -> dict[str, bytes]:
        files = {}
        for party in self.parties:
            student = party.members[0]
            name = party.group or f"{student.first} {student.last} ({student.login})"
            for attempt in party.until(now):
                head = f"{self.title}_{party.group or student.login}_attempt_{attempt.time:%Y-%m-%d-%H-%M-%S}"
                time = _written(attempt.time, "%A, %B {day}, %Y {hour}:%M:%S {half} EST")
                files[f"{head}_work.ipynb"] = attempt.notebook
                files[f"{head}.txt"] = (
                    f"Name: {name}\nAssignment: {self.title}\n"
                    f"Date Submitted: {time}\n"
                    f"Current Grade: Needs Grading\n\nFiles:\n\tFilename: {head}_work.ipynb\n"
                ).encode()
        return files

    def _heading(self) -> str:
        return f"{self.title} [Total Pts: {self.worth:,g} Score] |{self.number}"

    def sheet(self, now: datetime) -> bytes:
        header = ["Last Name", "First Name", "Username", "Student ID", "Last Access", "Availability"]
        rows = [
            [
                student.last,
                student.first,
                student.login,
                student.school_id,
                now,
                "Yes",
                "",
                self._shown(student, "Exempt") or ("Needs Grading" if party.until(now) else ""),
            ]
            for party in self.parties
            for student in party.members
        ]
        total = "Total [Total Pts: up to 100 Score] |1"
        return as_csv([[*header, total, self._heading()], *rows], "\t", "utf-16")

    def upload(self, file: bytes) -> None:
        """A column without its id makes a new one. A blank is taken to clear the grade, as the worst case."""
        by_login = {student.login: student for student in self.students}
        for row in _records(file):
            cell = row.get(self._heading())
            if row["Username"] in by_login and cell not in (None, "Needs Grading", "Exempt"):
                self.edit(by_login[row["Username"]], _number(cell or ""))

    def readers_of(self, name: str, now: datetime) -> Sequence[Student]:
        return ()


class Brightspace(Site):
    def _ids(self, party: Party) -> str:
        return f"{(500 if party.group else 9000) + party.number}-{self.number}"

    def download(self, now: datetime) -> dict[str, bytes]:
        files = {"index.html": b"<html></html>"}
        for party in self.parties:
            student = party.members[0]
            for attempt in party.until(now):
                time = _written(attempt.time, "%b {day}, %Y {hour}%M {half}")
                name = party.group or f"{student.first} {student.last}"
                files[f"{self._ids(party)} - {name} - {time}/work.ipynb"] = attempt.notebook
        return files

    def sheet(self, now: datetime) -> bytes:
        heading = f"{self.title} Points Grade <Numeric MaxPoints:{self.worth:g} Weight:10>"
        header = ["OrgDefinedId", "Username", "Last Name", "First Name", heading, "End-of-Line Indicator"]
        rows = [
            [
                f"#{student.school_id}",
                f"#{student.login}",
                student.last,
                student.first,
                self._shown(student, "Exempt", "g"),
                "#",
            ]
            for student in self.students
        ]
        return as_csv([header, *rows])

    def upload(self, file: bytes) -> None:
        by_login = {student.login: student for student in self.students}
        for row in _records(file):
            student = by_login.get(row["Username"].lstrip("#"))
            for heading, cell in row.items():
                is_ours = heading.startswith(f"{self.title} Points Grade") and cell not in ("", "Exempt")
                if student and is_ours and row["End-of-Line Indicator"] == "#":
                    self.edit(student, float(cell))

    def readers_of(self, name: str, now: datetime) -> Sequence[Student]:
        return next(
            (student.members for student in self.parties if name.startswith(f"{self._ids(student)} - ")), ()
        )


SITES = {"canvas": Canvas, "moodle": Moodle, "blackboard": Blackboard, "brightspace": Brightspace}
