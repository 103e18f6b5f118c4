"""The keys of the choices that carry points. A class reads the replies in its feedback."""

from dataclasses import replace

from grader.checks import ask_choice

_CHOICES = [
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
EXERCISES = [
    replace(choice, mistakes=[replace(reply, public=True) for reply in choice.mistakes])
    for choice in _CHOICES
]
