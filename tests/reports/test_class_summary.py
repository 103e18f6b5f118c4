from dataclasses import replace

import pytest
from bs4 import BeautifulSoup
from grader.gradebook.results import Result

from grader.course.people import Person
from grader.engine.results import CellResult
from grader.gradebook.standings import Mark, Standing
from grader.reports.class_plots import pass_rate_plot, spread_plot
from grader.reports.class_summary import Spread, misconceptions, spread, tallies
from grader.reports.export import Entry

CELLS = {("p", "check_f"): True, ("p", "check_g"): True}


def standing(student, *outcomes):
    """Each outcome is `right`, `not attempted`, or the name of a mistake."""
    cells = [
        CellResult(*cell, outcome, float(outcome == "right"), 1)
        if outcome in ("right", "not attempted")
        else CellResult(*cell, "wrong", 0, 1, "", outcome, f"About {outcome}.")
        for cell, outcome in zip(CELLS, outcomes, strict=True)
    ]
    marks = {(cell.notebook, cell.grade_id): Mark(cell.score, 1, False, False) for cell in cells}
    return Standing(
        student, "hw", Result(student, "hw", "graded", 2, tuple(cells)), marks, {}, False, None, 0, {}
    )


CLASS = [
    standing("a", "sign", "right"),
    standing("b", "axis", "axis"),
    standing("c", "not attempted", "axis"),
]


def test_wrong_and_not_attempted_are_counted_apart():
    f, g = tallies(CLASS, CELLS)
    assert (f.exercise, f.states, f.pass_rate) == ("f", {"wrong": 2, "not attempted": 1}, 0)
    assert g.pass_rate == 1 / 3


def test_misconceptions_count_students_and_come_commonest_first():
    found = [(each.explanation, each.students, each.exercises) for each in misconceptions(CLASS, CELLS)]
    assert found == [("About axis.", ["b", "c"], ["g", "f"]), ("About sign.", ["a"], ["f"])]


def test_a_markers_full_marks_overrule_the_check():
    overruled = replace(CLASS[0], marks=dict.fromkeys(CELLS, Mark(1, 1, True, False)))
    assert misconceptions([overruled], CELLS) == []
    assert [tally.pass_rate for tally in tallies([overruled], CELLS)] == [1, 1]


def test_spread_never_counts_unmarked_or_unreadable_work_as_zero():
    def entry(status, score, auto_score):
        return Entry(Person("a"), "hw", status, 10, 8, score, auto_score)

    entries = [entry("graded", 9, 7), entry("unreadable", None, None), entry("missing", None, None)]
    assert spread(entries) == Spread("Total points", [9], 10)
    assert spread([*entries, entry("needs_marking", None, 5)]) == Spread("Autograded points", [7, 5], 8)


@pytest.mark.parametrize(("scores", "most"), [([0], 0), ([0.5, 3, 4], 3), (list(range(300)), 300)])
def test_histogram_is_drawn_with_labelled_axes_for_any_class(scores, most):
    text = BeautifulSoup(spread_plot(Spread("Total points", scores, most)), "html.parser").text
    assert f"Total points (of {most})" in text and "Students" in text


def test_names_in_a_plot_are_text():
    tally = replace(tallies(CLASS, CELLS)[0], exercise="<script>$作业^$")
    plot = BeautifulSoup(pass_rate_plot([tally]), "html.parser")
    assert tally.exercise in plot.text and not plot("script")
