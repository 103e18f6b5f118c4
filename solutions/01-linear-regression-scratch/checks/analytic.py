"""The analytic solution: derived, then computed."""

import re
from functools import partial
from typing import Any

import sympy
import torch
from torch import Tensor

from grader.checks import Case, Draw, Exercise, Function, Mistake, Trial, close, raises
from grader.checks.derivation import NumericSteps, evaluate_steps, step_gives, steps_in_order

from . import ready_made
from .problems import gives_pair, problem, weights_and_bias


def _design(draw: Draw) -> list[Case]:
    # One case, since SymPy is slow. Distinct features keep the columns independent, and positive
    # labels keep the minimiser away from zero, where wrong formulas would agree with it.
    A = torch.nn.functional.pad(draw.small(3, 1), (0, 1), value=1.0)
    # With whole residuals, the square of their sum can be the sum of their squares, or twice or half that.
    return [Case({"A": A, "y": draw.small(3).abs(), "theta": draw.small(2) + torch.tensor([0, 0.1])})]


def _probe_normal(answer: Function, case: Case) -> Any:
    if not isinstance(answer, NumericSteps):
        # Only theta stays symbolic: SymPy takes seconds to invert a matrix of symbols.
        data = [sympy.Matrix(case[name].long().tolist()) for name in ("A", "y")]
        answer, case = partial(answer, *data), Case({"theta": case["theta"]})
    return evaluate_steps()(answer, case)


def _unsolved(power: int, t: Trial) -> Tensor:
    return torch.einsum("ij,ik->jk", t["A"], t["A"]).double().matrix_power(power) @ t.expected[3]


def _squared_sum(factor: float, t: Trial) -> Tensor:
    return factor * t.expected[0].sum() ** 2


normal_equation_steps = Exercise(
    name="normal_equation_steps",
    cases=_design,
    probe=_probe_normal,
    expect=steps_in_order("the residuals", "the summed loss", "its gradient", "the minimiser"),
    core=False,
    stands_in=False,
    mistakes=[
        Mistake(
            "missing-transpose",
            "The shapes of two matrices do not fit, as when a transpose is missing or misplaced.",
            "Write the shape under each factor: A is (n, p) and y is (n, 1). Which neighbours do not fit?",
            raises("Matrix size mismatch"),
        ),
        Mistake(
            "not-square",
            "Only a square matrix has an inverse or a power, and this one is not square.",
            "Which product with a transpose gives a square matrix, or a sum of squares?",
            raises("NonSquareMatrixError"),
        ),
        Mistake(
            "sign",
            "A sign is reversed: both the residuals and the gradient take the prediction minus the label.",
            "Follow each minus sign, and the order of each subtraction.",
            lambda t: (
                step_gives(1, lambda t: -t.expected[0])(t) or step_gives(3, lambda t: -t.expected[2])(t)
            ),
        ),
        Mistake(
            "no-half",
            "The loss or its gradient is twice too large: a factor of 2 is left over.",
            "The loss is half the sum of squares, and that half cancels the 2 in the derivative.",
            lambda t: (
                step_gives(2, lambda t: 2 * t.expected[1])(t) or step_gives(3, lambda t: 2 * t.expected[2])(t)
            ),
        ),
        Mistake(
            "averaged",
            "The loss is averaged over the examples, where this derivation uses their sum.",
            "Leave out the 1/n: it does not move the minimum.",
            step_gives(2, lambda t: t.expected[1] / len(t["y"])),
        ),
        Mistake(
            "sum-before-square",
            "The residuals are added first and squared afterwards, so errors of opposite signs cancel.",
            "Square each residual, and then add. Which product of a column with itself does both?",
            lambda t: any(step_gives(2, partial(_squared_sum, half))(t) for half in (0.5, 1)),
        ),
        Mistake(
            "cross-term-lost",
            "The square of a difference is multiplied out without its mixed term.",
            "(a - b)² has three terms. It is simpler to keep the residuals whole.",
            step_gives(2, lambda t: t.expected[1] + ((t.expected[0] + t["y"]) * t["y"]).sum()),
        ),
        Mistake(
            "no-inner-derivative",
            "The gradient is given as the residuals, without the inner derivative from the chain rule.",
            "How much does each residual change per unit of one entry of theta?",
            step_gives(3, lambda t: t.expected[0]),
        ),
        Mistake(
            "labels-lost",
            "The gradient has lost its term with the labels.",
            "Differentiate every term that holds theta, the mixed one too.",
            step_gives(3, lambda t: t.expected[2] + t["y"].double() @ t["A"].double()),
        ),
        Mistake(
            "divides-by-matrix",
            "One matrix is divided by another, but matrices have no division.",
            "Setting step 3 to zero gives a square matrix times theta on one side. What cancels a matrix?",
            lambda t: t.seen.error and re.search(r"/ *\(?A\b(?!\.(shape|rows|cols))", t.seen.line),
        ),
        Mistake(
            "not-solved",
            "The system is not solved: this is its right side, alone or times the matrix, where the "
            "matrix's inverse must multiply it.",
            "Setting step 3 to zero gives a square matrix times theta on one side. What cancels a matrix?",
            lambda t: any(step_gives(4, partial(_unsolved, power))(t) for power in (1, 2)),
        ),
    ],
    hints=[
        "The sum of the squares of a column's entries is the dot product of that column with itself.",
        "Entry j of the gradient is column j of A dotted with the residuals. Which product does every j?",
        "Set the gradient to zero, multiply out, and move the term without theta to the other side.",
    ],
)


def _through_origin(t: Trial) -> bool:
    weights = torch.linalg.lstsq(t["X"], t["y"]).solution
    return close(t.value[0], weights) or close(t.value[0], weights[:-1])


