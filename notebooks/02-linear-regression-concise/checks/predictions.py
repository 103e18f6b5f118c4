"""Chapter 02's predictions. They carry no points; each reply answers the idea behind that guess."""

from grader.checks import Mistake, ask_choice, ask_number, close

PREDICTIONS = [
    ask_choice(
        "predict_sevens",
        "abc",
        "a",
        why={
            "b": "Autograd follows the clone, but its numbers are its own. Which one shares its memory?",
            "c": "One of the two was copied to new memory before the change.",
        },
    ),
    ask_number(
        "predict_concise_floor",
        0.0001,
        within=0.00002,
        mistakes=[
            Mistake(
                "same-floor",
                "The fit is as good as in chapter 01, but the loss is not the same function.",
                "In which two ways does nn.MSELoss differ from squared_loss?",
                lambda t: close(t.value, 0.00005, atol=0.00001),
            )
        ],
    ),
    ask_choice(
        "predict_same_rate",
        "abc",
        "b",
        why={
            "a": "That takes the rate from your matching_lr. The two losses differ by a factor.",
            "c": "Which loss has the half? The other one has the larger gradient.",
        },
    ),
]
