"""The search over a class as the record has it."""

import logging
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from grader.course.folder import Course
from grader.course.release import AssignmentSource, load_source
from grader.errors import UsageError
from grader.messages import Message, tr
from grader.nbgrader_io import import_runs
from grader.nbgrader_io.opening import read_grades
from grader.notebook.notes import Unreadable
from grader.pages.similarity.ranking import rank_pairs
from grader.pages.similarity.reading import given_texts, read_work
from grader.pages.similarity.work import Pair, Work
from grader.record.grades import StudentGrade
from grader.record.stored import store_of
from grader.submissions.store import Lost

MAX_HAND_INS = 5_000  # Time and memory grow with the number of pairs.
_log = logging.getLogger(__name__)


def similar_pairs(course: Course, assignment: str) -> list[Pair]:
    """Strongest first. It changes no grade."""
    grades = read_grades(course, assignment)
    return pairs_among(course, load_source(course, assignment), grades)


def pairs_among(course: Course, source: AssignmentSource, grades: Sequence[StudentGrade]) -> list[Pair]:
    """A group's hand-in counts once, under the member who handed it in."""
    sharing: dict[str, list[StudentGrade]] = defaultdict(list)
    for grade in sorted(grades, key=lambda member: member.student != member.hand_in.student):
        sharing[grade.hand_in.key].append(grade)
    teams = {members[0].student: members for members in sharing.values()}
    if len(teams) > MAX_HAND_INS:
        raise UsageError(
            tr(
                "There are {count:,} hand-ins, and the search for similar work takes at most {most:,}.",
                count=len(teams),
                most=MAX_HAND_INS,
            )
        )
    works = list(_works(course, source, [members[0] for members in teams.values()]))
    solved = [text for text in given_texts(source.solutions) if text.is_code]
    given = [
        text for edition in (source.notebooks, *source.editions.values()) for text in given_texts(edition)
    ]
    return [_with_groups(pair, teams) for pair in rank_pairs(works, given, solved)]


def _works(course: Course, source: AssignmentSource, grades: Sequence[StudentGrade]) -> Iterator[Work]:
    store = store_of(course)
    for grade in grades:
        run, student = grade.run, grade.student
        # Stock nbgrader repairs nothing, so its notebook may not have the answers in their places.
        repaired = run.notebooks if run and run.engine != import_runs.ENGINE else {}
        try:
            handed_in, graded = store.get(grade.hand_in.notebooks), store.get(repaired)
            if not handed_in.keys() & source.notebooks.keys():
                raise Unreadable(
                    grade.hand_in.problem or Message.of("None of the assignment's notebooks is there.")
                )
            yield read_work(
                student, handed_in, source.notebooks, graded, run.cells if run else (), grade.group
            )
        except Unreadable as cause:
            _log.warning("%s", tr("{student} is not compared. {cause}", student=student, cause=cause))
        except Lost:
            text = tr(
                "{student} is not compared. A stored file is damaged: run `grader grade`.", student=student
            )
            _log.warning("%s", text)


def _with_groups(pair: Pair, teams: Mapping[str, Sequence[StudentGrade]]) -> Pair:
    groups = [
        tr(
            "{student} stands for group {group} ({members}).",
            student=student,
            group=team[0].group,
            members=", ".join(sorted(member.student for member in team)),
        )
        for student in pair.students
        if len(team := teams[student]) > 1
    ]
    return replace(pair, evidence=(*pair.evidence, *groups))
