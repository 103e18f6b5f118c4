"""What each student's grade should be, worked out with none of the grader's code."""

import math
from dataclasses import dataclass, field
from itertools import product

from tests.record.homework import STUB, Homework

PERCENT_PER_DAY = 10


@dataclass
class Arrival:
    """A download, or one file by hand. `files` has each one's work and its hours past the due date."""

    files: dict
    edition: int | None = None  # None if by hand.
    is_undone: bool = False


@dataclass
class Model:
    arrivals: list = field(default_factory=list)
    marks: list = field(default_factory=list)  # Student, cell, the answer that was seen, score, out of.
    extensions: dict = field(default_factory=dict)
    dropped: set = field(default_factory=set)
    pair: tuple = ()

    def team(self, student):
        return self.pair if student in self.pair else (student,)

    def own(self, student):
        """The work that counts and its time. Only new work in the LMS replaces a file put in by hand."""
        edition, attempt, counted = 0, {}, None
        for arrival in self.arrivals:
            if arrival.is_undone or student not in arrival.files:
                continue
            work, hours = arrival.files[student]
            if arrival.edition is None:
                counted = work, attempt
            elif arrival.edition > edition:
                edition = arrival.edition
                if work != attempt.get("work"):
                    attempt = {"work": work}
                    counted = work, attempt
                attempt["hours"] = hours
        return counted and (counted[0], counted[1].get("hours"))

    def candidates(self, student):
        """More than one only in a group whose members handed in different things, which a person settles."""
        owns = [own for member in self.team(student) if (own := self.own(member))]
        return set(product({work for work, _ in owns}, {hours for _, hours in owns}))

    def mark(self, student, cell, work, *worth):
        self.marks += [(member, cell, seen(cell, work), *worth) for member in self.team(student)]

    def mark_on(self, student, cell, work, points):
        """The last on this answer. Once that number was accepted out of these points, it may stay so."""
        given = [each for each in self.marks if each[0] in self.team(student) and each[1] == cell]
        own = [each[3:] for each in given if each[2] == seen(cell, work)]
        if own and own[-1][1] != points and any(each[3:5] == (own[-1][0], points) for each in given):
            return (own[-1][0], points, "accepted"), True
        return (own[-1] if own else None), bool(given)

    def score(self, student, work, hours, homework: Homework):
        """The grade, or None if there can be none; and whether a review may hold it back."""
        passes = work.square == "right" or (work.square == "positive" and not homework.tests_negatives)
        questions = {
            "test_double": (4, 4),
            "test_square": (homework.square_points * passes, homework.square_points),
            **({"test_cube": (int(work.square != "wrong"), 1)} if homework.has_cube_test else {}),
            "why": (0 if work.why == STUB else None, homework.why_points),
        }
        total, may_wait = 0, False
        for cell, (auto, points) in questions.items():
            mark, was_marked = self.mark_on(student, cell, work, points)
            score = mark[0] if mark else auto if work.is_readable else None
            if score is None or score > points or (mark and mark[0] and mark[1] != points):
                return None, True
            total, may_wait = total + score, may_wait or (was_marked and (not mark or len(mark) > 2))
        extension = max(self.extensions.get(member, 0) for member in self.team(student))
        days = max(math.ceil((hours or 0) / 24 - extension), 0)
        most = sum(points for _, points in questions.values())
        return max(total - most * days * PERCENT_PER_DAY / 100, 0), may_wait

    def has_returned(self, student, work):
        """Whether the same files came more than once, so that a person may be asked which count."""
        live = [each for each in self.arrivals if not each.is_undone]
        return sum(each.files.get(student, (None,))[0] == work for each in live) > 1


def seen(cell, work):
    """What a mark on this cell is about."""
    if not work.is_readable:
        return work
    return work.why if cell == "why" else work.square if cell != "test_double" else ""
