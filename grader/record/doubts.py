"""Whether work is this student's, where that depends on more than their own facts."""

from collections.abc import Collection, Iterator, Sequence
from typing import TYPE_CHECKING

from grader.course.people import Person
from grader.engine.results import Cell
from grader.messages import Message
from grader.record.database import Record
from grader.record.facts import GROUP, Defined, Excused, Extension, HandIn, Settled, Stray
from grader.record.ledger import Ledger
from grader.record.terms import Reason, Terms

if TYPE_CHECKING:
    from grader.record.assignment import AssignmentRecord

NOBODYS, RENAMED = "nobodys", "renamed"


def doubts_about_owner(record: "AssignmentRecord", student: str, hand_in: HandIn) -> Iterator[Reason]:
    teams, values = record.teams, {"assignment": record.assignment, "student": student}
    if change := teams.change_since(student, hand_in):
        yield Reason(
            "regrouped",
            Message.of(
                "Their group changed after this was handed in. If the earlier list was wrong, run "
                "`grader groups {assignment} FILE --correct`. Settle the review to count this work "
                "for them.",
                **values,
            ),
            str(change.id),
        )
    if rival := teams.roster.namesakes.get((hand_in.lms or "", hand_in.lms_id)):
        yield Reason(
            "namesake",
            Message.of(
                "Only its name ties this work to them, and the work of {rival} has the same name. Run "
                "`grader roster FILE` with a list that has the LMS's ids.",
                rival=rival,
            ),
            f"{hand_in.lms_id}/{rival}",
        )
    for double in teams.roster.doubles_of(student):
        # Beside a stranger's, a namesake's own uploads raise no doubt: nobody has two accounts.
        has_work = teams.roster.work[double] and teams.roster.people[student] in teams.roster.listed
        if has_work or any(
            isinstance(fact, Extension | Excused) or (isinstance(fact, HandIn) and fact.by_hand)
            for fact in record.facts_of(double)
            if fact.intake not in record.record.ledger.undone
        ):
            yield Reason("namesake", listed_twice(student, double), double)
    for stray in record.strays():
        if set(stray.suspects) & set(teams.roster.ids_of(student)):
            yield Reason(
                NOBODYS,
                Message.of(
                    "The file {file} was not graded, and may be theirs too. If it should count, run "
                    "`grader grade {assignment} FILE --student {student}`.",
                    file=stray.file,
                    **values,
                ),
                stray.subject,
            )
    if not record.has_source and (heir := _graded_again(record, student, hand_in)):
        yield Reason(
            RENAMED,
            Message.of(
                "{assignment} has no source, and the same files were handed in for {heir}. If it was "
                "renamed, run `grader rename {assignment} {heir}`.",
                heir=heir,
                **values,
            ),
            heir,
        )


def listed_twice(student: str, double: str) -> Message:
    return Message.of(
        "{student} and {double} have one name and came from different lists, so they may be one student. "
        "Run `grader roster FILE` with a list that has both kinds of id.",
        student=student,
        double=double,
    )


def former_names(
    record: Record, known: Sequence[Defined], cells: Collection[Cell], settled: Sequence[Settled]
) -> list[str]:
    """An assignment that is renamed and edited at once looks new, without its due date and extensions."""
    ledger, ids = record.ledger, {grade_id for _, grade_id in cells}
    names = (
        {name for fact in known for name in fact.instead_of} if known else ledger.assignments_with(Defined)
    )
    return [
        name
        for name in sorted(names)
        if any(question.cell[1] in ids for fact in ledger.ever(Defined, name) for question in fact.questions)
        and not any(record.course.source(name).glob("*.ipynb"))
        and not Reason(RENAMED, Message(""), name).is_settled_by(settled)
    ]


