"""The vocabulary of expectations and of known mistakes. Each test reports type, then shape, then value."""

import math
import re
from collections.abc import Callable, Sequence
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch

from grader.checks.exercise import Exercise, Text, Trial, Wrong, as_message
from grader.checks.wording import kind_of, show
from grader.messages import Message

# While this holds a list, an unmet expectation is added to it, and the following ones are tried too.
_unmet: ContextVar[list[Wrong] | None] = ContextVar("unmet", default=None)


def hold_to_expectation(exercise: Exercise, trial: Trial) -> None:
    """Raises `Wrong` unless the case is passed."""
    seen = trial.seen
    if seen.error:
        # A check's own errors are raised and matched in English, and its catalogue has their text.
        kind, colon, text = seen.error.partition(": ")
        error = Message.of("{kind}: {text}", kind=kind, text=Message(text)) if colon else kind
        raise Wrong(Message.of("Your code raised an error: {error}", error=error))
    if seen.ready_made:
        _fail(
            Wrong(Message.of("Your code called the ready-made {name}.", name=seen.ready_made), "ready-made")
        )
    if exercise.expect:
        exercise.expect(trial)
    else:
        compare(trial.value, trial.expected, exercise.returns, exercise.rtol, exercise.atol)
    for name in seen.changed:
        _fail(Wrong(Message.of("Your function changed its argument {name}.", name=name), "changes-input"))
    for name in exercise.differentiable:
        gradient = seen.gradients.get(name)
        if gradient is None:
            raise Wrong(
                Message.of("No gradient reaches {name} from your result.", name=name), "cuts-gradient"
            )
        try:
            what = Message.of("the gradient with respect to {name}", name=name)
            _strictly(
                compare, gradient, trial.wanted.gradients[name], what, 10 * exercise.rtol, 10 * exercise.atol
            )
        except Wrong as wrong:
            is_finite = not isinstance(gradient, torch.Tensor) or gradient.isfinite().all()
            raise Wrong(wrong.evidence, "wrong-gradient" if is_finite else "gradient-not-finite") from None


def all_unmet(exercise: Exercise, trial: Trial) -> list[Wrong]:
    """Every expectation that the trial misses, as far as they can be tried. It decides no verdict."""
    unmet: list[Wrong] = []
    token = _unmet.set(unmet)
    try:
        hold_to_expectation(exercise, trial)
    except Wrong as wrong:
        unmet.append(wrong)
    except Exception:  # A later expectation relied on an earlier one.
        pass
    finally:
        _unmet.reset(token)
    return unmet


def _fail(wrong: Wrong) -> None:
    if (unmet := _unmet.get()) is None:
        raise wrong
    unmet.append(wrong)


def _strictly(test: Callable[..., None], *arguments: Any) -> None:
    token = _unmet.set(None)
    try:
        test(*arguments)
    finally:
        _unmet.reset(token)


def require(condition: Any, evidence: Text, mistake: str = "", *, share: float = 0.0) -> None:
    """Fails the case unless `condition` holds. `evidence` is a whole sentence, and `mistake` names the cause.

    require(trial.value >= 0, "The loss is negative.", "no-square")
    require(count == 2, Message.of("The network has {count} layers; expected 2.", count=count))
    require(error < 0.2, "The error is above 0.2.", share=0.5)  # The failed case earns half.
    """
    if not condition:
        _fail(Wrong(evidence, mistake, share=share))


def need_tensor(
    value: Any, what: Text = "", shape: tuple[int, ...] | None = None, dtype: torch.dtype | None = None
) -> torch.Tensor:
    """`value`, if it is such a tensor: `need_tensor(w, "the weights", (3, 1))`. `what` is a noun."""
    if not isinstance(value, torch.Tensor):
        wanted = Message.of("a tensor") if shape is None else kind_of(torch.empty(shape, device="meta"))
        mistake = "numpy-result" if isinstance(value, np.ndarray) else ""
        raise Wrong(_differs(what, kind_of(value), wanted), mistake, by_shape=True)
    if shape is not None and tuple(value.shape) != shape:
        found = {"what": as_message(what), "yours": tuple(value.shape), "expected": shape}
        evidence = Message.of("Expected {what} to have shape {expected}, not {yours}.", **found)
        if not what:
            evidence = Message.of("You returned shape {yours}; expected {expected}.", **found)
        raise Wrong(evidence, by_shape=True)
    if dtype is not None and value.dtype != dtype:
        found = {"what": as_message(what or "your result"), "yours": value.dtype, "expected": dtype}
        evidence = Message.of("Expected {what} to have dtype {expected}, not {yours}.", **found)
        raise Wrong(evidence, "dtype", by_shape=True)
    return value


