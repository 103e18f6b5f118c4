"""The surroundings in which a learner's function is called, and their restoration afterwards."""

import inspect
import random
import sys
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from functools import lru_cache
from types import FunctionType
from typing import Any

import numpy as np
import torch

from grader.checks.exercise import Function
from grader.checks.watching import profiled

Namespace = dict[str, Any]

_MAX_PRINTED = 2000
_GENERATORS = (torch.Generator, np.random.RandomState, np.random.Generator, random.Random)
_signature = lru_cache(maxsize=64)(inspect.signature)  # Other callables may have no hash.


@contextmanager
def borrowed_randomness(seed: int, namespace: Namespace) -> Iterator[None]:
    """Seeds the global generators, so that a regrade repeats, and puts every generator back afterwards."""
    with ExitStack() as undo:
        undo.callback(random.setstate, random.getstate())
        undo.callback(np.random.set_state, _listed(np.random.get_state(legacy=False)))
        values: list[Any] = [torch.default_generator, *namespace.values()]
        for value in [value for value in values if type(value) in _GENERATORS]:
            if isinstance(value, np.random.Generator):
                undo.callback(setattr, value.bit_generator, "state", value.bit_generator.state)
            elif isinstance(value, random.Random):
                undo.callback(value.setstate, value.getstate())
            else:
                undo.callback(value.set_state, value.get_state())
        first, second, third = _hashed(seed)
        random.seed(first)
        np.random.seed(second)
        torch.default_generator.manual_seed(third)
        yield


def _listed(state: Any) -> Any:
    """NumPy reads a state back number by number, which is 25 times quicker from a list than from an array."""
    if isinstance(state, dict):
        return {name: _listed(part) for name, part in state.items()}
    return state.tolist() if isinstance(state, np.ndarray) else state


@lru_cache(maxsize=256)
def _hashed(seed: int) -> list[int]:
    """Unhashed, the learner's draws would be the very numbers that `Draw` made from this seed."""
    return np.random.SeedSequence([seed, 1]).generate_state(3).tolist()


@contextmanager
def torch_defaults() -> Iterator[None]:
    dtype = torch.get_default_dtype()
    torch.set_default_dtype(torch.float32)
    try:
        with torch.enable_grad(), warnings.catch_warnings():
            warnings.simplefilter("ignore")
            yield
    finally:
        torch.set_default_dtype(dtype)


@contextmanager
def captured_output() -> Iterator[list[str]]:
    """Keeps the start of what is printed. Stock nbgrader gives zero for any output on stderr."""
    kept: list[str] = []
    room = _MAX_PRINTED

    def write(text: str) -> int:
        nonlocal room
        if room > 0:
            kept.append(text[:room])
            room -= len(text)
        return len(text)

    # The streams' methods are replaced, not the streams: logging handlers hold on to those.
    with ExitStack() as undo:
        for stream in (sys.stdout, sys.stderr):
            undo.callback(setattr, stream, "write", stream.write)
            stream.write = write  # type: ignore[method-assign]
        yield kept


@contextmanager
def known_good_parts(namespace: Namespace, parts: Mapping[str, Function], answer: Function) -> Iterator[None]:
    """Puts `parts` in place of earlier answers, also under other names, and restores every variable."""
    stand_ins = {name: _stand_in(part, namespace.get(name)) for name, part in parts.items()}
    by_identity = {id(namespace[name]): stand_ins[name] for name in parts if callable(namespace.get(name))}
    named = ((name, value) for name, value in namespace.items() if callable(value) and name not in parts)
    aliases = {name: by_identity[key] for name, value in named if (key := id(value)) in by_identity}
    with variables_restored(namespace), ExitStack() as undo:
        namespace.update(aliases | stand_ins)
        if isinstance(answer, FunctionType) and answer.__defaults__:
            undo.callback(setattr, answer, "__defaults__", answer.__defaults__)
            answer.__defaults__ = tuple(by_identity.get(id(value), value) for value in answer.__defaults__)
        yield


@contextmanager
def variables_restored(namespace: Namespace) -> Iterator[None]:
    variables = dict(namespace)
    try:
        yield
    finally:
        namespace.update(variables)
        if len(namespace) > len(variables):
            for name in namespace.keys() - variables.keys():
                del namespace[name]


def _stand_in(part: Function, theirs: Any) -> Function:
    arity = part.__code__.co_argcount if isinstance(part, FunctionType) else None

    def stand_in(*args: Any, **kwargs: Any) -> Any:
        # A known-good part may well use the ready-made function.
        with profiled(None), torch._C.DisableTorchFunction():
            if not callable(theirs) or (not kwargs and len(args) == arity):
                return part(*args, **kwargs)
            # The learner's version may have other names, a default, or a parameter that only it knows.
            bound = _bound(theirs, args, kwargs) or _bound(part, args, kwargs)
            if bound and not bound.kwargs and _bound(part, bound.args, {}):
                return part(*bound.args)
        return theirs(*args, **kwargs)

    return stand_in


def _bound(function: Function, args: Sequence[Any], kwargs: Namespace) -> inspect.BoundArguments | None:
    try:
        signature = (
            _signature(function) if isinstance(function, FunctionType) else inspect.signature(function)
        )
        return signature.bind(*args, **kwargs)
    except (TypeError, ValueError):  # The second for a built-in function with no signature.
        return None
