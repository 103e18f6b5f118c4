"""Values and cases as a learner reads them."""

from typing import Any

import numpy as np
import torch

from grader.checks.codec import Opaque
from grader.checks.exercise import Case

_MAX_SHOWN = 9


def show(value: Any) -> str:
    """The value itself when it is small, otherwise what kind of thing it is."""
    if isinstance(value, torch.Tensor | np.ndarray):
        return _nested(value.tolist()) if _is_small(value) else kind_of(value)
    if isinstance(value, list | tuple):
        return _nested(value) if len(value) <= _MAX_SHOWN else kind_of(value)
    if isinstance(value, float):
        return f"{value:.5g}"
    if value is None or isinstance(value, int | str):
        return repr(value)[:80]
    return kind_of(value)


def kind_of(value: Any) -> str:
    if isinstance(value, torch.Tensor):
        return f"a tensor of shape {tuple(value.shape)}"
    if isinstance(value, np.ndarray):
        return f"a NumPy array of shape {value.shape}"
    if isinstance(value, list | tuple):
        return f"a sequence of {len(value)} value{'s' * (len(value) != 1)}"
    if isinstance(value, Opaque):
        return value.description
    if isinstance(value, str):
        return f"the text {show(value)}"
    if value is None or isinstance(value, bool):
        return str(value)
    if isinstance(value, int | float):
        return f"the number {show(value)}"
    return (
        "a function"
        if callable(value) and not isinstance(value, torch.nn.Module)
        else f"a {type(value).__name__}"
    )


def describe(case: Case, by_shape: bool) -> str:
    """The arguments of a case: by value, or by shape where the shapes are the point."""
    if case.about:
        return case.about
    parts = []
    for name, value in case.given.items():
        if isinstance(value, torch.Tensor) and (by_shape or not _is_small(value)):
            parts.append(f"{name} of shape {tuple(value.shape)}")
        else:
            parts.append(f"{name} = {show(value)}")
    if len(parts) < 2:
        return "".join(parts) or "a call with no arguments"
    return f"{', '.join(parts[:-1])} and {parts[-1]}"


def _is_small(values: torch.Tensor | np.ndarray) -> bool:
    return 0 < int(np.prod(values.shape)) <= _MAX_SHOWN


def _nested(value: Any) -> str:
    return f"[{', '.join(map(_nested, value))}]" if isinstance(value, list | tuple) else show(value)
