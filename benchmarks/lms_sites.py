"""Stand-ins for four LMSs: what each lets a teacher download, and what it makes of an upload.

They follow Canvas's and Moodle's source code, and Blackboard's and Brightspace's help pages and the
downloads that others have described. They share nothing with `grader.lms`.
"""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import PurePosixPath

WORTH = 25  # Each assignment's points in the LMS.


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


@dataclass(frozen=True)
class Site:
    """One assignment in one LMS."""

    number: int
    title: str
    due: datetime
    parties: Sequence[Party]

    @property
    def students(self) -> list[Student]:
        return [student for party in self.parties for student in party.members]

    def download(self, now: datetime) -> dict[str, bytes]:
        raise NotImplementedError

    def sheet(self, now: datetime) -> bytes:
        raise NotImplementedError

    def groups(self) -> bytes:
        rows = [(each.login, party.group) for party in self.parties for each in party.members]
        return as_csv([("student", "group"), *rows])

    def grades_after(self, upload: bytes) -> dict[Student, float]:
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


def _written(time: datetime, form: str) -> str:
    return time.strftime(
        form.format(day=time.day, hour=time.hour % 12 or 12, half="AP"[time.hour >= 12] + "M")
    )


class Canvas(Site):
    def download(self, now: datetime) -> dict[str, bytes]:
        files = {}
        for party in self.parties:
            if attempts := party.until(now):
                student = party.members[-1]
                name = re.sub(r"\W", "", (party.group or f"{student.last}, {student.first}").lower())
                late = "_LATE" * (attempts[-1].time > self.due)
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
        points = ["    Points Possible", "", "", "", "", "3.00", f"{WORTH}.00"]
        rows = [
            [f"{each.last}, {each.first}", 4400 + each.number, each.school_id, each.login, "A", "2.00", ""]
            for each in self.students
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
            [each.last, 4400 + each.number, each.school_id, each.login, "A", party.group, party.number]
            for party in self.parties
            for each in party.members
        ]
        return as_csv([header, *rows])

    def grades_after(self, upload: bytes) -> dict[Student, float]:
        by_id = {str(4400 + each.number): each for each in self.students}
        rows = [row for row in _records(upload) if "Points Possible" not in row["Student"]]
        return {by_id[row["ID"]]: float(row[self._heading()]) for row in rows if row[self._heading()]}

    def readers_of(self, name: str, now: datetime) -> Sequence[Student]:
        ids = [int(part) for part in PurePosixPath(name).name.split("_") if part.isdecimal()][:2]
        for party in self.parties:
            first = self._attachment(party, now)
            if any(
                ids == [4400 + each.number, file] for each in party.members for file in (first, first + 1)
            ):
                return party.members
        return ()


class Moodle(Site):
    def _participant(self, student: Student) -> int:
        # Those of the first assignment are the ids of groups too.
        return 1000 * (self.number % 2) + student.number + 1

    def download(self, now: datetime) -> dict[str, bytes]:
        files = {}
        for party in self.parties:
            if attempts := party.until(now):
                student = party.members[0]
                name = party.group or f"{student.first} {student.last}"
                number = party.number + 3 if party.group else self._participant(student)
                files[f"{name.replace('_', ' ')}_{number}_assignsubmission_file/work.ipynb"] = attempts[
                    -1
                ].notebook
        return files

    def sheet(self, now: datetime) -> bytes:
        rows = []
        for party in self.parties:
            status, time = "No submission", "-"
            for attempt in party.until(now):
                status = "Draft (not submitted)" if attempt.is_draft else "Submitted for grading"
                status += " - 2 hours late" * (attempt.time > self.due)
                time = _written(attempt.time, "%A, {day} %B %Y, {hour}:%M {half}")
            rows += [
                {
                    "Identifier": f"Participant {self._participant(each)}",
                    "Full name": f"{each.first} {each.last}",
                    "Email address": f"{each.login}@example.org",
                    "Status": status,
                    **({"Group": party.group} if party.group else {}),
                    "Grade": "",
                    "Maximum grade": f"{WORTH}.00",
                    "Grade can be changed": "Yes",
                    "Last modified (submission)": time,
                    "Last modified (grade)": "-",
                    "Feedback comments": "An old comment.",
                }
                for each in party.members
            ]
        return as_csv([rows[0], *(row.values() for row in rows)])

    def grades_after(self, upload: bytes) -> dict[Student, float]:
        by_id = {f"Participant {self._participant(each)}": each for each in self.students}
        rows = _records(upload)
        if "Last modified (grade)" not in rows[0] or "Feedback comments" in rows[0]:
            raise ValueError("Moodle would refuse this file, or would overwrite newer comments.")
        grades = {by_id[row["Identifier"]]: float(row["Grade"]) for row in rows if row["Grade"]}
        return {student: grade for student, grade in grades.items() if 0 <= grade <= WORTH}

    def readers_of(self, name: str, now: datetime) -> Sequence[Student]:
        parts = name.partition("/")[0].split("_", 4)
        if parts[2:4] != ["assignsubmission", "file"]:
            return ()
        return [each for each in self.students if str(self._participant(each)) == parts[1]]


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
        return f"{self.title} [Total Pts: {WORTH} Score] |{self.number}"

    def sheet(self, now: datetime) -> bytes:
        header = ["Last Name", "First Name", "Username", "Student ID", "Last Access", "Availability"]
        rows = [
            [
                each.last,
                each.first,
                each.login,
                each.school_id,
                now,
                "Yes",
                "",
                "Needs Grading" * bool(party.until(now)),
            ]
            for party in self.parties
            for each in party.members
        ]
        total = "Total [Total Pts: up to 100 Score] |1"
        return as_csv([[*header, total, self._heading()], *rows], "\t", "utf-16")

    def grades_after(self, upload: bytes) -> dict[Student, float]:
        by_login = {each.login: each for each in self.students}
        cells = {by_login[row["Username"]]: row[self._heading()] for row in _records(upload)}
        return {student: float(cell) for student, cell in cells.items() if cell not in ("", "Needs Grading")}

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
        heading = f"{self.title} Points Grade <Numeric MaxPoints:{WORTH} Weight:10>"
        header = ["OrgDefinedId", "Username", "Last Name", "First Name", heading, "End-of-Line Indicator"]
        rows = [
            [f"#{each.school_id}", f"#{each.login}", each.last, each.first, "", "#"] for each in self.students
        ]
        return as_csv([header, *rows])

    def grades_after(self, upload: bytes) -> dict[Student, float]:
        by_id, rows = {(each.school_id, each.login): each for each in self.students}, _records(upload)
        (heading,) = (each for each in rows[0] if each.startswith(f"{self.title} Points Grade"))
        return {
            by_id[row["OrgDefinedId"].lstrip("#"), row["Username"].lstrip("#")]: float(row[heading])
            for row in rows
            if row[heading] and row["End-of-Line Indicator"] == "#"
        }

    def readers_of(self, name: str, now: datetime) -> Sequence[Student]:
        return next((each.members for each in self.parties if name.startswith(f"{self._ids(each)} - ")), ())


SITES = {"canvas": Canvas, "moodle": Moodle, "blackboard": Blackboard, "brightspace": Brightspace}