def need_number(value: Any, what: Text = "") -> float:
    """`value` as a float, if it is any kind of number: Python's, NumPy's, or a tensor with one element."""
    if isinstance(value, torch.Tensor | np.ndarray) and math.prod(value.shape) == 1:
        return float(value.item())
    if not isinstance(value, int | float):
        raise Wrong(_differs(what, kind_of(value), Message.of("one number")), by_shape=True)
    return float(value)


def need_sequence(value: Any, length: int, what: Text = "") -> list[Any]:
    """`value`, if it is a list or tuple of this length: `w, b = need_sequence(trial.value, 2)`."""
    if not isinstance(value, list) or len(value) != length:
        raise Wrong(_differs(what, kind_of(value), kind_of([None] * length)), by_shape=True)
    return value


def compare(
    value: Any, expected: Any, what: Text | Sequence[Text] = "", rtol: float = 1e-4, atol: float = 1e-5
) -> None:
    """Raises `Wrong` unless `value` is like `expected`. Nothing is broadcast: that would hide shape bugs.

    Numbers may differ by `atol` plus `rtol` times the largest expected entry, since rounding errors
    scale with the largest term and not with the result. `what` names the quantity, or each of several:
    `compare(trial.value, trial.expected, ["the weights", "the bias"])`. A dict's keys name its parts.
    """
    if not isinstance(what, str | Message):
        for parts in zip(need_sequence(value, len(what)), expected, what, strict=True):
            compare(*parts, rtol, atol)
        return
    try:
        _compare(value, expected, what, rtol, atol)
    except Wrong as wrong:
        _fail(wrong)


def _compare(value: Any, expected: Any, what: Text, rtol: float, atol: float) -> None:
    if isinstance(expected, dict):
        if not isinstance(value, dict):
            raise Wrong(_differs(what, kind_of(value), Message.of("a dict")))
        for key, part in expected.items():
            if key not in value:
                raise Wrong(Message.of("The result lacks {key}.", key=repr(key)))
            compare(value[key], part, key, rtol, atol)
    elif isinstance(expected, list | tuple):
        _compare_items(value, expected, what, rtol, atol)
    elif isinstance(expected, np.ndarray) and expected.ndim > 0:
        if not isinstance(value, np.ndarray | torch.Tensor):
            raise Wrong(_differs(what, kind_of(value), kind_of(expected)), by_shape=True)
        _compare(torch.as_tensor(value), torch.as_tensor(expected), what, rtol, atol)
    elif isinstance(expected, torch.Tensor) and expected.ndim > 0:
        _compare_entries(need_tensor(value, what, tuple(expected.shape)), expected, what, rtol, atol)
    elif expected is None or isinstance(expected, str):
        if type(value) is not type(expected) or value != expected:
            raise Wrong(_differs(what, show(value), show(expected)))
    else:
        yours, wanted = need_number(value, what), float(expected)
        if not _is_near(yours, wanted, rtol, atol):
            raise Wrong(_differs(what, show(value), show(expected)))


def _compare_items(value: Any, expected: Sequence[Any], what: Text, rtol: float, atol: float) -> None:
    if isinstance(value, torch.Tensor | np.ndarray) and value.ndim == 1:
        value = value.tolist()
    for index, pair in enumerate(zip(need_sequence(value, len(expected), what), expected, strict=True)):
        try:
            # The entries of a named list are one quantity, while several results are one each.
            (_compare if what else compare)(*pair, _entry([index], what), rtol, atol)
        except Wrong as wrong:
            if wrong.by_shape or not (isinstance(show(value), str) and isinstance(show(expected), str)):
                raise
            raise Wrong(_differs(what, show(value), show(expected))) from None


