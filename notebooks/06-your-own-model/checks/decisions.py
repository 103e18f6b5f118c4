"""From probabilities to the decision with the lowest expected cost."""

import operator
from collections.abc import Callable

import torch
from torch import Tensor

from grader.checks import Case, Draw, Exercise, Mistake, Trial, close, gives, gives_fault


def _decision_cases(d: Draw) -> list[Case]:
    # No ratio of these costs ends in 0.013, so there are no ties.
    fine = torch.tensor(d.rng.permutation(40) / 40 + 0.013, dtype=torch.float32)
    return [
        Case(
            {
                "p": torch.tensor([0.03, 0.16, 0.4, 0.6, 0.83, 0.97]),
                "false_alarm_cost": 2,
                "miss_cost": d.integer(5, 9),
            }
        ),
        Case({"p": fine, "false_alarm_cost": 2, "miss_cost": d.integer(3, 6)}),
        Case({"p": fine, "false_alarm_cost": d.integer(4, 6), "miss_cost": 2.5}),
    ]


def _yes_above(limit: Callable[[float, float], float]) -> Callable[[Trial], bool]:
    return gives(lambda t: t["p"] > limit(t["false_alarm_cost"], t["miss_cost"]))


decide = Exercise(
    name="decide",
    cases=_decision_cases,
    mistakes=[
        Mistake(
            "costs-returned",
            "These are amounts, and not the decisions that follow from them.",
            "Compare the two expected costs: the result holds only True and False.",
            lambda t: t.value.shape == t["p"].shape and ((t.value != 0) & (t.value != 1)).all(),
        ),
        Mistake(
            "must-be-likelier",
            "Yes is chosen only if it is also the more probable, even where it has the lower expected cost.",
            "Only the expected costs count.",
            gives(lambda t: (t["p"] > 0.5) & t.expected),
        ),
        Mistake(
            "costs-ignored",
            "This is the most probable class, whatever the costs are.",
            "Write down the expected cost of saying yes, and that of saying no.",
            _yes_above(lambda *_: 0.5),
        ),
        Mistake(
            "dearer-chosen",
            "Every decision is the one with the higher expected cost.",
            "True or 1 must stand for yes, and yes must be the cheaper. Check the direction or the order in "
            "which you compare the two costs.",
            gives(lambda t: t.expected == 0),
        ),
        Mistake(
            "costs-swapped",
            "An expensive miss makes you say yes less often, as when the two costs have changed places.",
            "A false alarm happens when you say yes and the truth is no. How probable is that?",
            _yes_above(lambda alarm, miss: miss / (alarm + miss)),
        ),
        Mistake(
            "probabilities-swapped",
            "Yes is chosen for the low probabilities, as when p and 1 - p have changed places.",
            "A false alarm happens when you say yes and the truth is no. How probable is that?",
            gives(lambda t: t["p"] < t["miss_cost"] / (t["false_alarm_cost"] + t["miss_cost"])),
        ),
        Mistake(
            "probability-cancels",
            "The probability has no effect on the decision, as when it cancels and only the two costs are "
            "compared.",
            "The two mistakes have different probabilities. Which of them happens when the truth is no?",
            gives(lambda t: torch.full_like(t["p"], t["miss_cost"] > t["false_alarm_cost"])),
        ),
        Mistake(
            "ratio-of-costs",
            "The cost of a false alarm is not weighted by 1 - p, so p is in effect compared with a plain "
            "ratio of the costs.",
            "Saying yes costs something only when the truth is no.",
            _yes_above(operator.truediv),
        ),
        Mistake(
            "one-cost-unweighted",
            "Only one of the two costs is multiplied by its probability.",
            "Write down the expected cost of saying yes, and that of saying no.",
            _yes_above(lambda alarm, miss: 1 - miss / alarm),
        ),
        Mistake(
            "squashed-again",
            "p is passed through the sigmoid, but it holds probabilities already.",
            "Use p as it is.",
            gives(lambda t: t["p"].exp() * t["miss_cost"] > t["false_alarm_cost"]),
        ),
        Mistake(
            "words-returned",
            "The decisions are words, where True and False are asked for.",
            "Compare the two expected costs: the result holds only True and False.",
            lambda t: isinstance(t.value[0], str),
        ),
        Mistake(
            "ratio-upside-down",
            "p is in effect compared with the cost of a miss divided by that of a false alarm.",
            "Write down the expected cost of saying yes, and that of saying no.",
            _yes_above(lambda alarm, miss: miss / alarm),
        ),
        Mistake(
            "minus-one-for-no",
            "No is given as -1, where False or 0 is asked for.",
            "Compare the two expected costs: the result holds only True and False.",
            gives(lambda t: 2 * t.expected - 1),
        ),
        Mistake(
            "positions-returned",
            "These are the positions of the yeses, and not one decision for each example.",
            "Compare the two expected costs: the result holds only True and False.",
            lambda t: close(t.value.flatten(), t.expected.nonzero().flatten()),
        ),
    ],
    hints=[
        "If you say yes, you pay for a false alarm when the truth is no, and otherwise nothing.",
        "Compute both expected costs as tensors, and compare them with <.",
    ],
)


