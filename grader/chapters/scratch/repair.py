"""Find the bugs: the check replays each combination of them to see which are still there."""

from itertools import product

import torch
from torch import Tensor

from grader.chapters.scratch import oracles
from grader.chapters.scratch.problems import is_pair, problem, weights_and_bias
from grader.checks import Case, Exercise, Mistake, Trial, raises
from grader.checks.exercise import Wrong


def _repaired(X: Tensor, y: Tensor, lr: float, num_steps: int) -> oracles.Pair:
    return oracles.descend(X, y, oracles.origin(X), [lr] * num_steps)


def _replay(t: Trial, broadcast: bool, stale: str, frozen: bool) -> oracles.Pair:
    """`stale` names the parameters whose gradients pile up."""
    # Comparing each prediction with every label has the gradient of comparing it with their mean.
    y = torch.full_like(t["y"], t["y"].mean()) if broadcast else t["y"]
    (w, b), (pile_w, pile_b) = oracles.origin(t["X"]), oracles.origin(t["X"])
    for _ in range(t["num_steps"]):
        for_w, for_b = oracles.gradient(t["X"], y, w, b)
        pile_w, pile_b = for_w + pile_w * ("w" in stale), for_b + pile_b * ("b" in stale)
        w, b = w.add(pile_w, alpha=-t["lr"]), b if frozen else b.add(pile_b, alpha=-t["lr"])
    return w, b


def _expect(t: Trial) -> None:
    try:
        weights_and_bias("w", "b")(t)
    except Wrong as wrong:
        for broadcast, stale, frozen in product((False, True), ("", "w", "b", "wb"), (False, True)):
            bugs = {"broadcast": broadcast, "gradient-kept": stale, "bias-frozen": frozen}
            left = [name for name, present in bugs.items() if present]
            if left and is_pair(t.value, _replay(t, broadcast, stale, frozen)):
                count = ["one of the three bugs is", "two of the three bugs are", "all three bugs are"]
                raise Wrong(f"{wrong.evidence}: {count[len(left) - 1]} still there", left[0]) from None
        raise


repaired_descent = Exercise(
    name="repaired_descent",
    points=3,
    cases=lambda d: [
        Case({"X": X, "y": y.flatten(), "lr": d.number(0.1, 0.2), "num_steps": steps})
        for rows, columns, steps in [(4, 2, 3), (9, 3, 4)]
        for X, y in [problem(d, rows, columns)]
    ],
    reference=_repaired,
    expect=_expect,
    trains=True,
    mistakes=[
        Mistake(
            "broadcast",
            "A column of predictions minus flat labels broadcasts, so the model only learns the mean label.",
            "Print the shape of the difference before it is squared.",
        ),
        Mistake(
            "gradient-kept",
            "A gradient is never cleared, so every step also repeats all the earlier ones.",
            "backward() adds to .grad. What must happen to each parameter's gradient between steps?",
        ),
        Mistake(
            "bias-frozen",
            "The bias is never updated, so it stays at zero.",
            "Follow b through one round of the loop. It has a gradient: which line uses it?",
        ),
        Mistake(
            "rebinds",
            "A parameter has no gradient at this point.",
            "Do you use .grad before the first backward()? Or does b = b - ... put a new, untracked tensor "
            "in a parameter's place?",
            raises("NoneType|does not require grad"),
        ),
        Mistake(
            "nothing-moves",
            "The parameters stay at zero: no step ever changes them.",
            "Are the gradients cleared before they are used? Is the update made in place?",
            lambda t: is_pair(t.value, oracles.origin(t["X"])),
        ),
        Mistake(
            "other-loss",
            "The repair changed the size of the steps: the loss is no longer the mean of half the squares.",
            "The mean and the half were right. If you call sgd, remember that it divides as well.",
            lambda t: any(
                is_pair(t.value, _repaired(t["X"], t["y"], k * t["lr"], t["num_steps"]))
                for k in (2, len(t["y"]), 1 / len(t["y"]))
            ),
        ),
    ],
    hints=[
        "Run two steps on three examples, and print every tensor's shape and every gradient's value.",
        "Compare the loop with your squared_loss and your sgd. What do they do that it does not?",
        "One bug is in the line that computes the error. The other two are lines that are missing.",
    ],
)
