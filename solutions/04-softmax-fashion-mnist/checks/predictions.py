"""Chapter 04's predictions. They carry no points; each reply answers the idea behind that guess."""

from grader.checks import ask_choice

PREDICTIONS = [
    ask_choice(
        "predict_large_weights",
        "abc",
        "c",
        why={
            "a": "Confidence lowers the loss only when it is right, which here is one time in ten.",
            "b": "The accuracy is the same. But a lucky guess saves at most 2.3, and a mistake has no limit.",
        },
    ),
    ask_choice(
        "predict_rate_change",
        "abc",
        "a",
        why={
            "b": "In chapter 02 only one of the two losses had a half. Cross-entropy never has one.",
            "c": "That would suit a summed loss. Which reduction does each version use?",
        },
    ),
]
