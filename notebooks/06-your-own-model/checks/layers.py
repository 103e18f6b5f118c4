"""Two linear layers are one."""

from grader.checks import Case, Draw, Exercise, Mistake, Trial, close


def _case(d: Draw, inputs: int, hidden: int, outputs: int) -> Case:
    first = {"W1": d.normal(inputs, hidden), "b1": d.normal(hidden)}
    return Case(first | {"W2": d.normal(hidden, outputs), "b2": d.normal(outputs)})


def _bias_is(t: Trial, bias: object) -> bool:
    return len(t.value) == 2 and any(close(part, bias) for part in t.value)


merge_layers = Exercise(
    name="merge_layers",
    cases=lambda d: [_case(d, 2, 2, 2), _case(d, 3, 5, 2), _case(d, 4, 1, 3)],
    returns=("the weights", "the bias"),
    mistakes=[
        Mistake(
            "bias-in-weights",
            "The merged bias is added to every row of the weights too.",
            "Whatever multiplies X is W. All the rest is b.",
            lambda t: close(t.value[0], t.expected[0] + t.expected[1]),
            apart=True,
        ),
        Mistake(
            "weights-transposed",
            "The weights are transposed, as nn.Linear stores them.",
            "Here W has one row for each feature.",
            lambda t: close(t.value[0], t.expected[0].T),
            apart=True,
        ),
        Mistake(
            "bias-first",
            "The bias is returned first, and the weights second.",
            "Return W, and then b.",
            lambda t: [part.shape for part in t.value] == [part.shape for part in t.expected[::-1]],
        ),
        Mistake(
            "biases-added",
            "The two biases are simply added, but the first one passes through the second layer.",
            "Put the formula for H into that for O, and multiply out the bracket.",
            lambda t: _bias_is(t, t["b1"] + t["b2"]),
            apart=True,
        ),
        Mistake(
            "first-bias-lost",
            "The first layer's bias has no effect on your result.",
            "What do the two layers give for a row of zeros?",
            lambda t: _bias_is(t, t["b2"]),
            apart=True,
        ),
        Mistake(
            "second-bias-lost",
            "The second layer's bias is missing.",
            "What do the two layers give for a row of zeros?",
            lambda t: _bias_is(t, t.expected[1] - t["b2"]),
            apart=True,
        ),
        Mistake(
            "both-biases-carried",
            "The second bias is multiplied by the second layer's weights too, but it is added after them.",
            "Put the formula for H into that for O, and multiply out the bracket.",
            lambda t: _bias_is(t, t.expected[1] - t["b2"] + t["b2"] @ t["W2"]),
            apart=True,
        ),
        Mistake(
            "elementwise-product",
            "* multiplies the two matrices entry by entry, but one layer after the other is a matrix "
            "product.",
            "Which operator takes the dot product of every row with every column?",
            lambda t: close(t.value[0], t["W1"] * t["W2"]),
            apart=True,
        ),
        Mistake(
            "order-reversed",
            "The two matrices are multiplied in the wrong order.",
            "The examples are rows, so the first layer's matrix stands next to X, and W2 comes last in "
            "every product.",
            lambda t: close(t.value[0], t["W2"] @ t["W1"]),
            apart=True,
        ),
        Mistake(
            "bias-from-other-side",
            "The first bias meets W2 the wrong way round: from the other side, or with W2 transposed.",
            "b1 is added to each row of H, so it meets W2 as a row does.",
            lambda t: _bias_is(t, t["W2"] @ t["b1"] + t["b2"]),
            apart=True,
            implied_by=("order-reversed",),
        ),
        Mistake(
            "bias-through-first-layer",
            "The first bias is multiplied by the first layer's weights, but it is added after them.",
            "Put the formula for H into that for O, and multiply out the bracket.",
            lambda t: any(
                _bias_is(t, t["b1"] @ first + t["b2"]) for first in (t["W1"], t["W1"].T, t.expected[0])
            ),
            apart=True,
        ),
        Mistake(
            "second-bias-repeated",
            "The second bias is added once for every hidden number.",
            "Add it once, after the sum.",
            lambda t: len(t["b1"]) > 1 and _bias_is(t, t.expected[1] + (len(t["b1"]) - 1) * t["b2"]),
            apart=True,
        ),
    ],
    hints=[
        "Put the formula for H into that for O, and multiply out the bracket.",
        "Whatever multiplies X is W. All the rest is b.",
    ],
)
