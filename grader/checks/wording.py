"""Values and cases as a learner reads them."""

import math
from typing import Any

import numpy as np
import torch

from grader.checks.codec import Opaque
from grader.checks.exercise import Case, Text, as_message
from grader.messages import Message

_MAX_SHOWN = 9
_OPAQUE_KINDS = (
    Message.of("an object of type {detail}"),
    Message.of("an array of {detail}"),
    Message.of("a tensor of {detail}"),
    Message.of("a very large array, of shape {detail}"),
    Message.of("an expression in the unknown symbol {detail}"),
    Message.of("a huge integer"),
    Message.of("a tensor whose numbers cannot be read"),
    Message.of("not a real number"),
)


def show(value: Any) -> Text:
    """The value itself when it is small, otherwise what kind of thing it is. For a message's parameter."""
    return _written(value) or kind_of(value)


def kind_of(value: Any) -> Text:
    """What kind of thing a value is, as in `Message.of("You returned {kind}.", kind=kind_of(value))`."""
    if isinstance(value, torch.Tensor):
        return Message.of("a tensor of shape {shape}", shape=tuple(value.shape))
    if isinstance(value, np.ndarray):
        return Message.of("a NumPy array of shape {shape}", shape=value.shape)
    if isinstance(value, list | tuple):
        return Message.of("a sequence of length {length}", length=len(value))
    if isinstance(value, Opaque):
        # The kind comes from the student's kernel, so only one of ours is ever used as a template.
        known = any(kind.id == value.kind for kind in _OPAQUE_KINDS)
        return Message(value.kind, {"detail": value.detail}) if known else Message(value.description)
    if isinstance(value, str):
        return Message.of("the text {text}", text=show(value))
    if value is None or isinstance(value, bool):
        return str(value)
    if isinstance(value, int | float):
        return Message.of("the number {number}", number=show(value))
    if callable(value) and not isinstance(value, torch.nn.Module):
        return Message.of("a function")
    return Message.of("an object of type {detail}", detail=type(value).__name__)


def describe(case: Case, by_shape: bool) -> Message:
    """The sentence that gives a case's arguments: by value, or by shape where the shapes are the point."""
    if not case.about and not case.given:
        return Message.of("The check made a call with no arguments.")
    parts = [
        Message.of("{name} of shape {shape}", name=name, shape=tuple(value.shape))
        if isinstance(value, torch.Tensor) and (by_shape or not _is_small(value))
        else Message.of("{name} = {value}", name=name, value=show(value))
        for name, value in case.given.items()
    ]
    return Message.of("The check tried {inputs}.", inputs=as_message(case.about or _listed(parts)))


def _listed(parts: list[Message]) -> Message:
    first, *rest = parts
    if len(rest) > 1:
        return Message.of("{first}, {rest}", first=first, rest=_listed(rest))
    return Message.of("{first} and {last}", first=first, last=rest[0]) if rest else first


def _written(value: Any) -> str:
    """The value as Python would write it, or nothing if it is too large for a sentence."""
    if isinstance(value, torch.Tensor | np.ndarray):
        return _written(value.tolist()) if _is_small(value) else ""
    if isinstance(value, list | tuple) and len(value) <= _MAX_SHOWN:
        items = [_written(item) for item in value]
        return f"[{', '.join(items)}]" if all(items) else ""
    if isinstance(value, float):
        return f"{value:.5g}"
    return repr(value)[:80] if value is None or isinstance(value, int | str) else ""


def _is_small(values: torch.Tensor | np.ndarray) -> bool:
    return 0 < math.prod(values.shape) <= _MAX_SHOWN
