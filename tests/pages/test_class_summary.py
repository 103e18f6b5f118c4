from dataclasses import replace
from types import SimpleNamespace

import pytest

from grader.course.people import Person
from grader.engine.results import CellResult, NamedMistake
from grader.lms.entries import Entry
from grader.messages import Message
from grader.pages.class_summary import Spread, spread, summarise
from grader.record.facts import Question
from grader.record.scores import Score

QUESTIONS = [Question(("p", "check_f"), "test", 1), Question(("p", "check_g"), "test", 1)]


def entry(student, *outcomes, by_hand=None, run=True):
    """Each outcome is `right`, `not attempted`, or the name of a mistake."""
    scores = []
    for question, outcome in zip(QUESTIONS, outcomes, strict=True):
        result = CellResult(*question.cell, outcome, float(outcome == "right"), 1)
        if outcome not in ("right", "not attempted"):
            result = replace(
                result, state="wrong", causes=(NamedMistake(outcome, Message.of(f"About {outcome}.")),)
            )
        scores.append(Score(question, "", by_hand or result.score, result.score, result, by_hand=by_hand))
    grade = SimpleNamespace(run=run, status="graded", reasons=(), graded_scores=scores)
    return Entry(Person(student), "hw", "graded", 2, 2, sum(each.points for each in scores), grade=grade)


def ids(people):
    return "".join(person.student for person in people)


CLASS = [entry("a", "sign", "right"), entry("b", "axis", "axis"), entry("c", "not attempted", "axis")]


def test_wrong_and_not_attempted_are_counted_apart_and_outdated_work_not_at_all():
    f, g = summarise([*CLASS, entry("d", "right", "right", run=None)], QUESTIONS).tallies
    assert (f.exercise, f.states, f.pass_rate) == ("f", {"wrong": 2, "not attempted": 1}, 0)
    assert g.pass_rate == 1 / 3


def test_what_to_teach_again_ranks_by_points_lost_whether_or_not_a_mistake_is_named():
    blanks = [entry(student, "not attempted", "right") for student in "de"]
    found = summarise([*CLASS, *blanks], QUESTIONS).losses
    assert [(loss.explanation, ids(loss.students), loss.points) for loss in found] == [
        ("Not attempted.", "cde", 3),
        ("About axis.", "bc", 3),
        ("About sign.", "a", 1),
    ]


def test_all_that_was_not_attempted_is_one_row():
    (loss,) = summarise([entry("a", "not attempted", "not attempted")], QUESTIONS).losses
    assert (loss.explanation, sorted(loss.exercises)) == ("Not attempted.", ["f", "g"])


def test_syntax_errors_and_timeouts_are_counted_by_student():
    summary = summarise(
        [entry("a", "syntax-error", "syntax-error"), entry("b", "timeout", "right")], QUESTIONS
    )
    assert (ids(summary.syntax_errors), ids(summary.timeouts)) == ("a", "b")


def test_a_markers_full_marks_overrule_the_check():
    summary = summarise([entry("a", "sign", "right", by_hand=1)], QUESTIONS)
    assert summary.losses == [] and [tally.pass_rate for tally in summary.tallies] == [1, 1]


def test_spread_never_counts_unmarked_or_unreadable_work_as_zero():
    a = Person("a")

    def row(status, score, auto_score):
        return Entry(a, "hw", status, 10, 8, score, auto_score)

    entries = [row("graded", 9, 7), row("unreadable", None, None), row("missing", None, None)]
    assert spread(entries) == Spread(False, [(a, 9)], 10)
    assert spread([*entries, row("needs_marking", None, 5)]) == Spread(True, [(a, 5), (a, 7)], 8)


def spread_of(scores, most):
    return Spread(False, [(Person(str(place)), score) for place, score in enumerate(scores)], most)


@pytest.mark.parametrize(
    ("scores", "named"), [([5] * 30, 0), (range(100), 10), ([0] * 12 + [1] + [9] * 20, 12), ([1, 9, 9], 1)]
)
def test_the_weakest_are_below_the_median_and_no_tie_is_cut(scores, named):
    assert [score for _, score in spread_of(scores, 100).weakest] == list(scores)[:named]


@pytest.mark.parametrize(("scores", "most"), [([0], 0), ([0.5, 3, 4], 3), (range(301), 300)])
def test_histogram_holds_every_score_of_any_class(scores, most):
    bars = spread_of(scores, most).bars
    assert sum(count for _, count in bars) == len(scores) and len(bars) <= 21