def doubts_about_name(terms: Terms) -> Iterator[Reason]:
    for old in terms.maybe_was:
        message = Message.of(
            "{new} came when the source of {old} went, and has questions of it. If it was renamed, run "
            "`grader rename {old} {new}`; if not, `grader settle {new} renamed`.",
            old=old,
            new=terms.assignment,
        )
        yield Reason(RENAMED, message, old)


def doubts_about_missing(record: "AssignmentRecord") -> list[Reason]:
    """Why someone who seems to have handed in nothing may have. One command settles them all."""
    roster, teams, name = record.roster, record.teams, record.assignment
    hand_ins = record.record.ledger.standing(HandIn, name)
    doubts = {
        stray.subject: Message.of(
            "The file {file} belongs to nobody, and may be theirs. Grade it with --student.", file=stray.file
        )
        for stray in record.strays()
    }
    for person in roster.unlisted if roster.listed else ():
        if name in roster.work[person.student] and person.student not in roster.dropped:
            doubts[f"unlisted/{person.student}"] = Message.of(
                "{stranger} handed in work but is not on the class list, and may be this student. Run "
                "`grader roster FILE` with the LMS's ids.",
                stranger=person.student,
            )
    for student in {hand_in.student for hand_in in hand_ins if hand_in.student.startswith(GROUP)}:
        if teams.team(student) == [student]:
            doubts[student] = Message.of(
                "The work of {group} seems to be a group's. Name its members with `grader groups "
                "{name} FILE`.",
                group=student.removeprefix(GROUP),
                name=name,
            )
    # A group's files can bear its name and one member's id. Then no name in the download fits its id.
    named = [(one.name, roster.people.get(one.student)) for one in hand_ins if one.name and one.lms]
    fits = (not (own and own.name) or own.shares_a_name(Person(name=called)) for called, own in named)
    if named and not any(fits) and not teams.groups():
        doubts["groups"] = Message.of(
            "The work of {group} seems to be a group's. Name its members with `grader groups {name} FILE`.",
            group=named[0][0],
            name=name,
        )
    reasons = [
        Reason(
            NOBODYS,
            Message.of(
                "{doubt} Or count missing work as zero with `grader settle {name} nobodys`.",
                doubt=doubt,
                name=name,
            ),
            key,
        )
        for key, doubt in doubts.items()
    ]
    return [reason for reason in reasons if not reason.is_settled_by(list(record.terms.settled))]


def unclaimed(ledger: Ledger, terms: Terms) -> list[Stray]:
    """Those that nobody has handed in since, and that the teacher has not set aside."""
    if not (strays := ledger.standing(Stray, terms.assignment)):
        return []
    hand_ins = ledger.standing(HandIn, terms.assignment)
    digests = {
        digest: work.id
        for work in hand_ins
        for digest in (*work.notebooks.values(), work.given_file)
        if digest
    }
    # The teacher may have mended the file. Many students' uploads share a name, so those prove nothing.
    names = {name.rpartition("/")[2]: work.id for work in hand_ins if work.by_hand for name in work.uploads}
    settled = list(terms.settled)

    def is_claimed(stray: Stray) -> bool:
        if stray.notebooks:
            return all(digests.get(digest, 0) > stray.id for digest in stray.notebooks)
        return max(digests.get(stray.digest, 0), names.get(stray.file.rpartition("/")[2], 0)) > stray.id

    return [
        stray
        for stray in strays
        if not (is_claimed(stray) or Reason(NOBODYS, Message(""), stray.subject).is_settled_by(settled))
    ]


def _graded_again(record: "AssignmentRecord", student: str, hand_in: HandIn) -> str:
    ledger = record.record.ledger
    for name in sorted(ledger.assignments_with(HandIn) - {record.assignment}):
        for fact in (fact for one in record.roster.ids_of(student) for fact in ledger.about(name, one)):
            is_same = isinstance(fact, HandIn) and fact.notebooks and fact.contents == hand_in.contents
            if is_same and fact.intake not in ledger.undone:
                return name
    return ""
