"""From what a marker typed to facts. What cannot be read, is out of range or is stale is refused."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from grader.errors import UsageError
from grader.files import sha256
from grader.messages import tr
from grader.record.facts import Comment, Fact, Mark, RubricItem
from grader.record.grades import StudentGrade
from grader.record.scores import Score

MAX_COMMENT_CHARS = 20_000
_NUMBER = re.compile(r"[-+]?(\d{1,6}([.,]\d*)?|[.,]\d+)")


class Stale(UsageError):
    """The record has changed since the page was drawn."""


class WrongExtra(UsageError):
    """The fault is in the box for extra credit."""


@dataclass(frozen=True)
class Typed:
    """The marking form."""

    items: tuple[str, ...] = ()
    points: str = ""
    extra: str = ""
    comment: str = ""

    @property
    def digest(self) -> str:
        typed = sorted(self.items), self.points.strip(), self.extra.strip(), _tidy(self.comment)
        return fingerprint(typed)


@dataclass(frozen=True)
class Given:
    """What the form means, or what the record holds."""

    items: frozenset[str]
    score: float | None
    extra: float
    comment: str

    @property
    def mark(self) -> tuple[frozenset[str], float | None, float]:
        return self.items, self.score, self.extra


def fingerprint(seen: object) -> str:
    """A form sends it back, to show that what the page showed still holds."""
    return sha256(ascii(seen).encode())[:16]


def read_points(text: str) -> float | None:
    plain = text.strip().translate(str.maketrans("−－＋．。，", "--+..,"))
    if not plain:
        return None
    if not _NUMBER.fullmatch(plain):
        typed = text.strip()[:40]
        if "/" in plain:
            raise UsageError(
                tr(
                    "“{typed}” could be a fraction or a score out of a total. Type the points alone.",
                    typed=typed,
                )
            )
        raise UsageError(
            tr("“{typed}” is not a number. Type the points alone, such as 1 or 0.5.", typed=typed)
        )
    return float(plain.replace(",", ".")) + 0


def read_text(text: str) -> str:
    if len(text) > MAX_COMMENT_CHARS:
        raise UsageError(
            tr(
                "That text has {count:,} characters; the limit is {most:,}.",
                count=len(text),
                most=MAX_COMMENT_CHARS,
            )
        )
    return _tidy(text)


def read_form(typed: Typed, score: Score, rubric: Sequence[RubricItem]) -> Given:
    worth, most = {item.key: item.points for item in rubric}, score.question.points
    if not set(typed.items) <= worth.keys():
        raise UsageError(
            tr("An item that you ticked has been removed from the rubric. Check the rest, and save.")
        )
    points = read_points(typed.points)
    try:
        extra = read_points(typed.extra) or 0
    except UsageError as error:
        raise WrongExtra(str(error)) from error
    if points is None and typed.items:
        points = start_of(score, rubric) or (0 if score.auto is not None else None)
    if (total := total_of(points, typed.items, worth)) is not None and not 0 <= total <= most:
        raise UsageError(
            tr(
                "That makes {total:g}, and the mark must be from 0 to {most:g}. Points beyond that go under "
                "Extra credit.",
                total=total,
                most=most,
            )
        )
    if not 0 <= extra <= max(most, 1):
        raise WrongExtra(tr("Extra credit must be from 0 to {most:g}.", most=max(most, 1)))
    return Given(frozenset(typed.items), points, extra, read_text(typed.comment))


def start_of(score: Score, rubric: Sequence[RubricItem]) -> float:
    """What ticked items are added to: the test's score, or full points if the rubric only deducts."""
    if score.auto is not None:
        return score.auto
    only_deducts = any(item.points < 0 for item in rubric) and all(item.points <= 0 for item in rubric)
    return score.question.points if only_deducts else 0


def total_of(score: float | None, items: Sequence[str], worth: Mapping[str, float]) -> float | None:
    """Deductions stop at zero, as in the grade. A typed number that goes below it is a slip."""
    points = [worth[key] for key in set(items) if key in worth]
    if not points:
        return score
    earned = round((score or 0) + sum(gain for gain in points if gain > 0), 9)
    return earned if earned < 0 else max(round((score or 0) + sum(points), 9), 0)


def given_in(score: Score) -> Given:
    mark, comment = score.mark, _tidy(score.comment.text) if score.comment else ""
    items = frozenset(item.key for item in score.items)
    return Given(items, mark.score if mark else None, mark.extra if mark else 0, comment)


def typed_in(score: Score) -> Typed:
    given = given_in(score)
    points = "" if given.score is None else f"{given.score:.12g}"
    return Typed(tuple(given.items), points, f"{given.extra:.12g}" if given.extra else "", given.comment)


def version_of(*scores: Score) -> str:
    """What a page saw: the answers, what each is worth, and the latest word on each."""
    return fingerprint([(score.answer, score.question, score.auto, score.version) for score in scores])


def facts_for(given: Given, grade: StudentGrade, score: Score, marker: str) -> Iterator[Fact]:
    """None if the record says so already, so a save that is sent twice counts once."""
    old, mark, question = given_in(score), score.mark, score.question
    student, cell, answer = grade.hand_in.student, question.cell, score.answer
    is_doubted = any(reason.cell == cell for reason in grade.reasons)
    if given.mark != old.mark or (mark and (is_doubted or mark.answer != answer)):
        yield Mark(
            student=student,
            who=marker,
            cell=cell,
            answer=answer,
            out_of=question.points,
            score=given.score,
            items=tuple(sorted(given.items)),
            extra=given.extra,
        )
    if given.comment != old.comment or (score.comment and score.comment.answer != answer):
        yield Comment(student=student, who=marker, cell=cell, answer=answer, text=given.comment)


def _tidy(text: str) -> str:
    return text.replace("\r\n", "\n").strip("\n").rstrip()
