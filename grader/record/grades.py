"""The one function that makes a grade: from a student's facts and the assignment as it now stands.

It is pure. Exports, feedback, reports, `--json`, `show` and the desk all show what it returns.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import dropwhile
from shlex import quote
from typing import Literal, cast

from grader.engine.results import Cell
from grader.files import sha256
from grader.messages import Message, tr
from grader.notebook.notes import Note
from grader.record.facts import (
    UNTOUCHED,
    Drop,
    Excused,
    Extension,
    Fact,
    Flag,
    HandIn,
    Run,
    Settled,
    identity_of,
)
from grader.record.handins import History, is_same_attempt, is_timed_by, read_history
from grader.record.lateness import (
    Lateness,
    OwnDeadline,
    judge_lateness,
    penalties,
    with_slip_days,
    zone_doubt,
)
from grader.record.scores import Score, doubts_about_marks, scores_of
from grader.record.terms import Reason, Terms, most_of
from grader.record.worksheets import own_deadline

Status = Literal["graded", "needs_marking", "needs_review", "unreadable"]
_SAME_FILES = Message.of(
    "The same files were here earlier, by another way. To count their time, choose that hand-in at the desk."
)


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
    settled: tuple[Reason, ...] = ()  # Those that a person has ended.
    is_excused: bool = False
    own_due: datetime | None = None  # From the LMS.

    @property
    def graded_scores(self) -> list[Score]:
        return [score for score in self.scores.values() if score.question.kind != "code"]

    @property
    def status(self) -> Status:
        # Work past the cut-off earns nothing, whatever is in it.
        waiting = any(score.points is None for score in self.graded_scores) and not self.lateness.is_cut_off
        if waiting and self.hand_in.problem:
            return "unreadable"
        return "needs_review" if self.reasons else "needs_marking" if waiting else "graded"

    @property
    def max_score(self) -> float:
        return most_of([score.question for score in self.scores.values()])

    @property
    def score(self) -> float | None:
        """The grade, after the late penalty; None while it is withheld."""
        if self.status != "graded":
            return None
        earned = sum(score.points or 0 for score in self.graded_scores)
        return round(earned - sum(self.penalties.values()), 9) + 0

    @property
    def why(self) -> str:
        """Why there is no grade yet."""
        if self.status == "unreadable":
            return " ".join([str(self.hand_in.problem), *self.cures])
        if self.status == "needs_marking":
            waiting = [score.question.cell[1] for score in self.graded_scores if score.points is None]
            return tr("No mark yet for {questions}.", questions=", ".join(waiting))
        return " ".join([*dict.fromkeys(reason.text for reason in self.reasons), *self.cures])

    @property
    def cures(self) -> list[str]:
        """For each kind of review, the command that settles it."""
        if self.status == "unreadable":
            return [
                tr("Give another file with `grader grade --student`, or mark it by hand in `grader mark`.")
            ]
        kinds = sorted({reason.kind for reason in self.reasons if reason.subject})
        return [
            tr(
                "`grader settle {assignment} {kind}` accepts all such grades as they stand.",
                assignment=quote(self.assignment),
                kind=quote(kind),
            )
            for kind in kinds
        ]


@dataclass(frozen=True)
class Timing:
    """The part of a grade that needs no run: which hand-in counts, and how late it is."""

    history: History
    extension: float
    own_deadline: OwnDeadline
    lateness: Lateness
    doubts: tuple[Reason, ...]  # Settled or not.
    is_excused: bool


def time_work(
    terms: Terms, student: str, facts: Sequence[Fact], participants: Collection[tuple[str, str]] = ()
) -> Timing:
    """`facts` are the student's and their group's, in order, and none is undone.

    `participants` pairs each of them with their id in the worksheets.
    """
    extensions = {(f.student, f.assignment): f.days for f in facts if isinstance(f, Extension)}
    partners = {one for fact in facts if isinstance(fact, HandIn) for one in fact.team} - {student}
    drops = {fact.student: fact for fact in facts if isinstance(fact, Drop) and fact.student != student}
    excuses = [not fact.reversed for fact in facts if isinstance(fact, Excused) and fact.student == student]

    def strangers_to(hand_in: HandIn | None) -> set[str]:
        """Those who were partners in other work, or may have left the class before it, lend it no time."""
        time = (hand_in.time or hand_in.at) if hand_in else datetime.max
        others = partners - set(hand_in.team if hand_in else ())
        return others | {whose for whose, drop in drops.items() if drop.at < time and not drop.reversed}

    def time_for(hand_in: HandIn | None) -> tuple[float, OwnDeadline]:
        others = strangers_to(hand_in)
        extension = max((days for (whose, _), days in extensions.items() if whose not in others), default=0)
        members = [terms.rows_of(number) for whose, number in participants if whose not in others]
        return extension, own_deadline(terms, members, facts)

    def judge(hand_in: HandIn) -> Lateness:
        if terms.policy and terms.is_dated and not terms.due:  # The teacher's word outranks an LMS's flag.
            return Lateness()
        return judge_lateness(hand_in, terms.due, *time_for(hand_in), terms.policy, terms.lms_zone)

    history = read_history(facts)
    judged = {history.counted.key: judge(history.counted)} if history.counted else {}
    if any(lateness.is_cut_off for lateness in judged.values()):
        # The same files again, past the cut-off, leave their first time standing.
        firsts = {hand_in.key for hand_in in history.hand_ins}
        repeats = [f for f in facts if isinstance(f, HandIn) and not (f.key in firsts or f.is_time_given)]
        originals = [f for f in facts if isinstance(f, HandIn) and f.key in firsts]
        repeats = [  # One that only gives the first its time, or another zone, corrects it.
            new
            for new in repeats
            if not any(
                old.id < new.id and (is_same_attempt(old, new) or is_timed_by(old, new)) for old in originals
            )
        ]
        facts = [fact for fact in facts if not (fact in repeats and judge(cast(HandIn, fact)).is_cut_off)]
        too_late = {hand_in.key for hand_in in read_history(facts).hand_ins if judge(hand_in).is_cut_off}
        if (earlier := read_history(facts, too_late)).counted:
            note = Note(
                Message.of("A later hand-in came after the cut-off, so this one counts."), kind="cut-off"
            )
            judged = {key: _of_later_work(lateness) for key, lateness in judged.items()}
            history = replace(history, counted=earlier.counted, notes=(*earlier.notes, note))
            judged[earlier.counted.key] = judge(earlier.counted)
    doubts = tuple(Reason(late.doubt_kind, late.doubt, key) for key, late in judged.items() if late.doubt)
    doubts += tuple(_ordered_in_doubtful_zone(history, terms.policy.zone))
    if terms.policy and not terms.is_dated:
        undated = Message.of(
            "Lateness costs points, but {assignment} has no due date. Give one or `none` with `grader due`.",
            assignment=terms.assignment,
        )
        doubts = (Reason("undated", undated, "due"), *doubts)
    lateness = judged[history.counted.key] if history.counted else Lateness()
    if terms.policy and (counted := history.counted):
        twins = [one for one in history.hand_ins if one.contents == counted.contents]
        if any(one.by_hand != counted.by_hand and judge(one).days < lateness.days for one in twins):
            doubts += (Reason("same-files", _SAME_FILES, counted.key),)
    return Timing(history, *time_for(history.counted), lateness, doubts, bool(excuses and excuses[-1]))


def _of_later_work(lateness: Lateness) -> Lateness:
    """The teacher must know which hand-in a time is asked for."""
    if not lateness.doubt:
        return lateness
    doubt = Message.of("Their last hand-in seems to be past the cut-off. {doubt}", doubt=lateness.doubt)
    return replace(lateness, doubt=doubt)


def _ordered_in_doubtful_zone(history: History, zone: str) -> Iterator[Reason]:
    """An LMS's time decides whether its attempt is later than a file by hand, even with no late policy."""
    for one in dropwhile(lambda one: not one.by_hand, history.hand_ins):
        if one.key in history.latest_keys and one.read_in not in ("", zone):
            yield Reason("zone", zone_doubt(one.read_in), one.key)


