"""Entropy: the surprise to be expected of a distribution."""

import torch

from grader.checks import Case, Draw, Exercise, Mistake, gives

from . import rows
from .inputs import predictions, small_predictions


def _entropy_cases(draw: Draw) -> list[Case]:
    with_zeros = torch.tensor(draw.rng.permuted([[0.0, 0.25, 0.75], [0.0, 0.0, 1.0]], axis=1)).float()
    return [
        Case({"P": small_predictions(draw)}),
        Case({"P": predictions(draw, 6, 4)}),
        Case({"P": predictions(draw, 1, 10)}),
        # In both orders, so that some zero comes before a probability that counts.
        Case({"P": torch.cat([with_zeros, with_zeros.flip(1)])}, facts={"zeros": True}),
    ]


entropy = Exercise(
    name="entropy",
    core=False,
    cases=_entropy_cases,
    ready_made=["entr"],
    atol=2e-4,
    mistakes=[
        rows.ONE_NUMBER,
        rows.WRONG_AXIS,
        rows.EVERY_CLASS,
        rows.KEPT_AXIS,
        Mistake(
            "zero-times-log-zero",
            "log 0 is -inf and 0 × -inf is nan, but an outcome that never occurs should add nothing.",
            "Treat the zeros separately, before the logarithm.",
            lambda t: (
                t["zeros"]
                and (rows.not_finite(t) if t.seen.error else torch.as_tensor(t.value).isnan().any())
            ),
            apart=True,
            implied_by=("unweighted",),
        ),
        Mistake(
            "no-minus",
            "The result is negative, but a surprise is minus the logarithm of a probability.",
            "Check the sign.",
            gives(lambda t: -t.expected),
        ),
        Mistake(
            "unweighted",
            "Every outcome's surprise counts equally, but a rare outcome should count rarely.",
            "An expectation weights each value by its probability.",
            lambda t: gives(lambda t: -t["P"].log().sum(1))(t) or gives(lambda t: -t["P"].log().mean(1))(t),
        ),
        Mistake(
            "row-dropped",
            "A row that holds a 0 gets the entropy 0, but only the term of that outcome should vanish.",
            "Treat the zeros separately, before the logarithm.",
            gives(lambda t: t.expected * t["P"].all(1)),
        ),
        rows.OTHER_BASE,
    ],
    hints=[
        "Form each outcome's surprise, weight it, and add up along the row.",
        "Replace the zeros before you take the logarithm: a nan that is hidden later returns in gradients.",
        "torch.where(condition, a, b) chooses entry by entry. Which number has the logarithm 0?",
    ],
)
