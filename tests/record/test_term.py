from hypothesis import seed, settings
from hypothesis.stateful import run_state_machine_as_test

from tests.record.machine import SETTINGS, Term


def test_whatever_happens_in_a_term_an_exported_score_is_right_or_withheld():
    run_state_machine_as_test(
        seed(0)(Term), settings=settings(SETTINGS, max_examples=6, stateful_step_count=30)
    )
    assert Term.tally["scores"] > Term.tally["withheld"] / 4
