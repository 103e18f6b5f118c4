"""A class and its LMS as they truly are. The product sees only the files that the teacher takes from here."""

from collections import defaultdict
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from random import Random

from tests.lms import sites
from tests.lms.sites import Attempt, Party, Site, Student, as_csv
from tests.record.homework import SQUARES
from tests.record.model import DAY, Assignment, HandIn, Syllabus, Truth
from tests.record.paper import Paper, Work

ZONE = "America/New_York"
START = datetime(2026, 1, 12, 9)
MINUTE = timedelta(minutes=1)
_NAMES = [("Ada", "Sample"), ("Zoë", "Échantillon"), ("样本", "李"), ("Bo", "O'Sample"), ("Ada", "Sample")]


class Canvas(sites.Canvas):
    def _attachment(self, party, now):
        """As in Canvas, the ids of all students' files rise with time."""
        return 100_000 + 2 * ((party.until(now)[-1].time - START) // MINUTE)


class Moodle(sites.Moodle):
    def _participant(self, student):
        """No two assignments share one, but those of the first are the ids of groups too."""
        return 100 * (self.number % 10) + student.number + 1


SITES = {**sites.SITES, "canvas": Canvas, "moodle": Moodle}


@dataclass(frozen=True)
class Download:
    time: datetime
    files: bytes
    sheet: bytes
    times: dict[Student, datetime]  # Of each student's latest attempt.
    late: set[Student]


@dataclass
class Page:
    """All that there is of one assignment outside the course's folder."""

    site: Site
    releases: list[tuple[Paper, str]] = field(default_factory=list)
    downloads: list[Download] = field(default_factory=list)
    exported: dict[Student, list[float]] = field(default_factory=lambda: defaultdict(list))
    contested: dict[Student, float] = field(default_factory=dict)  # Entered by hand, and seen by an export.
    completed: set[Student] = field(default_factory=set)  # Whose part mark Canvas has made full points.
    seen_until: datetime = datetime.min  # When an export last had Moodle's sheet, and a row for everyone.
    are_groups_given: bool = False
    stray: HandIn | None = None  # A file with no name on it, which the teacher has yet to ask about.

    @property
    def has_groups(self):
        return any(party.group for party in self.site.parties)

    def party_of(self, student):
        return next(party for party in self.site.parties if student in party.members)

    def change(self, party, **changes):
        parties = (
            replace(party, **changes) if one.number == party.number else one for one in self.site.parties
        )
        self.site.parties = [one for one in parties if one.members]


class World:
    def __init__(
        self, lms: str, random: Random, syllabus: Syllabus, assignments: int, is_plain: bool = False
    ):
        """A plain class has no namesakes and no groups."""
        self.lms, self.random, self.now = lms, random, START
        self.students = [Student(number, *name) for number, name in enumerate(_NAMES[: 4 if is_plain else 5])]
        self.is_zone_set = True  # In the course's settings.
        self.everyone = list(self.students)  # With those who leave.
        self.truth, self.pages = Truth(syllabus, [], self.students), {}
        days = random.sample([3, 6, 9][:assignments], assignments)  # Not in the order of their names.
        for index, topic in enumerate(["alpha", "beta", "gamma"][:assignments]):
            assignment = Assignment(
                f"hw{index + 1}", START.replace(hour=17) + days[index] * DAY, Paper(topic)
            )
            parties = [Party(one.number, (one,), None, ()) for one in self.students]
            if not is_plain and random.random() < 0.35:
                order = tuple(random.sample(self.students, 5))
                parties = [Party(0, order[:2], "Team Red", ()), Party(1, order[2:], "Team Blue", ())]
            title = random.choice(
                [f"HW {index + 1}", f"Homework {index + 1}", f"hw1{index}", assignment.name]
            )
            worth = random.choice([assignment.most(), 25, 1000])
            self.truth.assignments.append(assignment)
            self.pages[assignment] = Page(SITES[lms](7000 + index, title, assignment.due, parties, worth))
            if lms == "canvas":
                self.pages[assignment].site.grades_members_apart = random.random() < 0.5
                assignment.deadlines_until = datetime.max

    def wait(self):
        """Some hours, or until just before or after a time at which a penalty changes."""
        later, grace = self.now + self.random.randrange(5, 300) * MINUTE, self.truth.syllabus.grace_minutes
        edge = later.replace(hour=17, minute=0) + self.random.choice([-1, 0, 1, grace, grace + 1]) * MINUTE
        self.now = edge if self.now < edge < later + 120 * MINUTE else later

    def write(self, assignment: Assignment, student: Student, is_readable: bool = True) -> HandIn:
        """A new version of their party's work, on any release of the assignment."""
        random, page = self.random, self.pages[assignment]
        self.now += MINUTE
        owners = page.party_of(student).members
        earlier = [one.work for one in assignment.hand_ins if one.owners == owners and one.work]
        code = [(random.choice(list(SQUARES)), f"{self.now:%j.%H%M}") for _ in range(2)]
        points = {
            key: tuple(f"{key}{cell}{random.randrange(2)}" for cell in range(random.choice([0, 1, 1, 1, 2])))
            for key in ("signs", "growth")
        }
        if earlier:
            code[0] = random.choice([code[0], earlier[-1].code[0]])
            points = {key: random.choice([points[key], earlier[-1].points_made[key]]) for key in points}
        work = Work(tuple(code), points)
        file = work.file(*random.choice(page.releases))
        return HandIn(self.now, self.now, owners, *((work, file) if is_readable else (None, file[:-20])))

    def upload(self, assignment: Assignment, hand_in: HandIn):
        page = self.pages[assignment]
        party = page.party_of(hand_in.owners[0])
        page.change(
            party, attempts=(*party.attempts, Attempt(hand_in.time, hand_in.file, 0, hand_in.is_draft))
        )
        assignment.hand_ins.append(hand_in)

    def download(self, assignment: Assignment) -> Download:
        self.now += MINUTE
        page, now = self.pages[assignment], self.now
        site = page.site
        times = {
            one: party.attempts[-1].time for party in site.parties if party.attempts for one in party.members
        }
        late = {one for one, time in times.items() if time > site.deadline(one)}
        page.downloads.append(Download(now, site.zipped(now), site.sheet(now), times, late))
        return page.downloads[-1]

    def ids(self, student: Student) -> dict[str, str]:
        own = {"canvas": {"canvas id": 4400}, "brightspace": {"brightspace id": 9000}}.get(self.lms, {})
        return {
            "username": student.login,
            "student number": student.school_id,
            "email": f"{student.login}@example.org",
            **{column: str(first + student.number) for column, first in own.items()},
        }

    def class_list(self, students, columns=None) -> bytes:
        columns = columns or list(self.ids(students[0]))
        rows = [[f"{one.first} {one.last}", *map(self.ids(one).get, columns)] for one in students]
        return as_csv([["name", *columns], *rows])

    def who(self, known_as: str) -> Student | None:
        """The person behind an id that the product uses."""
        for student in self.everyone:
            ids = {*self.ids(student).values()}
            if self.lms == "moodle":
                ids |= {str(page.site._participant(student)) for page in self.pages.values()}
            if known_as in ids:
                return student
        return None
