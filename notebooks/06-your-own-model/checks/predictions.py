"""Chapter 06's predictions. They carry no points; each reply answers the idea behind that guess."""

from grader.checks import Mistake, ask_choice, ask_number, close

PREDICTIONS = [
    ask_number(
        "predict_after_typo",
        4.0,
        within=0.01,
        mistakes=[
            Mistake(
                "mean",
                "That is the mean, which is best under the squared loss.",
                "Did the typing mistake change how many labels lie on each side of 4.0?",
                lambda t: close(t.value, 11.92, atol=0.1),
            )
        ],
    ),
    ask_choice(
        "predict_with_costs",
        "abc",
        "b",
        why={
            "a": "The most probable class already makes the fewest mistakes. Any other rule makes more.",
            "c": "Each decision has the lowest expected cost, so the total should fall.",
        },
    ),
    ask_number(
        "predict_decay_zeros",
        0,
        within=0,
        mistakes=[
            Mistake(
                "all-useless",
                "Weight decay makes the useless weights small, but small is not zero.",
                "When is z / (1 + t) exactly zero?",
                lambda t: t.value > 0,
            )
        ],
    ),
]