def _clear_case(d: Draw, rows: int, classes: int, actions: int) -> Case:
    """Only rows on which no two actions are nearly equally good, so that rounding cannot decide."""
    costs = d.uniform(2, 9, classes, actions).round()
    costs[range(classes), range(classes)] = 0
    if actions > classes + 1:  # Asking an expert.
        costs[:, -1] = 1.25
    costs += torch.arange(actions) / 8
    beliefs = d.normal(10 * rows, classes, sd=1.5).softmax(1)
    gaps = (beliefs[:, :, None] * costs).sum(1).sort().values.diff().amin(1)
    return Case({"P": beliefs[gaps.argsort(descending=True)[: 5 * rows : 5]], "costs": costs})


def _sure_of_the_likeliest(t: Trial) -> Tensor:
    return t["costs"][t["P"].argmax(1)].argmin(1)


def _counts_from_one(t: Trial) -> bool:
    is_one_each = t.value.dtype == torch.int64 and len(t.value) == len(t["P"])
    return is_one_each and t.value.min() == 1 and t.value.max() == t["costs"].shape[1]


cheapest_actions = Exercise(
    name="cheapest_actions",
    core=False,
    cases=lambda d: [_clear_case(d, 4, 2, 3), _clear_case(d, 60, 3, 3), _clear_case(d, 60, 4, 6)],
    mistakes=[
        Mistake(
            "costs-returned",
            "These are expected costs, and not the actions that have them.",
            "Return the position of the lowest one in each row.",
            gives_fault("costs-returned"),
        ),
        Mistake(
            "dearest-chosen",
            "Each action is the one with the highest expected cost.",
            "A score should be high, but a cost should be low.",
            gives_fault("dearest-chosen"),
        ),
        Mistake(
            "likeliest-class-only",
            "Each action is the best one for the most probable class, as if that class were certain.",
            "Every class adds its cost, times its probability.",
            lambda t: close(t.value, _sure_of_the_likeliest(t)),
        ),
        Mistake(
            "actions-left-out",
            "Only as many actions are tried as there are classes, but there can be more.",
            "Each column of costs is an action.",
            lambda t: close(t.value, t.fault("actions-left-out")[0]),
        ),
        Mistake(
            "largest-term-only",
            "Each action is judged by its largest term alone, and not by the sum over the classes.",
            "Every class adds its cost, times its probability.",
            gives_fault("largest-term-only"),
        ),
        Mistake(
            "counted-from-one",
            "The actions are numbered from 1, but their indices start at 0.",
            "Return the position of the lowest one in each row.",
            _counts_from_one,
            apart=True,
        ),
        Mistake(
            "beliefs-ignored",
            "Every example gets the action with the lowest total cost, whatever its probabilities are.",
            "Every class adds its cost, times its probability.",
            gives(lambda t: t["costs"].sum(0).argmin().expand(len(t["P"]))),
        ),
    ],
    hints=[
        "The expected cost of action j is a sum over the classes i. Write it out for one example.",
        "That sum is an entry of a matrix product, of shape (n, k).",
    ],
)
