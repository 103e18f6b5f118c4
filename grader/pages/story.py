"""One student's story in one assignment: every fact in order, and why the grade is what it is."""

from collections.abc import Iterator, Mapping

from grader.record import facts as kinds
from grader.record.assignment import AssignmentRecord
from grader.record.facts import Fact, HandIn, Intake
from grader.record.grades import Score, StudentGrade
from grader.record.lateness import clock


def tell(book: AssignmentRecord, student: str) -> Iterator[str]:
    standing, roster = book.standing(student), book.roster
    name = roster.people[student].name if student in roster.people else ""
    group = book.teams.group_of(student)
    yield f"{student}{f' ({name})' * bool(name)}, {book.assignment}"
    if group:
        yield f"In the group {group}: {', '.join(book.teams.team(student))}"
    if standing:
        yield from _grade(standing)
    else:
        yield "Dropped, and so in no export." if student in roster.dropped else "Handed in nothing."
    own, shared = book.facts_of(student), book.facts_of("")
    intakes = {fact.id: fact for fact in shared if isinstance(fact, Intake)}
    used = {getattr(fact, "intake", 0) for fact in own}
    shared = [
        fact
        for fact in shared
        if isinstance(fact, kinds.Due) or (isinstance(fact, kinds.Undone) and fact.intake in used)
    ]
    distinct = {each.key for each in book.history(student).hand_ins}
    undone = book.terms.undone
    hand_ins = [f for f in own if isinstance(f, HandIn) and (f.key in distinct or f.intake in undone)]
    names = {fact.key: f"hand-in {number}" for number, fact in enumerate(hand_ins, 1)}
    names |= {fact.work: names[fact.key] for fact in reversed(hand_ins)}
    zone = book.terms.policy.zone
    yield "\nHistory"
    for fact in sorted([*own, *shared], key=lambda fact: fact.id):
        if text := _said(fact, intakes, names, standing, zone):
            if getattr(fact, "intake", 0) in book.terms.undone and not isinstance(fact, kinds.Undone):
                text += " (undone)"
            yield f"  {clock(fact.at, zone)}  {fact.who}: {text}"


def _grade(standing: StudentGrade) -> Iterator[str]:
    if standing.score is None:
        yield f"No grade yet ({standing.status.replace('_', ' ')}). {standing.why}"
    else:
        yield f"Grade: {standing.score:g} of {standing.max_score:g}"
    width = max((len(score.question.cell[1]) for score in standing.graded_scores), default=0)
    for score in standing.graded_scores if standing.run else ():
        points = "-" if score.points is None else f"{score.points:g}"
        question = score.question
        yield f"  {question.cell[1]:<{width}}  {points:>4} of {question.points:<4g} {_origin(score)}"
        if score.result and score.result.state not in ("right", "not attempted"):
            yield from (f"      {line}" for line in score.result.message.splitlines())
    if standing.lateness.is_late:
        cost = sum(standing.penalties.values())
        yield f"  {standing.lateness.text} {f'Points deducted: {cost:g}.' if cost else 'It costs nothing.'}"
    yield from (f"  Note: {note.text}" for note in standing.notes if note.text not in standing.why)


def _origin(score: Score) -> str:
    tested = ""
    if score.result:
        tested = " ".join([score.result.state, *(f"({each})" for each in [score.result.mistake] if each)])
    if not score.mark:
        return tested or ("no answer" if score.auto is not None else "not marked yet")
    extra = f", with {score.mark.extra:g} extra" * bool(score.mark.extra)
    items = "".join(f"; {item.points:+g} {item.text}" for item in score.items)
    return f"marked by {score.mark.who}{extra}{items}" + f"; the test found it {tested}" * bool(tested)


def _said(
    fact: Fact,
    intakes: Mapping[int, Intake],
    names: Mapping[str, str],
    standing: StudentGrade | None,
    zone: str,
) -> str:
    match fact:
        case HandIn() if fact.key not in names:
            again = f"the same files again in {intakes[fact.intake].source}"
            return "; ".join(filter(None, [again, *_details(fact, zone)]))
        case HandIn():
            files = [f"{name}.ipynb (receipt {digest[:12]})" for name, digest in fact.notebooks.items()]
            parts = [", ".join([*files, *fact.files]), fact.problem and "unreadable", *_details(fact, zone)]
            counts = "; THIS ONE COUNTS" * bool(standing and standing.hand_in.key == fact.key)
            whose = f" for {fact.student}" * bool(standing and standing.student != fact.student)
            source = intakes[fact.intake].source
            return f"{names[fact.key]} from {source}{whose}: {'; '.join(filter(None, parts))}{counts}"
        case kinds.Details():
            details = "; ".join(filter(None, _details(fact, zone))) or "neither flagged late nor a draft"
            return f"{names.get(fact.hand_in, 'a hand-in')}: {details}"
        case kinds.Run() if fact.cells:
            earned = sum(cell.score or 0 for cell in fact.cells)
            most = sum(cell.max_score for cell in fact.cells)
            by = " with nbgrader" * (fact.engine == "nbgrader")
            state = "; this run counts" * bool(standing and standing.run == fact)
            return f"ran {names.get(fact.work, 'a hand-in')}{by}: {earned:g} of {most:g}{state}"
        case kinds.Mark():
            given = [] if fact.score is None else [f"{fact.score:g} of {fact.out_of:g}"]
            given += [f"ticked {len(fact.items)} of the rubric's items"] * bool(fact.items)
            given += [f"{fact.extra:g} extra"] * bool(fact.extra)
            return f"marked {fact.cell[1]}: {', '.join(given) or 'took the mark away'}"
        case kinds.Comment():
            return f"commented on {fact.cell[1]}: {fact.text or 'took the comment away'}"
        case kinds.Chosen():
            return f"chose {names.get(fact.hand_in, 'a hand-in')}"
        case kinds.Flag():
            return "flagged it for review"
        case kinds.Settled():
            return f"settled a review{f' ({fact.kind})' * bool(fact.kind)}"
        case kinds.Extension():
            return f"gave {fact.student} an extension, in days: {fact.days:g}"
        case kinds.Member():
            return f"put {fact.student} in {f'the group {fact.group}' if fact.group else 'no group'}"
        case kinds.Drop():
            return f"{'brought back' if fact.reversed else 'dropped'} {fact.student}"
        case kinds.Due():
            return f"set the due date to {clock(fact.time, zone)}" if fact.time else "removed the due date"
        case kinds.Undone():
            return f"{'restored' if fact.reversed else 'took back'} {intakes[fact.intake].source}"
    return ""


def _details(fact: HandIn | kinds.Details, zone: str) -> list[str]:
    time = f"submitted {clock(fact.time, zone)}" if fact.time else ""
    return [time, "flagged late by the LMS" * bool(fact.late), "a draft" * bool(fact.draft)]
