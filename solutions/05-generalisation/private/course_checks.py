"""The keys of the choices that carry points. Someone who studies alone from a clone sees the replies."""

from grader.checks import ask_choice

EXERCISES = [
    ask_choice(
        "needs_more_data",
        "ABC",
        "C",
        why={
            "A": "Run A's curves lie close together, and both are still falling. It needs more epochs.",
            "B": "Run B does as badly on its own examples as on new ones, so more would change little.",
        },
    ),
    ask_choice(
        "needs_more_features",
        "ABC",
        "B",
        why={
            "A": "Run A has not finished: while the curves still fall, you cannot tell where they will end.",
            "C": "Run C is below the noise floor on its own examples, so it is too flexible already.",
        },
    ),
]
