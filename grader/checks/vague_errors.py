"""Errors in which many different slips end, so that the error alone says little about the cause."""

import re

from grader.checks.exercise import Mistake
from grader.checks.expectations import raises

VAGUE_ERRORS = (
    Mistake(
        "matrix-shapes",
        "The shapes in a matrix product do not fit: the left factor needs as many columns as the right one "
        "has rows.",
        "Write down each factor's shape. Is the order right? Is a transpose missing, or one too many?",
        raises("shapes cannot be multiplied|size mismatch, got|Matrix size mismatch|core dimension"),
    ),
    Mistake(
        "elementwise-shapes",
        "An entry-by-entry operation (*, +, -, /, ==) met two shapes that do not broadcast.",
        "Print both shapes. Did you mean a matrix product (@), or lose an axis in a sum?",
        raises(
            "must match the size of tensor|match the broadcast shape|must match the existing size"
            "|not be broadcast"
        ),
    ),
    Mistake(
        "reshape-size",
        "reshape and view cannot change the number of entries, and the shape that is asked for has another.",
        "Print the shape before it. Is a size fixed in your code, where it should come from the arguments?",
        raises("is invalid for input of size"),
    ),
    Mistake(
        "index-out-of-range",
        "An index is too large for the axis that it is used on.",
        "Positions run from 0 to the length minus 1. Is it the right axis, and has it the right length?",
        raises("out of bounds|[iI]ndex out of range|Class values must be smaller"),
    ),
    Mistake(
        "missing-gradient",
        "A .grad is None where it is used: backward() has not reached this tensor since it was made "
        "or cleared.",
        "Has backward() run? Is this still the tracked tensor itself, and not a new one computed from it?",
        lambda trial: "NoneType" in trial.seen.error and re.search(r"\.grad\b", trial.seen.line),
    ),
    Mistake(
        "no-return",
        "Your function gives None.",
        "Does every branch end with return? Printing does not return a value, and calls such as append give "
        "None.",
        lambda trial: "'NoneType' object" in trial.seen.error and not trial.seen.line,
    ),
    Mistake(
        "none-used",
        "A value in this line is None.",
        "Where does it come from? Functions that work in place, or have no return, give None.",
        raises("NoneType"),
    ),
    Mistake(
        "nothing-tracked",
        "backward() was called on a value that is not connected to any tracked tensor.",
        "Do the parameters have requires_grad=True? Is the loss computed outside no_grad, with no detach()?",
        raises("does not require grad"),
    ),
)