def derive(
    terms: Terms,
    student: str,
    facts: Sequence[Fact],
    name: str = "",
    group: str = "",
    doubts: Sequence[Reason] = (),
    slip_days: int | None = None,
    timing: Timing | None = None,
) -> StudentGrade | None:
    """None if they have handed in nothing.

    The `doubts`, the `slip_days` that are left and the `timing` draw on more than the student's `facts`.
    """
    timing = timing or time_work(terms, student, facts)
    history, lateness = timing.history, timing.lateness
    if (hand_in := history.counted) is None:
        return None
    if slip_days is not None and not timing.is_excused:
        lateness = with_slip_days(lateness, slip_days)
    runs = [fact for fact in facts if isinstance(fact, Run) and fact.work == hand_in.work]
    run = next((run for run in reversed(runs) if not terms.is_outdated(run)), None)
    reasons = [
        Reason(note.kind, _said(note), hand_in.key + history.occasions.get(note.kind, ""))
        for note in history.notes
        if note.review
    ]
    reasons += [Reason(note.kind, _said(note), hand_in.work) for note in hand_in.notes if note.review]
    reasons += [
        Reason("flag", fact.why or Message.of("Flagged by {who}.", who=fact.who), str(fact.id))
        for fact in facts
        if isinstance(fact, Flag)
    ]
    reasons += [*timing.doubts, *doubts]
    if run:
        scores = scores_of(terms, hand_in, run, facts)
        if not lateness.is_cut_off:
            reasons += [*about_run(run, scores), *doubts_about_marks(terms, scores, facts)]
    else:
        scores = {question.cell: Score(question, "", None, None) for question in terms.questions}
        reasons.insert(
            0,
            Reason(
                "outdated",
                (
                    Message.of(
                        "The assignment has changed since this was graded: run `grader grade {assignment}`.",
                        assignment=terms.assignment,
                    )
                    if runs
                    else Message.of(
                        "Handed in but not graded yet: run `grader grade {assignment}`.",
                        assignment=terms.assignment,
                    )
                ),
            ),
        )
    settlements = settlements_in(terms, facts)
    settled = [reason for reason in reasons if reason.is_settled_by(settlements)]
    return StudentGrade(
        student=student,
        assignment=terms.assignment,
        name=name or (hand_in.name if hand_in.student == student else "") or "",
        group=group,
        hand_in=hand_in,
        hand_ins=history.hand_ins,
        run=run,
        scores=scores,
        reasons=tuple(reason for reason in reasons if reason not in settled),
        notes=tuple(dict.fromkeys((*history.notes, *hand_in.notes, *(run.notes if run else ())))),
        extension=timing.extension,
        lateness=lateness,
        penalties=_penalties(terms, student, lateness, scores.values()),
        settled=tuple(settled),
        is_excused=timing.is_excused,
        own_due=timing.own_deadline.due,
    )


