"""From what a marker typed to facts. What cannot be read, is out of range or is stale is refused."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from grader.errors import UsageError
from grader.files import sha256
from grader.record.facts import Comment, Fact, Mark, Question, RubricItem
from grader.record.grades import Score, StudentGrade

MAX_COMMENT_CHARS = 20_000
_NUMBER = re.compile(r"[-+]?(\d{1,6}([.,]\d*)?|[.,]\d+)")


class Stale(UsageError):
    """The record has changed since the page was drawn."""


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
        return sha256(ascii(typed).encode())[:16]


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


def read_points(text: str) -> float | None:
    plain = text.strip().translate(str.maketrans("−－＋．。，", "--+..,"))
    if not plain:
        return None
    if not _NUMBER.fullmatch(plain):
        doubt = "could be a fraction or a score out of a total" if "/" in plain else "is not a number"
        raise UsageError(f"“{text.strip()[:40]}” {doubt}. Type the points alone, such as 1 or 0.5.")
    return float(plain.replace(",", ".")) + 0


def read_text(text: str) -> str:
    if len(text) > MAX_COMMENT_CHARS:
        raise UsageError(f"That text has {len(text):,} characters; the limit is {MAX_COMMENT_CHARS:,}.")
    return _tidy(text)


def read_form(typed: Typed, question: Question, rubric: Sequence[RubricItem]) -> Given:
    worth = {item.key: item.points for item in rubric}
    if not set(typed.items) <= worth.keys():
        raise UsageError(
            "An item that you ticked has been removed from the rubric. Check the rest, and save."
        )
    score, extra = read_points(typed.points), read_points(typed.extra) or 0
    if score is None and typed.items and only_deducts(rubric):
        score = question.points
    if (total := total_of(score, typed.items, worth)) is not None and not 0 <= total <= question.points:
        cure = " Points beyond that go under Extra credit." * (total > 0)
        raise UsageError(f"That makes {total:g}, and the mark must be from 0 to {question.points:g}.{cure}")
    if not 0 <= extra <= (most := max(question.points, 1)):
        raise UsageError(f"Extra credit must be from 0 to {most:g}.")
    return Given(frozenset(typed.items), score, extra, read_text(typed.comment))


def only_deducts(rubric: Sequence[RubricItem]) -> bool:
    """Then a mark starts from full points."""
    return any(item.points < 0 for item in rubric) and all(item.points <= 0 for item in rubric)


def total_of(score: float | None, items: Sequence[str], worth: Mapping[str, float]) -> float | None:
    """Deductions stop at zero, as in the grade. A typed number that goes below it is a slip."""
    points = [worth[key] for key in set(items) if key in worth]
    if not points:
        return score
    earned = round((score or 0) + sum(each for each in points if each > 0), 9)
    return earned if earned < 0 else max(round((score or 0) + sum(points), 9), 0)


def given_in(score: Score) -> Given:
    mark, comment = score.mark, _tidy(score.comment.text) if score.comment else ""
    items = frozenset(item.key for item in score.items)
    return Given(items, mark.score if mark else None, mark.extra if mark else 0, comment)


def typed_in(score: Score) -> Typed:
    given = given_in(score)
    points = "" if given.score is None else f"{given.score:.12g}"
    return Typed(tuple(given.items), points, f"{given.extra:.12g}" * bool(given.extra), given.comment)


def version_of(*scores: Score) -> str:
    """What a page saw: the answers, what each is worth, and the latest word on each."""
    seen = [(each.answer, each.question.points, each.version) for each in scores]
    return sha256(ascii(seen).encode())[:16]


def facts_for(given: Given, standing: StudentGrade, score: Score, marker: str) -> Iterator[Fact]:
    """None if the record says so already, so a save that is sent twice counts once."""
    old, mark, question = given_in(score), score.mark, score.question
    student, cell, answer = standing.hand_in.student, question.cell, score.answer
    if given.mark != old.mark or (mark and (mark.answer, mark.out_of) != (answer, question.points)):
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
