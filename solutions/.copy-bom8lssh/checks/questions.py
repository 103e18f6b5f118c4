"""Questions with a choice. The keys of the two that carry points are in the teacher's private/ folder."""

from grader.checks import ask_choice

needs_more_data = ask_choice(
    "needs_more_data",
    "ABC",
    hints=["More data brings the two curves together. Where is there a gap to close?"],
)
needs_more_features = ask_choice(
    "needs_more_features",
    "ABC",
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
