"""One student's points for each question. A mark is about the question and the answer that the marker saw."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from grader.engine.results import Cell, CellResult
from grader.messages import Message
from grader.record.facts import UNTOUCHED, Comment, Fact, HandIn, Mark, Question, RubricItem, Run, share_of
from grader.record.terms import Reason, Terms

_Remark = TypeVar("_Remark", Mark, Comment)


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


def scores_of(terms: Terms, hand_in: HandIn, run: Run, facts: Sequence[Fact]) -> dict[Cell, Score]:
    answers, results = dict(run.answers), {(cell.notebook, cell.grade_id): cell for cell in run.cells}
    marks, comments = _by_cell(terms, Mark, facts), _by_cell(terms, Comment, facts)
    earlier = {
        pair for fact in facts if isinstance(fact, Run) and fact.work == run.work for pair in fact.answers
    }
    scores = {}
    of_this_work = {answer for _, answer in earlier}
    for question in terms.questions:
        cell = question.cell
        answer, result = answers.get(cell, hand_in.work), results.get(cell)
        auto = result.score if result else 0.0 if question.kind == "written" and answer == UNTOUCHED else None
        # Version 0.2 showed the cells that a student added below an answer, but left them out of its digest.
        bare = answer.partition("+")[0] or UNTOUCHED
        alias = bare if (cell, bare) in earlier else answer
        asked = terms.wordings.get(cell, "")
        # An edit of the assignment can change a digest, and the mark is still about this work.
        own = [mark for mark in marks[cell] if mark.answer in (answer, alias) or mark.answer in of_this_work]
        mark = _on(answer, alias, asked, own or marks[cell])
        comment = _on(answer, alias, asked, comments[cell])
        if mark and hand_in.problem and mark.answer != answer:
            mark = None  # Nobody can confirm it against work that cannot be read.
        keys = mark.items if mark else ()
        items = tuple(terms.rubric[cell, key] for key in keys if (cell, key) in terms.rubric)
        by_hand = mark.score if mark else None
        if items:
            by_hand = max(round((by_hand or 0) + sum(item.points for item in items), 9), 0)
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


def doubts_about_marks(terms: Terms, scores: Mapping[Cell, Score], facts: Sequence[Fact]) -> Iterator[Reason]:
    for score in scores.values():
        if score.mark and score.question.kind != "code":
            yield from _about_mark(score, score.mark, terms.wordings.get(score.question.cell, ""))
    for cell, marks in _by_cell(terms, Mark, facts).items():
        mark = marks[-1]
        if cell in scores or (mark.score is None and not mark.items and not mark.extra):
            continue
        heirs = [
            heir[1]
            for heir, score in scores.items()
            if terms.added_at.get(heir, 0) > mark.id and score.auto is not None and not score.mark
        ]
        if heirs:
            message = Message.of(
                "{question} was marked by hand and is gone, and {heirs} came since. If it was "
                "renamed, mark it again. Settle the review to let the mark go.",
                question=cell[1],
                heirs=", ".join(heirs),
            )
            yield Reason("question-gone", message, "/".join(cell))


def _about_mark(score: Score, mark: Mark, asked: str) -> Iterator[Reason]:
    cell, most = score.question.cell, score.question.points
    name, values = "/".join(cell), {"question": cell[1], "mark": score.by_hand, "most": most}
    if score.by_hand is not None and not 0 <= score.by_hand <= most:
        yield Reason(
            "range",
            Message.of("The mark for {question} is {mark:g}, out of {most:g}: mark it again.", **values),
            "",
            cell,
        )
    elif score.by_hand and mark.out_of != most:
        subject = f"{name} from {mark.out_of:g} to {most:g}"
        yield Reason(
            "rescaled",
            Message.of(
                "The mark for {question} was given out of {was:g}, and it is now worth {most:g}.",
                was=mark.out_of,
                **values,
            ),
            subject,
            cell,
        )
    is_reworded = bool(mark.asked and asked) and mark.asked != asked
    if mark.answer != score.answer:
        yield Reason(
            "changed",
            Message.of("The work for {question} changed after it was marked by hand.", **values),
            f"{name} from mark {mark.id} to {score.answer}",
            cell,
        )
    elif score.question.kind != "test":
        if is_reworded:
            yield Reason(
                "reworded",
                Message.of("The question {question} was reworded after it was marked.", **values),
                f"{name} {mark.asked} {asked}",
                cell,
            )
    elif score.by_hand is not None and score.auto is not None and score.by_hand != score.auto:
        result = share_of(score.auto, most)
        if is_reworded or mark.result not in ("", result):
            message = Message.of(
                "The test {question} or its result changed after it was overridden. The override "
                "gives {mark:g}, and the test now gives {auto:g}.",
                auto=score.auto,
                **values,
            )
            yield Reason("retested", message, f"{mark.id} {asked} {result}", cell)


def _by_cell(terms: Terms, kind: type[_Remark], facts: Sequence[Fact]) -> dict[Cell, list[_Remark]]:
    found = defaultdict(list)
    for fact in facts:
        if isinstance(fact, kind):
            found[terms.cell_of(fact)].append(fact)
    return found


def _on(answer: str, alias: str, asked: str, remarks: Sequence[_Remark]) -> _Remark | None:
    """The latest on this answer to this question, or else the nearest to that."""
    if not remarks:
        return None
    found = max(remarks, key=lambda one: (one.answer in (answer, alias), one.asked in (asked, ""), one.id))
    return replace(found, answer=answer) if found.answer == alias != answer else found
