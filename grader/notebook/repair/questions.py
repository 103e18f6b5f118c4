"""Follows answers to their questions, which the teacher may have renamed, renumbered or withdrawn since.

A grade id can be given to another question. The text above an answer says what the student was asked.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from grader.notebook import wordings
from grader.notebook.cells import WRITTEN_STUBS, grade_id_of, is_answer
from grader.notebook.reading import text_of
from grader.notebook.repair.findings import RepairLog
from grader.notebook.repair.pieces import Piece, Slot, resemblance

_REWORDED = 0.7  # The least share of words that a reworded question keeps.


@dataclass(frozen=True)
class _Answer:
    """A submitted answer cell, and the answer of the release that each of its traits points to."""

    position: int
    by_grade_id: Slot | None
    by_cell_id: Slot | None
    by_question: Slot | None
    question: int | None  # The position of the prose right above it.

    @property
    def is_disputed(self) -> bool:
        return (self.by_question or self.by_cell_id or self.by_grade_id) is not self.by_grade_id


def questions_in(slots: Sequence[Slot]) -> dict[Slot, Slot]:
    """For each answer that has prose right above it, that prose."""
    return {
        slot: above
        for above, slot in pairwise(slots)
        if slot.is_answer and above.kind != "code" and not above.is_answer
    }


def follow_questions(
    cells: Sequence[Mapping[str, Any]], slots: Sequence[Slot], findings: RepairLog
) -> dict[int, Slot | None]:
    """By position, the cells that their grade id no longer describes. None for one that has no place left."""
    answers = _answers(cells, slots)
    disputed = [answer for answer in answers if answer.is_disputed]
    has_unknown_id = any(answer.by_grade_id is None for answer in answers)
    followed: dict[int, Slot | None] = {}
    for answer in disputed:
        slot = answer.by_question or answer.by_cell_id
        rivals = [other for other in answers if other is not answer and other.by_question is slot]
        # The student may have dropped this cell between another question and that question's own answer.
        parted = [other for other in answers if other.by_grade_id is slot and other.question is None]
        if slot is None or rivals or (answer.by_grade_id and parted):
            continue
        followed[answer.position] = slot
        is_shifted = has_unknown_id or (len(disputed) > 1 and _are_in_order(answers))
        is_sure = answer.by_question and (is_shifted or answer.by_cell_id is slot)
        if answer.by_grade_id and not is_sure and not slot.functions:
            findings.add(wordings.RENUMBERED, slot)

    taken = set(followed.values())
    placed = taken | {answer.by_grade_id for answer in answers if answer.position not in followed}
    # While a question lacks an answer, the one that is left over may be it, renamed and reworded at once.
    unanswered = [slot for slot in slots if slot.is_answer and slot not in placed]
    given = {slot.text.strip() for slot in slots}
    for answer in answers:
        if answer.position in followed or (answer.by_grade_id and answer.by_grade_id not in taken):
            continue
        cell = cells[answer.position]
        if lacking := [slot for slot in unanswered if slot.kind == cell["cell_type"] and not slot.functions]:
            if answer.by_grade_id:
                followed[answer.position] = None
            findings.add(wordings.LOST, *lacking)
            continue
        followed[answer.position] = None
        if answer.question is not None and cells[answer.question]["source"].strip() not in given:
            followed[answer.question] = None
        if cell["cell_type"] != "code" and cell["source"].strip() not in ("", *WRITTEN_STUBS.values()):
            findings.add(wordings.WITHDRAWN, Piece(cell["cell_type"], cell["source"], answer.position))
    return followed


def _answers(cells: Sequence[Mapping[str, Any]], slots: Sequence[Slot]) -> list[_Answer]:
    by_grade_id = {slot.grade_id: slot for slot in slots if slot.is_answer}
    by_cell_id = {slot.cell["id"]: slot for slot in slots if slot.is_answer and slot.cell.get("id")}
    questions = {slot: question.text.strip() for slot, question in questions_in(slots).items()}
    prose = {slot.text.strip() for slot in slots}
    answers = []
    for position, cell in enumerate(cells):
        if not is_answer(cell):
            continue
        own = by_grade_id.get(grade_id_of(cell))
        above = cells[position - 1] if position else cell
        is_asked = above["cell_type"] != "code" and not is_answer(above)
        fitting = {
            slot: text for slot, text in questions.items() if slot.kind == cell["cell_type"] or slot is own
        }
        asked = _asked(above["source"].strip(), own, fitting, prose) if is_asked else None
        same_id = by_cell_id.get(text_of(cell.get("id")))
        answers.append(_Answer(position, own, same_id, asked, position - 1 if is_asked else None))
    return answers


def _asked(text: str, own: Slot | None, questions: Mapping[Slot, str], prose: set[str]) -> Slot | None:
    """The answer whose question this text is, if it is one question's alone."""
    likeliest = [slot for slot, question in questions.items() if question == text]
    if text not in prose:
        likeness = {slot: resemblance(text, question) for slot, question in questions.items()}
        best = max([_REWORDED, *likeness.values()])
        likeliest = [slot for slot in questions if likeness[slot] == best]
    return own if own in likeliest else likeliest[0] if len(likeliest) == 1 else None


def _are_in_order(answers: Sequence[_Answer]) -> bool:
    """Then no answer was moved, so the questions were."""
    places = [answer.by_grade_id.index for answer in answers if answer.by_grade_id]
    return places == sorted(places)
