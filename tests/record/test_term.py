from collections import Counter

import pytest

from tests.record.machine import clean_week, play
from tests.record.world import SITES


@pytest.mark.parametrize("seed", range(4), ids=list(SITES))
def test_whatever_happens_in_a_term_the_lms_gets_only_true_grades_and_in_the_end_all(seed):
    tally = Counter()
    play(seed, 80, tally)
    assert tally["right"] >= 8 and tally["final grades right"] >= 3


@pytest.mark.parametrize("lms", SITES)
def test_a_clean_week_withholds_nothing_and_takes_four_commands(lms):
    tally, commands = clean_week(lms)
    assert tally == {"right": 4}
    assert [words[0] for words in commands] == ["roster", "due", "grade", "export"]
