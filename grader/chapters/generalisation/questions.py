"""Questions with a choice: two graded ones on a pair of curves, and predictions that carry no points."""

from grader.checks import ask_choice

needs_more_data = ask_choice(
    "needs_more_data",
    "ABC",
    "C",
    why={
        "A": "Run A's curves lie close together, and both are still falling. It needs more epochs.",
        "B": "Run B does as badly on its own examples as on new ones, so more of them would change little.",
    },
    points=1,
    hints=["More data brings the two curves together. Where is there a gap to close?"],
)

needs_more_features = ask_choice(
    "needs_more_features",
    "ABC",
    "B",
    why={
        "A": "Run A has not finished: while the curves still fall, you cannot tell where they will end.",
        "C": "Run C is below the noise floor on its own examples, so it is too flexible for them already.",
    },
    points=1,
    hints=["Which model cannot fit even its own training set, however long it trains?"],
)

PREDICTIONS = [
    ask_choice(
        "predict_degree",
        "abc",
        "a",
        why={
            "b": "Could a higher degree do worse on the same points? It can set its extra weights to zero.",
            "c": "The floor holds for new examples. On its own examples a model can fit the noise too.",
        },
    ),
    ask_choice(
        "predict_more_data",
        "abc",
        "b",
        why={
            "a": "That is true of the generalisation error. Is it easier to fit 20 points, or 1,000?",
            "c": "The model has the same 13 parameters, but many more labels to fit with them.",
        },
    ),
    ask_choice(
        "predict_best_guesser",
        "abc",
        "c",
        why={
            "a": "That is the average model. But we keep the best of 1,000.",
            "b": "That is one standard error above 50%, which about one model in six reaches. We have 1,000.",
        },
    ),
    ask_choice(
        "predict_strong_decay",
        "abc",
        "b",
        why={
            "a": "The weights go to zero, but one parameter is not penalised.",
            "c": "The slope is a weight like the others, so it is penalised too.",
        },
    ),
]
