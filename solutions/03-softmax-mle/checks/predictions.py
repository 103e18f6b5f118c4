"""Chapter 03's predictions. They carry no points; each reply answers the idea behind that guess."""

import math

from grader.checks import Mistake, ask_choice, ask_number, close, gives

PREDICTIONS = [
    ask_choice(
        "predict_ratio",
        "abc",
        "c",
        why={
            "a": "That would be so without the exponential. Divide e to the 2 by e to the 1.",
            "b": "The total is the same for both, so it cancels. Divide e to the 2 by e to the 1.",
        },
    ),
    ask_number(
        "predict_off_factor",
        1,
        within=0,
        mistakes=[
            Mistake(
                "zero",
                "The exponent is 0, but the factor is not. A factor of 0 would make the whole product 0.",
                "What is a number to the power 0?",
                gives(lambda _: 0),
            )
        ],
    ),
    ask_number(
        "predict_starting_loss",
        math.log(3),
        within=0.01,
        mistakes=[
            Mistake(
                "probability",
                "One third is the probability that the model gives to each species.",
                "The loss is minus its natural logarithm.",
                lambda t: close(t.value, 1 / 3, atol=0.01),
            )
        ],
    ),
    ask_choice(
        "predict_borders",
        "abc",
        "a",
        why={
            "b": "Softmax keeps the order of the scores. Where are two linear scores equal?",
            "c": "The model does not measure distances. A border is where two linear scores are equal.",
        },
    ),
]
