"""One student's story in one assignment: every fact in order, and why the grade is what it is."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from grader.messages import tr
from grader.record import facts as kinds
from grader.record.assignment import AssignmentRecord
from grader.record.facts import Fact, HandIn, Intake
from grader.record.grades import StudentGrade
from grader.record.in_lms import read_in_lms
from grader.record.lateness import clock
from grader.record.scores import Score
from grader.record.sheet_facts import Adopted, Exported, Sighted


def tell(record: AssignmentRecord, student: str) -> Iterator[str]:
    grade, roster, undone = record.grade_of(student), record.roster, record.terms.undone
    name = roster.people[student].name if student in roster.people else ""
    own = record.facts_of(student)
    yield f"{student} ({name}), {record.assignment}" if name else f"{student}, {record.assignment}"
    if group := record.teams.group_of(student):
        yield tr(
            "In the group {group}: {members}", group=group, members=", ".join(record.teams.members(student))
        )
    if record.is_excused(student):
        yield tr("Excused: this counts neither for nor against them.")
    if grade:
        yield from _grade(grade)
    elif student in roster.dropped:
        yield tr("Dropped, and so in no export.")
    elif not any(isinstance(fact, kinds.Scored) for fact in own):
        yield tr("Handed in nothing.")
    if (in_lms := read_in_lms(record, student, grade).text) not in (grade.why if grade else ""):
        yield in_lms
    shared = record.facts_of("")
    used = {fact.intake for fact in (*own, *(fact for fact in shared if isinstance(fact, kinds.Due)))}
    shared = [
        f for f in shared if isinstance(f, kinds.Due) or (isinstance(f, kinds.Undone) and f.target in used)
    ]
    distinct = {hand_in.key for hand_in in record.history(student).hand_ins}
    hand_ins = [f for f in own if isinstance(f, HandIn) and (f.key in distinct or f.intake in undone)]
    numbers = {fact.key: number for number, fact in enumerate(hand_ins, 1)}
    numbers |= {fact.work: numbers[fact.key] for fact in reversed(hand_ins)}
    sources = {fact.id: fact.source for fact in record.record.ledger.ever(Intake)}
    story = _Story(sources, numbers, grade, record.terms.policy.zone)
    yield ""
    yield tr("History")
    for fact in sorted([*own, *shared], key=lambda fact: fact.id):
        if parts := [part for part in story.said(fact) if part]:
            text = "; ".join([*parts, tr("undone")] if fact.intake in undone else parts)
            yield f"  {clock(fact.at, story.zone)}  {fact.who}: {text}"


def _grade(grade: StudentGrade) -> Iterator[str]:
    if grade.score is None:
        yield tr("No grade yet. {why}", why=grade.why)
    else:
        yield tr("Grade: {score:g} of {most:g}", score=grade.score, most=grade.max_score)
    width = max((len(score.question.cell[1]) for score in grade.graded_scores), default=0)
    for score in grade.graded_scores if grade.run else ():
        points = "-" if score.points is None else f"{score.points:g}"
        worth = tr("{points:>4} of {most:<4g}", points=points, most=score.question.points)
        yield f"  {score.question.cell[1]:<{width}}  {worth} {'; '.join(_origin(score))}"
        if score.result and score.result.state not in ("right", "not attempted"):
            yield from (f"      {line}" for line in score.result.message.splitlines())
    if grade.lateness.lines:
        cost = sum(grade.penalties.values())
        price = tr("Points deducted: {cost:g}.", cost=cost) if cost else tr("It costs nothing.")
        yield f"  {grade.lateness.text} {price}"
    yield from (
        f"  {tr('Note: {text}', text=note.text)}" for note in grade.notes if note.text not in grade.why
    )


def _origin(score: Score) -> Iterator[str]:
    if score.mark:
        yield tr("marked by {who}", who=score.mark.who)
        if score.mark.extra:
            yield tr("{points:g} extra", points=score.mark.extra)
        yield from (f"{item.points:+g} {item.text}" for item in score.items)
    if result := score.result:
        found = f"{result.state} ({', '.join(result.mistakes)})" if result.mistakes else result.state
        yield tr("the test found it {found}", found=found) if score.mark else found
    elif not score.mark:
        yield tr("no answer") if score.auto is not None else tr("not marked yet")


@dataclass(frozen=True)
class _Story:
    sources: Mapping[int, str]  # Of each intake.
    numbers: Mapping[str, int]  # Of each hand-in, by its key and by its work.
    grade: StudentGrade | None
    zone: str

    def said(self, fact: Fact) -> Iterator[str]:
        """The parts of its line; none if it gets no line."""
        grade, source = self.grade, self.sources.get(fact.intake, "-")
        match fact:
            case HandIn() if fact.key not in self.numbers:
                yield tr("the same files again in {source}", source=source)
                yield from self._details(fact)
            case HandIn():
                yield (
                    tr("hand-in {number} on the server", number=self.numbers[fact.key])
                    if fact.on_server
                    else tr("hand-in {number} from {source}", number=self.numbers[fact.key], source=source)
                )
                if grade and grade.student != fact.student:
                    yield tr("uploaded for {student}", student=fact.student)
                for name, digest in fact.notebooks.items():
                    yield tr("{name}.ipynb (receipt {receipt})", name=name, receipt=digest[:12])
                yield ", ".join(fact.files)
                yield tr("unreadable") if fact.problem else ""
                yield from self._details(fact)
                yield tr("THIS ONE COUNTS") if grade and grade.hand_in.key == fact.key else ""
            case kinds.Details():
                yield tr("updated hand-in {number}", number=self.numbers.get(fact.hand_in, "?"))
                yield from self._details(fact)
            case kinds.Run() if fact.cells:
                if fact.engine == "nbgrader":
                    ran = tr("ran hand-in {number} with nbgrader: {earned:g} of {most:g}")
                else:
                    ran = tr("ran hand-in {number}: {earned:g} of {most:g}")
                yield ran.format(
                    number=self.numbers.get(fact.work, "?"),
                    earned=sum(cell.score or 0 for cell in fact.cells),
                    most=sum(cell.max_score for cell in fact.cells),
                )
                yield tr("this run counts") if grade and grade.run == fact else ""
            case kinds.Mark():
                if fact.score is not None:
                    yield tr(
                        "marked {question}: {score:g} of {most:g}",
                        question=fact.cell[1],
                        score=fact.score,
                        most=fact.out_of,
                    )
                else:
                    yield (
                        tr("marked {question}", question=fact.cell[1])
                        if fact.items or fact.extra
                        else tr("took the mark of {question} away", question=fact.cell[1])
                    )
                yield tr("ticked {count} of the rubric's items", count=len(fact.items)) if fact.items else ""
                yield tr("{points:g} extra", points=fact.extra) if fact.extra else ""
            case kinds.Comment():
                yield (
                    tr("commented on {question}: {text}", question=fact.cell[1], text=fact.text)
                    if fact.text
                    else tr("took the comment on {question} away", question=fact.cell[1])
                )
            case kinds.Chosen():
                yield tr("chose hand-in {number}", number=self.numbers.get(fact.hand_in, "?"))
            case kinds.Due(time=time):
                yield (
                    tr("set the due date to {time}", time=clock(time, self.zone))
                    if time
                    else tr("removed the due date")
                )
            case kinds.Undone():
                yield (
                    tr("restored {what}", what=self.sources[fact.target])
                    if fact.reversed
                    else tr("took back {what}", what=self.sources[fact.target])
                )
            case _ if text := _decision(fact):
                yield text.format(**vars(fact))

    def _details(self, fact: HandIn | kinds.Details) -> Iterator[str]:
        yield tr("submitted {time}", time=clock(fact.time, self.zone)) if fact.time else ""
        yield tr("flagged late by the LMS") if fact.late else ""
        yield tr("a draft") if fact.draft else ""


def _decision(fact: Fact) -> str:
    match fact:
        case kinds.Flag():
            return tr("flagged it for review")
        case kinds.Settled():
            return tr("reopened a review {kind}") if fact.reversed else tr("settled a review {kind}")
        case kinds.Extension(assignment=""):
            return tr("gave {student} more time in every assignment, in days: {days:g}")
        case kinds.Extension():
            return tr("gave {student} an extension, in days: {days:g}")
        case kinds.Excused():
            return tr("ended the excuse of {student}") if fact.reversed else tr("excused {student}")
        case kinds.Scored():
            return tr("entered {score:g} of {out_of:g}")
        case Sighted() if fact.rows:
            return tr("found a hand-in or a deadline in the LMS's worksheet that was not graded")
        case Exported(value=None, kept=True):
            return tr("found a grade that is no number in the column {column}")
        case Exported(value=None):
            return tr("found that the column {column} no longer has the grade that was entered there")
        case Exported(kept=False):
            return tr("exported {value:g} to the column {column}")
        case Exported():
            return tr("found {value:g} in the column {column}, entered in the LMS")
        case Adopted(share=None):
            return tr("decided that the LMS's grade does not count")
        case Adopted():
            return tr("let the LMS's {value:g} count for the term")
        case kinds.Member(order="earlier"):
            return tr("found {student} in another group in an older worksheet, for its download alone")
        case kinds.Member():
            return tr("put {student} in the group {group}") if fact.group else tr("put {student} in no group")
        case kinds.Drop():
            return tr("brought {student} back") if fact.reversed else tr("dropped {student}")
    return ""