def _fits_one_by_one(t: Trial) -> bool:
    tables = (t["X"], t["X"] - t["X"].mean(0))
    slopes = ((table * t["y"]).sum(0) / table.square().sum(0) for table in tables)
    is_telling = len(t.expected[0]) > 1 and not close(t.value[0], t.expected[0])  # They may be uncorrelated.
    return is_telling and any(close(t.value[0], each[:, None], rtol=1e-4) for each in slopes)


def _times_gram(power: int, t: Trial) -> ready_made.Pair:
    padded = torch.nn.functional.pad(t["X"], (0, 1), value=1.0)
    gram = torch.einsum("ij,ik->jk", padded, padded)
    entries = gram.matrix_power(power).mv(torch.cat([t.expected[0].flatten(), t.expected[1]]))
    return entries[:-1, None], entries[-1]


def _misplaced_bias(shift: int, t: Trial) -> ready_made.Pair:
    entries = torch.cat([t.expected[0].flatten(), t.expected[1]]).roll(shift)
    return entries[:-1, None], entries[-1]


least_squares = Exercise(
    name="least_squares",
    returns=("the weights", "the bias"),
    stand_in=ready_made.optimum,
    cases=lambda d: [
        Case({"X": X, "y": scale * y})
        for rows, columns, scale in [(4, 2, 1), (30, 5, -1000), (2, 1, 1)]
        for X, y in [problem(d, rows, columns)]
    ],
    expect=weights_and_bias("the weights", "the bias", rtol=5e-4),
    ready_made=["lstsq", "pinv", "pinverse", "polyfit", "LinearRegression"],
    mistakes=[
        Mistake(
            "no-ones",
            "The weights are those of a model through the origin, as when the column of ones is missing.",
            "The matrix that you solve with needs a feature for the bias, whose value is always 1.",
            _through_origin,
        ),
        Mistake(
            "bias-misplaced",
            "The bias and a weight are mixed up, as when the bias is read from one end of the solution "
            "while the column of ones stands at the other.",
            "The entries of the solution are in the order of the columns. Where did you put the ones?",
            lambda t: any(gives_pair(partial(_misplaced_bias, shift))(t) for shift in (1, -1)),
        ),
        Mistake(
            "bias-is-mean",
            "The bias is the mean label, which is right only if every feature has the mean 0.",
            "At the mean of the features, the fitted model must give the mean label. Solve that for the "
            "bias.",
            lambda t: close(t.value[1], t["y"].mean()),
            apart=True,
        ),
        Mistake(
            "bias-zero",
            "The bias comes out as 0, which is right only for centred data.",
            "At the mean of the features, the fitted model must give the mean label. Solve that for the "
            "bias.",
            lambda t: close(t.value[0], t.expected[0]) and close(t.value[1], 0.0),
        ),
        Mistake(
            "features-apart",
            "Each weight is fitted as if the other features were not there, but the features are correlated.",
            "Solve one system of equations for all the weights together.",
            _fits_one_by_one,
        ),
        Mistake(
            "not-solved",
            "The system is not solved: this is its right side, alone or times the matrix, where the "
            "matrix's inverse must multiply it.",
            "Solve the system of equations instead.",
            lambda t: any(gives_pair(partial(_times_gram, power))(t) for power in (1, 2)),
        ),
        Mistake(
            "first-rows-only",
            "Only as many examples are used as there are parameters, and the fit goes exactly through those.",
            "No theta fits every example exactly. Form the normal equation first: its matrix is square.",
            gives_pair(lambda t: ready_made.optimum(*(t[name][: t["X"].shape[1] + 1] for name in "Xy"))),
        ),
        Mistake(
            "one-weight",
            "Only one entry of the solution is returned as w, which is enough for one feature only.",
            "Take a slice that holds all d weights.",
            lambda t: (
                t.value[0].numel() == t.value[1].numel() == 1
                and any(close(t.value[0].item(), each) for each in t.expected[0][[0, -1], 0])
            ),
        ),
        Mistake(
            "not-split",
            "The weights and the bias come back as one tensor, where a pair is asked for.",
            "Slice the solution into its two parts.",
            lambda t: t.value.numel() == t["X"].shape[1] + 1,
        ),
        Mistake(
            "not-a-column",
            "The weights are not a column, so linreg could not use them.",
            "They need the shape (d, 1), which a slice of a column's rows keeps. Where do yours lose it?",
            lambda t: (
                t.value[0].shape != t.expected[0].shape and close(t.value[0].reshape(-1, 1), t.expected[0])
            ),
            apart=True,
        ),
        Mistake(
            "missing-transpose",
            "The right side of the system is not multiplied by the transpose of A, as its left side is.",
            "Write down each side's shape. Both sides of the normal equation begin with the same factor.",
            lambda t: raises(rf"Incompatible shapes .* and {len(t['y'])}x1")(t),
        ),
        Mistake(
            "no-normal-equation",
            "A matrix with one row per example is solved for or inverted, but it is not square, so it has no "
            "inverse.",
            "No theta fits every example exactly. Form the normal equation first: its matrix is square.",
            lambda t: raises(f"square matrices, but they are {len(t['y'])} by")(t),
        ),
        Mistake(
            "ones-misshapen",
            "The ones do not join the features as one more column.",
            "They need the shape (n, 1), and torch.cat joins columns along dim=1.",
            raises("Sizes of tensors must match|same number of dimensions"),
        ),
    ],
    hints=[
        "First build A: torch.cat joins tensors side by side when you give it dim=1.",
        "torch.linalg.solve(M, v) finds the x with M @ x = v. What are M and v in the normal equation?",
        "The solution has d + 1 rows. The row that belongs to the ones is the bias.",
    ],
)
