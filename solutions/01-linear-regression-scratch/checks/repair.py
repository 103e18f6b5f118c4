"""Find the bugs: the check replays each combination of them to see which are still there."""

from grader.checks import Case, Exercise, Message, Mistake, Trial, Wrong, raises

from .problems import is_pair, problem, weights_and_bias


def _expect(t: Trial) -> None:
    try:
        weights_and_bias("the weights", "the bias")(t)
    except Wrong as wrong:
        for left, end in t.fault("bugs"):
            if is_pair(t.value, end):
                evidence = Message.of(
                    "{evidence} The number of bugs that are still there is {count}, of 3.",
                    evidence=wrong.evidence,
                    count=len(left),
                )
                raise Wrong(evidence, left[0]) from None
        raise


repaired_descent = Exercise(
    name="repaired_descent",
    returns=("the weights", "the bias"),
    cases=lambda d: [
        Case({"X": X, "y": y.flatten(), "lr": d.number(0.1, 0.2), "num_steps": steps})
        for rows, columns, steps in [(4, 2, 3), (9, 3, 4)]
        for X, y in [problem(d, rows, columns)]
    ],
    expect=_expect,
    trains=True,
    mistakes=[
        Mistake(
            "broadcast",
            "The predictions and the labels differ in shape, so they broadcast and only the mean is learned.",
            "Print the shape of the difference before it is squared.",
        ),
        Mistake(
            "gradient-kept",
            "A gradient is never cleared, so every step also repeats all the earlier ones.",
            "backward() adds to .grad. What must happen to each parameter's gradient between steps?",
        ),
        Mistake(
            "bias-frozen",
            "The bias stays at zero, as when it is never updated.",
            "Follow b through one round of the loop: which line moves it by its gradient?",
            lambda t: t.value[1] == 0 and t.value[0].any(),
        ),
        Mistake(
            "rebinds",
            "A parameter has no gradient at this point.",
            "backward() fills .grad, and only on the tracked tensor itself: a tensor computed from it "
            "gets none.",
            lambda t: raises("does not require grad")(t) or raises("NoneType")(t) and "grad" in t.seen.line,
            symptom=True,
        ),
        Mistake(
            "nothing-moves",
            "The parameters stay at zero: no step ever changes them.",
            "A step changes each parameter in place, after backward() and before the gradients are cleared.",
            lambda t: is_pair(t.value, (0 * t.expected[0], 0 * t.expected[1])),
            symptom=True,
        ),
        Mistake(
            "other-loss",
            "The steps are n times too short, as when the loss is a mean and sgd divides by n again.",
            "A step is lr times the gradient of the mean of half the squares. If you call sgd, remember "
            "that it divides as well.",
            lambda t: is_pair(t.value, t.fault("other-loss")),
        ),
    ],
    hints=[
        "Run two steps on three examples, and print every tensor's shape and every gradient's value.",
        "Compare the loop with your squared_loss and your sgd. What do they do that it does not?",
        "One bug is in the line that computes the error. The other two are lines that are missing.",
    ],
)
