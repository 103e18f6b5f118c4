"""The one function that makes a grade: from a student's facts and the assignment as it now stands.

It is pure. Exports, feedback, reports, `--json`, `show` and the desk all show what it returns.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Literal, TypeVar

from grader.engine.results import Cell, CellResult
from grader.files import sha256
from grader.notebook.notes import Note
from grader.record.facts import (
    UNTOUCHED,
    Comment,
    Extension,
    Fact,
    Flag,
    HandIn,
    Mark,
    Question,
    RubricItem,
    Run,
    Settled,
)
from grader.record.handins import read_history
from grader.record.lateness import Lateness, Policy, judge_lateness, penalties

Status = Literal["graded", "needs_marking", "needs_review", "unreadable"]
_Remark = TypeVar("_Remark", Mark, Comment)


@dataclass(frozen=True)
class Terms:
    """An assignment as it now stands: what is the same for the whole class."""

    assignment: str
    digest: str
    questions: tuple[Question, ...]
    due: datetime | None
    lms_zone: str  # Of an LMS's times that name none: the course's, or else the due date's.
    policy: Policy
    rubric: Mapping[tuple[Cell, str], RubricItem]  # By cell and key, without those that were removed.
    undone: frozenset[int]
    settled: frozenset[tuple[str, str]]  # For everyone.

    def most(self, tests_only: bool = False) -> float:
        return _most([each for each in self.questions if each.kind == "test" or not tests_only])


@dataclass(frozen=True)
class Reason:
    """Why a grade is withheld. `Settled(kind, subject)` ends it; with no subject, only its cure does."""

    kind: str
    text: str
    subject: str = ""
    cell: Cell | None = None


@dataclass(frozen=True)
class Score:
    """One question of one student."""

    question: Question
    answer: str  # The digest of what a mark would be about.
    points: float | None  # The marker's if there are any, with extra credit. None: nobody has given any.
    auto: float | None
    result: CellResult | None = None
    mark: Mark | None = None  # It is about another answer if `mark.answer` differs,
    comment: Comment | None = None  # and so is this.
    items: tuple[RubricItem, ...] = ()
    by_hand: float | None = None  # The mark and its items, without extra credit.
    version: int = 0  # The id of the latest mark or comment, to tell a stale write.


@dataclass(frozen=True)
class StudentGrade:
    student: str
    assignment: str
    name: str  # From the class list, or else as the LMS spelled it.
    group: str
    hand_in: HandIn  # The one that counts,
    hand_ins: tuple[HandIn, ...]  # of these.
    run: Run | None  # None while it is outdated.
    scores: Mapping[Cell, Score]  # In the assignment's order.
    reasons: tuple[Reason, ...]
    notes: tuple[Note, ...]  # Settled or not.
    extension: float  # In days.
    lateness: Lateness
    penalties: Mapping[str, float]  # By notebook.

    @property
    def graded_scores(self) -> list[Score]:
        return [score for score in self.scores.values() if score.question.kind != "code"]

    @property
    def status(self) -> Status:
        waiting = any(score.points is None for score in self.graded_scores)
        if waiting and self.hand_in.problem:
            return "unreadable"
        return "needs_review" if self.reasons else "needs_marking" if waiting else "graded"

    @property
    def max_score(self) -> float:
        return _most([score.question for score in self.scores.values()])

    @property
    def score(self) -> float | None:
        """The grade, after the late penalty; None while it is withheld."""
        if self.status != "graded":
            return None
        return sum(score.points or 0 for score in self.graded_scores) - sum(self.penalties.values())

    @property
    def why(self) -> str:
        """Why there is no grade yet."""
        if self.status == "unreadable":
            return self.hand_in.problem or ""
        if self.status == "needs_marking":
            waiting = [score.question.cell[1] for score in self.graded_scores if score.points is None]
            return f"No mark yet for {', '.join(waiting)}."
        return " ".join(dict.fromkeys(reason.text for reason in self.reasons))


def derive(
    terms: Terms, student: str, facts: Sequence[Fact], name: str = "", group: str = ""
) -> StudentGrade | None:
    """`facts` are the student's and their group's, in order. None if they have handed in nothing."""
    history = read_history(facts, terms.undone)
    if (hand_in := history.counted) is None:
        return None
    runs = [fact for fact in facts if isinstance(fact, Run) and fact.work == hand_in.work]
    run = next((each for each in reversed(runs) if each.source == terms.digest), None)
    scores = _scores(terms, hand_in, run, facts) if run else _no_scores(terms)
    extensions = {fact.student: fact.days for fact in facts if isinstance(fact, Extension)}
    extension = max(extensions.values(), default=0)
    lateness = judge_lateness(hand_in, terms.due, extension, terms.policy, terms.lms_zone)
    notes = tuple(dict.fromkeys((*history.notes, *hand_in.notes, *(run.notes if run else ()))))
    reasons = [Reason(note.kind, note.text, hand_in.key) for note in history.notes if note.review]
    reasons += [Reason(note.kind, note.text, hand_in.work) for note in hand_in.notes if note.review]
    reasons += [
        Reason("flag", f.why or f"Flagged by {f.who}.", str(f.id)) for f in facts if isinstance(f, Flag)
    ]
    if lateness.doubt:
        reasons.append(Reason("lateness", lateness.doubt, hand_in.key))
    if run:
        reasons += _about_run(run, scores)
        reasons += [reason for score in scores.values() for reason in _about_mark(score)]
    else:
        cause = "The assignment has changed since this was graded" if runs else "Handed in but not graded yet"
        reasons.insert(0, Reason("outdated", f"{cause}: run `grader grade {terms.assignment}`."))
    settled = terms.settled | {(fact.kind, fact.subject) for fact in facts if isinstance(fact, Settled)}
    return StudentGrade(
        student=student,
        assignment=terms.assignment,
        name=name or (hand_in.name if hand_in.student == student else "") or "",
        group=group,
        hand_in=hand_in,
        hand_ins=history.hand_ins,
        run=run,
        scores=scores,
        reasons=tuple(each for each in reasons if not _is_settled(each, settled)),
        notes=notes,
        extension=extension,
        lateness=lateness,
        penalties=_penalties(terms, student, lateness, scores.values()),
    )


def tests_only(terms: Terms, standing: StudentGrade) -> StudentGrade:
    """The standing if only the test cells counted."""
    scores = {cell: score for cell, score in standing.scores.items() if score.question.kind == "test"}
    return replace(
        standing,
        scores=scores,
        reasons=tuple(reason for reason in standing.reasons if reason.cell is None or reason.cell in scores),
        penalties=_penalties(terms, standing.student, standing.lateness, scores.values()),
    )


def remarks_on_lateness(terms: Terms, standings: Sequence[StudentGrade]) -> list[str]:
    """Where a late policy is set and cannot be applied."""
    if not terms.policy or not standings:
        return []
    if terms.due is None:
        return [f"There is a late policy but no due date. Set one with `grader due {terms.assignment} WHEN`."]
    untimed = [each for each in standings if not (each.hand_in.time or each.hand_in.lms or each.hand_in.late)]
    cure = f"Give it with `grader grade {terms.assignment} --times FILE`."
    return [f"No time is known for {len(untimed)}, who count as in time. {cure}"] * bool(untimed)


def moved(questions: Sequence[Question], cell: Cell) -> Cell:
    """Where a cell is now: its grade id stays when its notebook is renamed or split."""
    same_id = [each.cell for each in questions if each.cell[1] == cell[1]]
    return same_id[0] if len(same_id) == 1 else cell


def _is_settled(reason: Reason, settled: Collection[tuple[str, str]]) -> bool:
    keys = (reason.kind, reason.subject), ("", reason.subject.partition(" ")[0])
    return bool(reason.subject) and any(key in settled for key in keys)


def _no_scores(terms: Terms) -> dict[Cell, Score]:
    return {question.cell: Score(question, "", None, None) for question in terms.questions}


def _scores(terms: Terms, hand_in: HandIn, run: Run, facts: Sequence[Fact]) -> dict[Cell, Score]:
    answers, results = dict(run.answers), {(each.notebook, each.grade_id): each for each in run.cells}
    marks: dict[Cell, list[Mark]] = defaultdict(list)
    comments: dict[Cell, list[Comment]] = defaultdict(list)
    for fact in facts:
        if isinstance(fact, Mark):
            marks[moved(terms.questions, fact.cell)].append(fact)
        elif isinstance(fact, Comment):
            comments[moved(terms.questions, fact.cell)].append(fact)
    scores = {}
    for question in terms.questions:
        cell = question.cell
        answer, result = answers.get(cell, hand_in.work), results.get(cell)
        auto = result.score if result else 0.0 if question.kind == "written" and answer == UNTOUCHED else None
        mark, comment = _on(answer, marks[cell]), _on(answer, comments[cell])
        if mark and hand_in.problem and mark.answer != answer:
            mark = None  # Nobody can confirm it against work that cannot be read.
        items = (
            tuple(terms.rubric[cell, key] for key in mark.items if (cell, key) in terms.rubric)
            if mark
            else ()
        )
        by_hand = None
        if mark and items:
            by_hand = max(round((mark.score or 0) + sum(item.points for item in items), 9), 0)
        elif mark:
            by_hand = mark.score
        if mark and by_hand is None and not mark.extra:
            mark = None
        base = auto if by_hand is None else by_hand
        scores[cell] = Score(
            question,
            answer,
            points=None if base is None else base + (mark.extra if mark else 0),
            auto=auto,
            result=result,
            mark=mark,
            comment=comment if comment and comment.text else None,
            items=items,
            by_hand=by_hand,
            version=max((fact.id for fact in (*marks[cell], *comments[cell])), default=0),
        )
    return scores


def _on(answer: str, remarks: Sequence[_Remark]) -> _Remark | None:
    """The latest on this answer, or else the latest on any."""
    return max(remarks, key=lambda remark: (remark.answer == answer, remark.id), default=None)


def _about_run(run: Run, scores: Mapping[Cell, Score]) -> Iterator[Reason]:
    # A doubt about a run stays settled for as long as it is the same doubt about the same answers.
    found = {score.answer for score in scores.values() if score.question.kind in ("code", "written")}
    subject = sha256(ascii((run.work, sorted(found - {UNTOUCHED}))).encode())
    for note in run.notes:
        if note.review:
            yield Reason(note.kind, note.text, f"{subject} {sha256(ascii(note.text).encode())[:8]}")
    unscored = defaultdict(list)
    for (_, grade_id), score in scores.items():
        if score.result and score.points is None:
            unscored[score.result.message].append(grade_id)
    for why, tests in unscored.items():
        yield Reason("unscored", f"No score yet for {', '.join(tests)}. {why}".strip())


def _about_mark(score: Score) -> Iterator[Reason]:
    mark, cell, most = score.mark, score.question.cell, score.question.points
    if mark is None or score.question.kind == "code":
        return
    if score.by_hand is not None and not 0 <= score.by_hand <= most:
        yield Reason(
            "range", f"The mark for {cell[1]} is {score.by_hand:g}, out of {most:g}: mark it again.", "", cell
        )
    elif score.by_hand and mark.out_of != most:
        text = f"The mark for {cell[1]} was given out of {mark.out_of:g}, and it is now worth {most:g}."
        yield Reason("rescaled", text, f"{'/'.join(cell)} from {mark.out_of:g} to {most:g}", cell)
    if mark.answer != score.answer:
        text = f"The work for {cell[1]} changed after it was marked by hand."
        yield Reason("changed", text, f"{'/'.join(cell)} from mark {mark.id} to {score.answer}", cell)


def _penalties(terms: Terms, student: str, lateness: Lateness, scores: Collection[Score]) -> dict[str, float]:
    earned: dict[str, float] = defaultdict(float)
    for score in scores:
        earned[score.question.cell[0]] += score.points or 0
    return penalties(
        terms.policy, student, lateness.seconds, earned, _most([each.question for each in scores])
    )


def _most(questions: Sequence[Question]) -> float:
    return sum(question.points for question in questions if not question.is_extra)
