"""Chapter 01's predictions. They carry no points; each reply answers the idea behind that guess."""

from grader.checks import Mistake, ask_choice, ask_number, gives

PREDICTIONS = [
    ask_choice(
        "predict_shape",
        "abc",
        "b",
        why={
            "a": "That is what we want. But a flat vector counts as a row, and an axis of length 1 repeats.",
            "c": "An error would be helpful. But these shapes do broadcast, so PyTorch does not complain.",
        },
    ),
    ask_number(
        "predict_second_gradient",
        12,
        within=0,
        mistakes=[
            Mistake(
                "replaces",
                "That would be so if each backward() replaced the gradient.",
                "Run the next cell to see what it does instead.",
                gives(lambda _: 6),
            )
        ],
    ),
    ask_choice(
        "predict_final_loss",
        "abc",
        "c",
        why={
            "a": "Would even the true parameters predict these labels exactly?",
            "b": "That is the typical size of a residual. What does the loss do to a residual?",
        },
    ),
    ask_number(
        "predict_batch_gain",
        10,
        within=1,
        mistakes=[
            Mistake(
                "in-proportion",
                "The errors of single examples cancel only in part.",
                "By what factor does averaging n independent errors shrink them? Section 5 says.",
                gives(lambda _: 100),
            )
        ],
    ),
    ask_choice(
        "predict_safe_rates",
        "abc",
        "b",
        why={
            "a": "That would be so for uncorrelated features. Here the bowl is steeper in one direction.",
            "c": "The limit is lower than 2, but not that low. The next cell computes it.",
        },
    ),
]
