"""The vocabulary of expectations and of known mistakes. Each test reports type, then shape, then value."""

import re
from collections.abc import Callable
from typing import Any

import numpy as np
import torch

from grader.checks.exercise import Trial, Wrong
from grader.checks.wording import kind_of, show


def require(condition: Any, evidence: str, mistake: str = "") -> None:
    if not condition:
        raise Wrong(evidence, mistake)


def need_tensor(
    value: Any, what: str = "", shape: tuple[int, ...] | None = None, dtype: torch.dtype | None = None
) -> torch.Tensor:
    if not isinstance(value, torch.Tensor):
        wanted = "a tensor" if shape is None else f"a tensor of shape {shape}"
        mistake = "numpy-result" if isinstance(value, np.ndarray) else ""
        raise Wrong(f"{_said(what)} {kind_of(value)}; expected {wanted}", mistake, by_shape=True)
    has = f"{what} has" if what else "you returned"
    if shape is not None and tuple(value.shape) != shape:
        raise Wrong(f"{has} shape {tuple(value.shape)}; expected {shape}", by_shape=True)
    if dtype is not None and value.dtype != dtype:
        raise Wrong(f"{has} dtype {value.dtype}; expected {dtype}", "dtype", by_shape=True)
    return value


def need_number(value: Any, what: str = "") -> float:
    """Any kind of number: Python's, NumPy's, or a tensor with one element."""
    if isinstance(value, torch.Tensor | np.ndarray) and np.prod(value.shape) == 1:
        return float(value.item())
    if not isinstance(value, int | float):
        raise Wrong(f"{_said(what)} {kind_of(value)}; expected one number", by_shape=True)
    return float(value)


def need_sequence(value: Any, length: int, what: str = "") -> list[Any]:
    if not isinstance(value, list) or len(value) != length:
        raise Wrong(f"{_said(what)} {kind_of(value)}; expected a sequence of {length}", by_shape=True)
    return value


def compare(value: Any, expected: Any, what: str = "", rtol: float = 1e-4, atol: float = 1e-5) -> None:
    """Raises `Wrong` unless `value` is like `expected`. Nothing is broadcast: that would hide shape bugs.

    Numbers may differ by `atol` plus `rtol` times the largest expected entry, since rounding errors
    scale with the largest term and not with the result. A dict's keys name its parts in the message.
    """
    if isinstance(expected, dict):
        require(isinstance(value, dict), f"{_said(what)} {kind_of(value)}; expected a dict")
        for key, part in expected.items():
            require(key in value, f"the result lacks {key!r}")
            compare(value[key], part, key, rtol, atol)
    elif isinstance(expected, list | tuple):
        if isinstance(value, torch.Tensor | np.ndarray) and value.ndim == 1:
            value = value.tolist()
        parts = need_sequence(value, len(expected), what)
        for place, (yours, part) in enumerate(zip(parts, expected, strict=True), 1):
            compare(yours, part, f"item {place} of {what or 'your result'}", rtol, atol)
    elif isinstance(expected, np.ndarray) and expected.ndim > 0:
        if not isinstance(value, np.ndarray | torch.Tensor):
            raise Wrong(f"{_said(what)} {kind_of(value)}; expected {kind_of(expected)}", by_shape=True)
        compare(torch.as_tensor(value), torch.as_tensor(expected), what, rtol, atol)
    elif isinstance(expected, torch.Tensor) and expected.ndim > 0:
        _compare_entries(need_tensor(value, what, tuple(expected.shape)), expected, what, rtol, atol)
    elif expected is None or isinstance(expected, str):
        same = type(value) is type(expected) and value == expected
        require(same, f"{_said(what)} {show(value)}; expected {show(expected)}")
    else:
        yours, wanted = need_number(value, what), float(expected)
        same = yours == wanted or abs(yours - wanted) <= atol + rtol * abs(wanted) < float("inf")
        require(same, f"{_said(what)} {show(value)}; expected {show(expected)}")


def _compare_entries(
    value: torch.Tensor, expected: torch.Tensor, what: str, rtol: float, atol: float
) -> None:
    yours, wanted = value.detach().numpy().astype(float), expected.detach().numpy().astype(float)
    scale = np.abs(wanted[np.isfinite(wanted)]).max(initial=0.0)
    with np.errstate(invalid="ignore"):
        off = ~((yours == wanted) | (np.abs(yours - wanted) <= atol + rtol * scale))
    if not off.any():
        return
    if show(expected) != kind_of(expected):
        raise Wrong(f"{_said(what)} {show(value)}; expected {show(expected)}")
    index = tuple(np.argwhere(off)[0].tolist())
    raise Wrong(
        f"entry {list(index)} of {what or 'your result'} is {yours[index]:.5g}; expected {wanted[index]:.5g}"
    )


def _said(what: str) -> str:
    return f"{what} is" if what else "you returned"


def close(value: Any, expected: Any, rtol: float = 1e-3, atol: float = 1e-5) -> bool:
    try:
        compare(value, expected, rtol=rtol, atol=atol)
    except Wrong:
        return False
    return True


def gives(result: Callable[[Trial], Any]) -> Callable[[Trial], bool]:
    """A mistake known by its result: `gives(lambda t: 2 * t.expected)`."""
    return lambda trial: not trial.seen.error and close(trial.value, result(trial))


def has_shape(shape: Callable[[Trial], tuple[int, ...]]) -> Callable[[Trial], bool]:
    """A mistake known by its shape. It says nothing where that shape happens to be the right one."""
    return lambda trial: trial.value.shape == tuple(shape(trial)) != getattr(trial.expected, "shape", None)


def raises(pattern: str) -> Callable[[Trial], bool]:
    """A mistake known by its exception: `pattern` is searched in "TypeName: message"."""
    return lambda trial: bool(trial.seen.error and re.search(pattern, trial.seen.error))
