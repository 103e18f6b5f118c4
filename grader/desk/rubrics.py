"""A question's rubric: the source's marking scheme until it is first used, and from then on the record's."""

import secrets
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from grader.desk.marks import fingerprint, read_points, read_text, total_of
from grader.errors import UsageError
from grader.messages import tr
from grader.notebook.schemes import Scheme
from grader.record.assignment import AssignmentRecord
from grader.record.facts import Question, RubricItem
from grader.record.scores import Score

MAX_ITEMS = 50


@dataclass(frozen=True)
class RubricRow:
    """One line of the rubric's form."""

    key: str = ""
    points: str = ""
    text: str = ""
    removed: bool = False


def rubric_of(record: AssignmentRecord, question: Question, scheme: Scheme) -> list[RubricItem]:
    """An item with no `id` is not in the record yet."""
    terms, cell = record.terms, question.cell
    if items := [item for (place, _), item in terms.rubric.items() if place == cell]:
        return items
    facts = record.facts_of("") if scheme.items else []
    if any(isinstance(fact, RubricItem) and terms.cell_of(fact) == cell for fact in facts):
        return []
    return [
        RubricItem(cell=cell, key=fingerprint((place, item))[:8], text=item.text, points=item.points)
        for place, item in enumerate(scheme.items)
    ]


def unrecorded(rubric: Sequence[RubricItem], marker: str) -> list[RubricItem]:
    return [replace(item, who=marker) for item in rubric if not item.id]


def rubric_version(rubric: Sequence[RubricItem]) -> str:
    return fingerprint([(item.key, item.points, item.text) for item in rubric])


def changes(
    rows: Sequence[RubricRow], question: Question, rubric: Sequence[RubricItem], marker: str
) -> list[RubricItem]:
    """The facts that make the rubric what the form says."""
    old, found = {item.key: item for item in rubric}, []
    for row in rows:
        text = read_text(row.text)
        if row.removed and row.key in old:
            found.append(replace(old[row.key], who=marker, removed=True))
        elif not row.removed and (text or row.points.strip() or row.key in old):
            if (points := read_points(row.points)) is None or not text:
                raise UsageError(tr("Each item needs both its points and its text."))
            if abs(points) > question.points:
                raise UsageError(
                    tr(
                        "An item cannot give or take {points:g}: the question has {most:g}.",
                        points=abs(points),
                        most=question.points,
                    )
                )
            if row.key not in old or (old[row.key].points, old[row.key].text) != (points, text):
                key = row.key if row.key in old else secrets.token_hex(4)
                found.append(RubricItem(who=marker, cell=question.cell, key=key, text=text, points=points))
    if len(_worth([*rubric, *found])) > MAX_ITEMS:
        raise UsageError(tr("A rubric can have {most} items.", most=MAX_ITEMS))
    return found


def effect(rubric: Sequence[RubricItem], changed: Sequence[RubricItem], scores: Iterable[Score]) -> str:
    """What the change does to the marks already given. Refuses one that puts any out of range."""
    worth, keys = _worth([*rubric, *changed]), {item.key for item in changed}
    reached = [
        (score, total_of(score.mark.score, score.mark.items, worth))
        for score in scores
        if score.mark and keys & set(score.mark.items)
    ]
    wrong = [
        total for score, total in reached if total is not None and not 0 <= total <= score.question.points
    ]
    if wrong:
        raise UsageError(
            tr(
                "That would make a mark of {total:g} out of {most:g} ({count} in all would be out of range). "
                "Change another item with it, or those marks first.",
                total=max(wrong),
                most=reached[0][0].question.points,
                count=len(wrong),
            )
        )
    said = [tr("The rubric is saved. Marks that the change reached: {count}.", count=len(reached))]
    if emptied := sum(total is None for _, total in reached):
        said.append(tr("Left with no item, and so no longer marked: {count}.", count=emptied))
    return " ".join(said)


def _worth(items: Sequence[RubricItem]) -> dict[str, float]:
    return {
        key: item.points
        for key, item in {version.key: version for version in items}.items()
        if not item.removed
    }
