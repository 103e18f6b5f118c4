"""A term in which things happen in any order, in a world that the product cannot see.

After each upload, every grade that we put into the LMS is the true one. At the term's end, when the teacher
has taken every step that was named, none is still withheld. All is real but the kernel and the clock.

A few things no file shows, so the product cannot know them. Here they never happen in silence:

- Work counts from the first download that holds it. Only Moodle's sheet shows it before then; once an export
  has seen it there, the final grade must wait.
- Canvas and Moodle give only the last attempt. With a cut-off, one is graded before a late one replaces it.
- No download says who was in a group. Its work is graded before it changes, and the new list is given once
  after, and before any email.
- Only Moodle shows a student's own deadline. Elsewhere the teacher gives it with `extend`; on Canvas, which
  flags by it, only before work that misses it, an email, or the final grades.
- An excuse in the LMS is followed by an export, or by `excuse`.
- A Moodle download comes with the worksheet of its own time, or with none; before the final grades, with one.
- Moodle's worksheet has no title. An empty one is not mistaken for that of work which was all emailed.
- No file shows Canvas's late policy or a Complete/Incomplete column. The teacher turns neither on after
  answering. A script is not asked about the column, so its first part marks there become full points. The
  next export must say so, and the term must end right.
"""

import logging
import tempfile
from collections import Counter
from contextlib import contextmanager
from pathlib import Path
from random import Random
from unittest import mock

import sqlalchemy
import time_machine

from tests.record.instructor import Instructor
from tests.record.model import DAY, Syllabus
from tests.record.moves import Term, any_syllabus
from tests.record.oracle import Oracle
from tests.record.teacher import score_here
from tests.record.world import SITES, START, World


@contextmanager
def _without_waiting_for_the_disk():
    def hurry(connection, _):
        connection.execute("pragma synchronous = off")

    sqlalchemy.event.listen(sqlalchemy.Engine, "connect", hurry)
    try:
        yield
    finally:
        sqlalchemy.event.remove(sqlalchemy.Engine, "connect", hurry)


@contextmanager
def instructor(world):
    """A failure shows all that happened before it."""
    with (
        tempfile.TemporaryDirectory() as top,
        time_machine.travel(START, tick=False) as clock,
        mock.patch("grader.jobs.batch.score_class", score_here),
        mock.patch.object(logging.getLogger("grader"), "handlers", [logging.NullHandler()]),
        mock.patch.object(logging.getLogger("grader"), "propagate", False),
        mock.patch("grader.cli.export._is_attended", lambda: not teacher.is_scripted),
        mock.patch("typer.confirm", lambda question: teacher.confirms(question)),
        _without_waiting_for_the_disk(),
    ):
        teacher = Instructor(world, Path(top), clock)
        try:
            teacher.configure()
            for assignment in world.pages:
                teacher.write_source(assignment)
                teacher.release(assignment)
            yield teacher
        except Exception as error:
            error.add_note("\n".join(teacher.log))
            raise


def play(seed: int, steps: int, tally: Counter) -> None:
    """One term. The seeds take the LMSs in turn."""
    random = Random(seed)
    syllabus = any_syllabus(random, random.choice([None, 2]))
    with instructor(World(list(SITES)[seed % 4], random, syllabus, random.choice([2, 2, 3]))) as teacher:
        term = Term(teacher, tally)
        term.begin()
        for _ in range(steps):
            tally["steps"] += 1
            term.step()
        term.end()
        tally["commands"] += len(teacher.commands)


def clean_week(lms: str, is_scripted: bool = False) -> tuple[Counter, list[tuple[str, ...]]]:
    """All hand in, and the teacher marks. One is late, unless a script runs it. Returns the tally, and
    the week's commands."""
    world = World(lms, Random(0), Syllabus(late_percent_per_day=10), 1, is_plain=True)
    with instructor(world) as teacher:
        (assignment, page), tally = *world.pages.items(), Counter()
        teacher.commands.clear()
        teacher.is_scripted = is_scripted
        teacher.run("roster", teacher.save("sheet.csv", page.site.sheet(world.now)))
        teacher.set_due(assignment)
        for student in world.students:
            world.now += DAY / 2 if is_scripted else DAY
            world.upload(assignment, world.write(assignment, student))
        teacher.grade(assignment)
        teacher.review(assignment)
        Oracle(teacher, tally).export(assignment, *([] if lms == "moodle" else ["--column", page.site.title]))
        return tally, teacher.commands
