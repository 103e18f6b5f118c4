import numpy as np
import pytest

from grader.engine.comparisons import ThresholdMissed, enforce

VALUES = {"loss": 0.5, "limit": 0.25, "errors": np.array([0.1, 0.3, 0.2]), "lost": float("nan"), "name": "b"}


@pytest.mark.parametrize(
    ("source", "said"),
    [
        ("assert loss < 0.01", "06: loss is 0.5, but must be < 0.01."),
        ("assert 0.01 >= loss", "06: loss is 0.5, but must be <= 0.01."),
        ("assert 0.6 < loss < 0.7", "06: loss is 0.5, but must be > 0.6."),
        ("assert limit < loss < 2 * limit", "06: loss is 0.5, but must be < 0.5."),
        ("assert loss > 0 and (errors < limit).all()", "06: errors is 0.3, but must be < 0.25."),
        ("assert all(error < limit for error in errors)", "06: error is 0.3, but must be < 0.25."),
        (
            "assert lost < 1, f'Was {limit} too large?'",
            "06: lost is nan, but must be < 1.\nWas 0.25 too large?",
        ),
        ("assert name == 'a'", "06: `name == 'a'` does not hold."),
        ("if loss < 0:\n    assert loss", "06: no assert of this threshold cell ran."),
    ],
)
def test_a_missed_threshold_names_chapter_quantity_value_and_limit(source, said):
    with pytest.raises(ThresholdMissed) as missed:
        enforce(dict(VALUES), source, "06")
    assert str(missed.value) == said


def test_a_threshold_that_holds_runs_as_plain_python():
    namespace = dict(VALUES)
    enforce(namespace, "twice = 2 * loss\nassert twice < 0 or twice == 1, undefined", "06")
    assert namespace["twice"] == 1
