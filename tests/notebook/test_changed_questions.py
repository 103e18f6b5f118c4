"""The teacher changes the questions after the work was handed in."""

from random import Random

import pytest

from grader.jobs.samples.damage import RECOVERABLE
from grader.notebook.repair import repair
from tests.notebook.small_course import (
    ANSWERS,
    answers_of,
    at,
    cell,
    filled,
    notebook,
    release,
    stripped,
)

QUESTIONS = {
    "sign": "Why is a square never negative?",
    "even": "Why is twice a whole number always even?",
    "fixed": "Name a fixed point of the function.",
    "new": "What does the graph look like?",
}


def sheet(kind, topics, ids=("q1", "q2", "q3", "q4"), answered=False, cell_ids=True):
    cells = []
    for number, (topic, grade_id) in enumerate(zip(topics.split(), ids, strict=False), 1):
        stub = "YOUR ANSWER HERE" if kind == "markdown" else "raise NotImplementedError()"
        answer = cell(kind, stub, grade_id, solution=True, grade=True, points=1)
        answer.update(id=topic, source=f"about = '{topic}'" if answered else stub)
        cells += [cell("markdown", f"**Question {number}.** {QUESTIONS[topic]}", f"ask-{topic}"), answer]
    for made in () if cell_ids else cells:
        del made["id"]
    return notebook(cells)


@pytest.mark.parametrize("kind", ["markdown", "code"])
@pytest.mark.parametrize("cell_ids", [True, False])
@pytest.mark.parametrize(
    ("topics", "ids"),
    [
        ("even fixed", ("q1", "q2")),
        ("sign fixed", ("q1", "q2")),
        ("sign even", ("q1", "q2")),
        ("new sign even fixed", ("q1", "q2", "q3", "q4")),
        ("fixed sign even", ("q1", "q2", "q3")),
        ("sign even fixed", ("a", "b", "c")),
        ("sign even fixed", ("q2", "q3", "q4")),
    ],
)
def test_each_answer_goes_to_its_own_question(kind, cell_ids, topics, ids):
    work = sheet(kind, "sign even fixed", answered=True, cell_ids=cell_ids)
    result = repair(work, sheet(kind, topics, ids, cell_ids=cell_ids))
    found = [made.source for made in result.notebook.cells if "nbgrader" in made.metadata]
    asked = topics.split()
    assert [text for text in found if "about" in text] == [f"about = '{t}'" for t in asked if t != "new"]
    assert ["about" in text for text in found] == [topic != "new" for topic in asked]
    assert not [note.text for note in result.notes if note.review]
    if kind == "markdown":
        assert len(result.notebook.cells) == 2 * len(asked), "nothing is left below an answer"


@pytest.mark.parametrize("continued", [1, 3])
def test_a_cell_added_below_an_answer_moves_with_it_when_the_questions_change_places(continued):
    work = sheet("markdown", "sign even", answered=True)
    work.cells.insert(continued + 1, cell("markdown", "And there is more to it.", "more"))
    texts = [made.source for made in repair(work, sheet("markdown", "even sign")).notebook.cells]
    assert texts[texts.index("And there is more to it.") - 1] == work.cells[continued].source


def test_a_withdrawn_answer_is_not_given_to_a_question_that_was_left_blank():
    work = sheet("markdown", "sign even", answered=True)
    work.cells[1].source = "YOUR ANSWER HERE"
    result = repair(work, sheet("markdown", "sign"))
    assert [made.source for made in result.notebook.cells[1:]] == ["YOUR ANSWER HERE"]
    assert [note.kind for note in result.notes] == ["withdrawn"]


def test_a_question_that_was_renamed_and_rewritten_at_once_goes_to_a_person():
    work = sheet("markdown", "sign even", answered=True, cell_ids=False)
    result = repair(work, sheet("markdown", "sign new", ("q1", "other"), cell_ids=False))
    assert any(note.review for note in result.notes)
    assert "about = 'even'" in str(result.notebook.cells)


def test_answers_that_changed_places_go_to_a_person():
    work = sheet("markdown", "sign even", answered=True)
    work.cells[1], work.cells[3] = work.cells[3], work.cells[1]
    assert [note.kind for note in repair(work, sheet("markdown", "sign even")).notes if note.review] == [
        "renumbered"
    ]


@pytest.mark.parametrize("strip", [False, True])
@pytest.mark.parametrize("damage", RECOVERABLE)
def test_other_points_in_a_heading_lose_no_answer(damage, strip):
    def worth(points, work):
        for name in ("why", "when"):
            at(
                work, f"ask-{name}"
            ).source = f"### {name} ({points} points)\n\n{at(work, f'ask-{name}').source}"
            at(work, name).metadata.nbgrader.points = points
        return work

    for seed in range(4):
        work = RECOVERABLE[damage](worth(2, filled()), Random(seed))
        result = repair(stripped(work) if strip else work, worth(3, release()))
        found = answers_of(result.notebook)
        assert [found[name] for name in ("why", "when")] == [
            ANSWERS[name].split() for name in ("why", "when")
        ]
