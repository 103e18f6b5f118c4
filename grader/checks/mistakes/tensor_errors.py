"""The commonest errors with tensors: their types, shapes and algebra, in plain words."""

import re
from collections.abc import Callable

import numpy as np
import torch

from grader.checks.exercise import Mistake, Trial
from grader.checks.expectations import raises
from grader.checks.mistakes.kinds import ClearError, Slip


def _lacks(owner: str, *, but_in: object) -> Callable[[Trial], bool]:
    """An attribute that `owner` does not have, but `but_in` does."""

    def fits(trial: Trial) -> bool:
        found = re.search(rf"({owner})'(?: object)? has no attribute '(\w+)'", trial.seen.error)
        return bool(found and hasattr(but_in, found[2]))

    return fits


def _either(*tests: Callable[[Trial], bool]) -> Callable[[Trial], bool]:
    return lambda trial: any(test(trial) for test in tests)


TENSOR_ERRORS = (
    ClearError(
        "caret-for-power",
        "In Python ^ is the bitwise exclusive or, not a power.",
        "Write a power with **.",
        raises(r"bitwise_xor|operand type.s. for \^"),
    ),
    ClearError(
        "dot-on-matrix",
        "Unlike NumPy's, torch's dot takes only two flat vectors.",
        "Use the matrix product, @.",
        raises("1D tensors expected"),
    ),
    Mistake(
        "mm-on-vector",
        "torch.mm takes only matrices, and one of its arguments does not have two axes.",
        "Print both shapes. Make a flat one a column, or use @, which takes both.",
        raises("must be a matrix"),
    ),
    Mistake(
        "mv-on-column",
        "torch.mv takes a matrix and then a flat vector, and these two have other shapes.",
        "Print both shapes. @ also takes a column.",
        raises("matrix @ vector expected"),
    ),
    Slip(
        "max-returns-pair",
        "Along an axis, max, min, median, sort and topk return a pair: the values and their positions.",
        "Take .values or .indices from the pair.",
        raises(r"return_types\.(max|min|median|sort|topk)"),
    ),
    Slip(
        "pair-used-whole",
        "This call returns several results together, and they are used as if they were one tensor.",
        "Print what it returns, and pick the part that you need.",
        raises(r"return_types\."),
    ),
    ClearError(
        "numpy-name",
        "That is NumPy's name, and torch does not have it.",
        "For example, copy is clone in torch, astype is to, array is tensor, and power is pow.",
        _either(
            _lacks("'Tensor|'Parameter", but_in=np.ndarray),
            _lacks("module 'torch", but_in=np),
            _lacks(r"module 'torch\.random", but_in=np.random),
        ),
    ),
    Mistake(
        "torch-name-on-array",
        "This value is a NumPy array, and the code treats it as a tensor.",
        "Stay in torch, or convert it with torch.as_tensor.",
        _either(_lacks(r"'numpy\.\w+", but_in=torch.Tensor), raises(r"(not|got|:|and) '?numpy\.ndarray")),
    ),
    Mistake(
        "not-a-tensor",
        "A plain Python number, list or tuple is used as if it were a tensor.",
        "Print the type of each value in this line. torch.tensor makes a tensor of a number, and torch.stack "
        "joins a list of tensors. After .item(), a value is a plain number.",
        _either(
            _lacks("'(?:float|int|bool|list|tuple|range)", but_in=torch.Tensor),
            raises(
                r"must be Tensor, not (float|int|list|tuple)|expected Tensor as element|has to be a tensor"
            ),
            raises(
                r"operand type.*'(list|tuple)'|multiply sequence by|list indices must be .* not (tuple|list)"
            ),
        ),
    ),
    Mistake(
        "dtype",
        "A tensor has a dtype that does not suit its use.",
        "Print each .dtype. NumPy and Python's float make float64, whole numbers make int64, and .float() "
        "converts to float32.",
        raises(
            "same dtype|expected scalar type|Found dtype|infer output dtype|can't be cast"
            "|^(?!.*bitwise).*not implemented for '"
            "|[oO]nly Tensors of floating point|with (a|two) bool tensor|only support floating"
            "|[eE]xpected .*dtype"
        ),
    ),
    ClearError(
        "negative-step",
        "Unlike a list or a NumPy array, a tensor cannot be reversed with [::-1].",
        "Use flip, or sort with descending=True.",
        raises("step must be greater than zero"),
    ),
    Mistake(
        "no-such-axis",
        "The code names an axis that this tensor does not have.",
        "Print its shape. A flat tensor has only axis 0, and a matrix has the axes 0 and 1.",
        raises("Dimension out of range|too many indices"),
    ),
    Mistake(
        "many-for-one",
        "A tensor with several entries is used where one number is needed, as in .item() or math.log.",
        "Reduce it to one number first, or use the torch function that works entry by entry.",
        raises("cannot be converted to Scalar|only one element tensors"),
    ),
    Mistake(
        "tensor-as-condition",
        "A tensor with several entries is used where Python needs one True or False: if, and, or, max, min.",
        "torch.where, &, | and torch.maximum work entry by entry.",
        raises("Boolean value of Tensor|truth value of an array"),
    ),
    Mistake(
        "not-square",
        "Solving and inverting need a square matrix, and this one is not square.",
        "With more equations than unknowns there is no exact solution. Which product makes a square matrix?",
        raises("square matrices"),
    ),
    Mistake(
        "right-side-rows",
        "The right side of the system does not have one row for each row of its matrix.",
        "Whatever multiplies the left side of an equation must multiply the right side too.",
        raises("Incompatible shapes of A and B"),
    ),
    Mistake(
        "gaps-in-solver",
        "The solver was given nan or inf.",
        "Test its arguments with isfinite(). Fill gaps first, and take no logarithm of 0.",
        raises("linalg.lstsq.*illegal value"),
    ),
    Mistake(
        "mask-of-other-tensor",
        "The mask does not have the shape of the tensor that it selects from.",
        "Make the mask from that same tensor.",
        raises("shape of the mask"),
    ),
    Mistake(
        "pieces-do-not-join",
        "The pieces do not fit together: stack needs equal shapes, and cat needs an axis to join along, with"
        " all the other axes equal.",
        "Print the shape of each piece, and check dim=.",
        raises(
            "Sizes of tensors must match|stack expects each tensor|Tensors must have same number"
            "|zero-dimensional"
        ),
    ),
    ClearError(
        "index-axes",
        "gather and scatter need an index with as many axes as the tensor.",
        "Make the flat labels a column first.",
        raises("Index tensor must have the same number of dimensions"),
    ),
    ClearError(
        "view-needs-copy",
        "view works only while the entries lie in order in memory, which a transpose changes.",
        "reshape works in either case.",
        raises("view size is not compatible"),
    ),
    Mistake(
        "singular-matrix",
        "The matrix has no inverse, because its rows or columns depend on each other.",
        "Print its shape, and the shape of each factor that it is made from.",
        raises("singular|not invertible"),
    ),
)