def tests_only(terms: Terms, grade: StudentGrade) -> StudentGrade:
    """The grade if only the test cells counted."""
    scores = {cell: score for cell, score in grade.scores.items() if score.question.kind == "test"}
    return replace(
        grade,
        scores=scores,
        reasons=tuple(reason for reason in grade.reasons if reason.cell is None or reason.cell in scores),
        penalties=_penalties(terms, grade.student, grade.lateness, scores.values()),
    )


def settlements_in(terms: Terms, facts: Sequence[Fact]) -> list[Settled]:
    return [*terms.settled, *(fact for fact in facts if isinstance(fact, Settled))]


def about_run(run: Run, scores: Mapping[Cell, Score]) -> Iterator[Reason]:
    # A doubt about a run stays settled for as long as it is the same doubt about the same answers.
    answers = [score.answer for score in scores.values() if score.question.kind in ("code", "written")]
    found = {answer.partition("+")[0] or UNTOUCHED for answer in answers}
    subject = sha256(ascii((run.work, sorted(found - {UNTOUCHED}))).encode())
    for note in run.notes:
        if note.review:
            doubt = sha256(ascii(identity_of(_said(note))).encode())[:8]
            yield Reason(note.kind, _said(note), f"{subject} {doubt}")
    unscored = defaultdict(list)
    for (_, grade_id), score in scores.items():
        if score.result and score.points is None:
            unscored[score.result.lines[:1]].append(grade_id)
    for why, tests in unscored.items():
        yield Reason(
            "unscored",
            (
                Message.of(
                    "No score yet for {tests}. {why}", tests=", ".join(tests), why=next(iter(why), None)
                )
                if why
                else Message.of("No score yet for {tests}.", tests=", ".join(tests))
            ),
        )


def _said(note: Note) -> Message:
    return note.message if isinstance(note.message, Message) else Message("quoted", {"text": note.message})


def _penalties(terms: Terms, student: str, lateness: Lateness, scores: Collection[Score]) -> dict[str, float]:
    earned: dict[str, float] = defaultdict(float)
    for score in scores:
        earned[score.question.cell[0]] += score.points or 0
    return penalties(terms.policy, student, lateness, earned, most_of([score.question for score in scores]))
