"""Mistakes that can be made in any exercise. An exercise's own, of the same name or not, come first."""

import torch

from grader.checks.exercise import Mistake
from grader.checks.expectations import close, raises

GENERAL_MISTAKES = (
    Mistake(
        "ready-made",
        "This exercise is from scratch: the library function is the thing you are asked to write.",
        "Build it from plain operations, following the formula above.",
    ),
    Mistake(
        "changes-input",
        "An in-place operation (-=, /=, a method ending in _) writes into the caller's tensor.",
        "Make a new tensor instead: a = a - b, not a -= b.",
        raises("leaf Variable that requires grad is being used in an in-place"),
    ),
    Mistake(
        "cuts-gradient",
        "The result is detached from the autograd graph, so no gradient flows back and nothing could learn.",
        "Look for detach(), .data, .item(), no_grad, NumPy or torch.tensor(...) around a result.",
        raises("Can't call numpy.. on Tensor that requires grad"),
    ),
    Mistake(
        "wrong-gradient",
        "The values are right, but part of the computation is hidden from autograd.",
        "Is one of the terms detached, or copied into a new tensor?",
    ),
    Mistake(
        "numpy-result",
        "The rest of the notebook works with tensors, and autograd cannot follow NumPy.",
        "Stay in torch, or convert the result with torch.as_tensor.",
    ),
    Mistake(
        "list-result",
        "The numbers are right, but they are in a Python list, and the rest of the notebook needs a tensor.",
        "Compute all the rows at once, or join the pieces with torch.stack.",
        lambda trial: isinstance(trial.value, list) and close(torch.tensor(trial.value), trial.expected),
    ),
    Mistake(
        "dtype",
        "Tensors of different dtypes cannot be multiplied as matrices, and NumPy's default is float64.",
        "Print the .dtype of each tensor you create, and convert with .to(...).",
        raises("same dtype|expected scalar type|Found dtype"),
    ),
    Mistake(
        "signature",
        "The check passes the arguments by position, as the exercise lists them.",
        "Put the def line back as it was given.",
        raises("its parameters do not fit"),
    ),
    Mistake(
        "undefined-name",
        "That name has no value at this point: a typo, a missing import, or a cell that was not run.",
        "Use the function's own parameters, and import what you need in this cell.",
        raises("^(NameError|UnboundLocalError)"),
    ),
    Mistake(
        "own-assertion",
        "An assert in the answer refuses an input that the exercise allows.",
        "Hold your condition against the exercise's text, and loosen it.",
        lambda trial: trial.seen.error.startswith("AssertionError") and trial.seen.line.startswith("assert"),
    ),
    Mistake(
        "caret-for-power",
        "In Python ^ is the bitwise exclusive or, not a power.",
        "Write a power with **.",
        raises(r"bitwise_xor|operand type.s. for \^"),
    ),
    Mistake(
        "dot-on-matrix",
        "Unlike NumPy's, torch's dot takes only two flat vectors.",
        "Use the matrix product, @.",
        raises("1D tensors expected"),
    ),
    Mistake(
        "matrix-shapes",
        "A matrix product needs the columns of the left factor to match the rows of the right one.",
        "Write down each factor's shape. Is the order right? Is a transpose missing, or one too many?",
        raises("shapes cannot be multiplied|size mismatch, got|Matrix size mismatch"),
    ),
    Mistake(
        "elementwise-shapes",
        "An element-wise operation (*, +, -, /) met two shapes that do not broadcast.",
        "Print both shapes. Did you mean a matrix product (@), or lose an axis in a sum?",
        raises("must match the size of tensor|doesn't match the broadcast shape"),
    ),
    Mistake(
        "fixed-size",
        "The code assumes one particular size, and the check tries several.",
        "Read sizes from the arguments, with len(...) or .shape.",
        raises("is invalid for input of size"),
    ),
    Mistake(
        "backward-on-many",
        "backward() starts from a single number, and this loss holds one per example.",
        "Reduce the loss to one number first.",
        raises("grad can be implicitly created only for scalar"),
    ),
    Mistake(
        "numeric-function-on-symbol",
        "Functions from math, NumPy and torch need numbers; the arguments here are SymPy symbols.",
        "Use SymPy's own exp, log, sqrt and pi.",
        raises("Cannot convert expression to float|has no callable \\w+ method|must be Tensor, not [A-Z]"),
    ),
    Mistake(
        "no-return",
        "A function that ends without return gives None; printing a value does not return it.",
        "Add a return statement, outside any loop.",
        lambda trial: (
            (trial.value is None and not trial.seen.error)
            or ("'NoneType' object" in trial.seen.error and not trial.seen.line)
        ),
    ),
)