def _compare_entries(
    value: torch.Tensor, expected: torch.Tensor, what: Text, rtol: float, atol: float
) -> None:
    off = _off(value, expected, rtol, atol)
    if not off.any():
        return
    if isinstance(written := show(expected), str):
        raise Wrong(_differs(what, show(value), written))
    index = tuple(np.argwhere(off)[0].tolist())
    yours, wanted = (f"{float(entries[index].item()):.5g}" for entries in (value, expected))
    raise Wrong(_differs(_entry(list(index), what), yours, wanted))


def _is_near(yours: float, wanted: float, rtol: float, atol: float) -> bool:
    return yours == wanted or abs(yours - wanted) <= atol + rtol * abs(wanted) < math.inf


def _off(value: torch.Tensor, expected: torch.Tensor, rtol: float, atol: float) -> np.ndarray:
    yours, wanted = value.detach().numpy().astype(float), expected.detach().numpy().astype(float)
    if math.isfinite(scale := np.abs(wanted).max(initial=0.0)):
        return ~(np.abs(yours - wanted) <= atol + rtol * scale)
    scale = np.abs(wanted[np.isfinite(wanted)]).max(initial=0.0)
    with np.errstate(invalid="ignore"):
        return ~((yours == wanted) | (np.abs(yours - wanted) <= atol + rtol * scale))


def _entry(index: list[int], what: Text) -> Message:
    return Message.of("entry {index} of {what}", index=index, what=as_message(what or "your result"))


def _differs(what: Text, yours: Text, expected: Text) -> Message:
    if not what:
        return Message.of("You returned {yours}; expected {expected}.", yours=yours, expected=expected)
    return Message.of(
        "Expected {what} to be {expected}, not {yours}.",
        what=as_message(what),
        yours=yours,
        expected=expected,
    )


def close(value: Any, expected: Any, rtol: float = 1e-3, atol: float = 1e-5) -> bool:
    # Most tests of a known mistake fail, so for the usual kinds of value no evidence is worded.
    if isinstance(value, torch.Tensor) and isinstance(expected, torch.Tensor) and expected.ndim:
        return value.shape == expected.shape and not _off(value, expected, rtol, atol).any()
    if isinstance(value, list) and isinstance(expected, list | tuple):
        pairs = zip(value, expected, strict=False)
        return len(value) == len(expected) and all(close(*pair, rtol, atol) for pair in pairs)
    if isinstance(value, int | float) and isinstance(expected, int | float):
        return _is_near(float(value), float(expected), rtol, atol)
    try:
        _strictly(compare, value, expected, "", rtol, atol)
    except Wrong:
        return False
    return True


@dataclass(frozen=True)
class Prediction:
    """The test of a mistake that says what the result is in every case, so that a right one can refute it."""

    fits: Callable[[Trial], bool]
    is_refuted_by: Callable[[Trial], bool]

    def __call__(self, trial: Trial) -> bool:
        return self.fits(trial)


def predicted(fits: Callable[[Trial], bool]) -> Prediction:
    """For a test that fits the mistake's result in every case, also where that is the right one."""
    return Prediction(fits, lambda trial: close(trial.value, trial.expected, 1e-4) and not fits(trial))


def gives(*results: Callable[[Trial], Any]) -> Prediction:
    """A mistake known by its result, or by one of several: `gives(lambda t: 2 * t.expected)`."""

    def fits(trial: Trial) -> bool:
        return not trial.seen.error and any(close(trial.value, result(trial)) for result in results)

    return predicted(fits)


def has_shape(shape: Callable[[Trial], tuple[int, ...]]) -> Callable[[Trial], bool]:
    """A mistake known by its shape. It says nothing where that shape happens to be the right one."""
    return lambda trial: trial.value.shape == tuple(shape(trial)) != getattr(trial.expected, "shape", None)


def raises(pattern: str) -> Callable[[Trial], bool]:
    """A mistake known by its exception: `pattern` is searched in "TypeName: message"."""
    return lambda trial: bool(trial.seen.error and re.search(pattern, trial.seen.error))
