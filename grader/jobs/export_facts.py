"""What an export to an LMS leaves in the record."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from grader.errors import UsageError
from grader.lms.lines import Choices, Line
from grader.lms.sheets import Held, Item
from grader.lms.spreadsheet import readings
from grader.lms.systems import Lms
from grader.messages import tr
from grader.record.assignment import AssignmentRecord
from grader.record.facts import Excused, Fact
from grader.record.in_lms import adopted, sighting, work_of
from grader.record.sheet_facts import Adopted, Exported, Sighted


def sent_and_found(record: AssignmentRecord, lms: Lms, item: Item, lines: Sequence[Line]) -> Iterator[Fact]:
    """What is new about each student: the value that we sent, or the one in the LMS that contradicts ours."""
    for line in (line for line in lines if line.is_known):
        student = line.entry.person.student
        last = next(reversed(record.exports(student)), None)
        if line.outcome == "excused" and not record.is_excused(student):
            yield Excused(student=student)
        known = sighting(record, student)
        if line.lms and line.news != (known.rows if known else ()):
            yield Sighted(student=student, rows=line.news)
        if line.differs:
            value = _their_value(line)
        elif line.outcome == "written":
            value = round(line.ours or 0, 2)
        elif last and last.kept and _is_over(last, line):
            value = None
        else:
            continue
        new = Exported(
            student=student,
            lms=lms.NAME,
            column=item.heading,
            value=value,
            kept=line.differs,
            share=line.share,
        )
        if not (last and _said_by(last) == _said_by(new)):
            yield new


def adoptions(record: AssignmentRecord, lines: Sequence[Line], choices: Choices) -> Iterator[Adopted]:
    """The teacher's decisions on which of the LMS's own grades count for the term."""
    theirs = {line.entry.person.student: line for line in lines if line.share is not None}
    for student in sorted(choices.keep):
        if student in choices.replace:
            raise UsageError(
                tr("For {student}, either count the LMS's grade or replace it.", student=student)
            )
        if student not in theirs:
            raise UsageError(
                tr(
                    "The sheet has no number for {student} that was entered in the LMS, and so none to keep.",
                    student=student,
                )
            )
        line, known = theirs[student], adopted(record, student)
        if not (known and known.share == line.share):
            yield Adopted(
                student=student, value=_their_value(line), share=line.share, work=work_of(record, student)
            )
    for student in sorted({*choices.unkeep, *choices.replace}.difference(choices.keep)):
        if known := adopted(record, student):
            yield Adopted(student=student, value=known.value, share=None)
    for line in lines:  # So that `undo` answers for this command, and not for the one before.
        if line.is_replacing and line.outcome == "written":
            yield Adopted(student=line.entry.person.student, value=_their_value(line), share=None)


def with_adoptions(record: AssignmentRecord, lines: Sequence[Line]) -> list[Line]:
    return [
        line
        if line.outcome == "written"
        else replace(line, counts=bool(adopted(record, line.entry.person.student)))
        for line in lines
    ]


def _is_over(kept: Exported, line: Line) -> bool:
    """Whether the LMS no longer holds that value, or it is a zero for no work."""
    return line.outcome == "missing" or bool(line.lms and not Held(line.theirs).equals(kept.value or 0))


def _their_value(line: Line) -> float | None:
    return next(iter(readings(line.theirs)), None)


def _said_by(fact: Exported) -> object:
    return fact.lms, fact.value, fact.kept, fact.share
