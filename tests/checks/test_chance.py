"""Numbers that a known mistake gives by chance must not get it named."""

import pytest

CHANCES = {
    "in one case of several": (
        "best_constant",
        "def best_constant(y):\n    return y[(y[:, None] - y).abs().sum(1).argmax()]",
        "not-sorted",
    ),
    "though another case is right": (
        "absolute_loss",
        "def absolute_loss(y_hat, y):\n    r = y_hat - y.view_as(y_hat)\n    return r.where(r >= -1, -r)",
        "signed",
    ),
    "for one label only": (
        "logistic_steps",
        "def logistic_steps(o, p, y):\n"
        "    s = 1 / (1 + sympy.exp(-o))\n"
        "    return s, y * p + (1 - y) * (1 - p), -sympy.log(y * s + (1 - y) / (1 - s)), s - y",
        "log-likelihood",
    ),
}


@pytest.mark.parametrize(("exercise", "source", "lookalike"), CHANCES.values(), ids=CHANCES)
def test_a_mistake_that_fits_by_chance_is_not_named(rehearsal_of, exercise, source, lookalike):
    verdict = rehearsal_of(exercise).verdict(exercise, 0, {exercise: source})
    assert not verdict.passed
    assert lookalike not in [mistake.name for mistake in verdict.mistakes]


def test_a_private_check_tells_the_meaning_of_an_error_but_not_its_text(rehearsal_of):
    source = "def final_prices(train, new):\n    return ridge_of_chapter_five(train)"
    verdict = rehearsal_of("final_prices").verdict("final_prices", 0, {"final_prices": source})
    assert verdict.mistake.name == "undefined-name"
    assert "chapter_five" not in " ".join(verdict.lines)
