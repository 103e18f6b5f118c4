"""Keeps a check from leaving traces in the notebook: changed variables, figures, displays and pauses."""

import copy
import pdb
import sys
import time
from collections import OrderedDict, deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import lru_cache
from itertools import count
from types import CodeType, FunctionType
from typing import Any

import numpy as np
import torch
from IPython.core.displaypub import CapturingDisplayPublisher
from IPython.core.getipython import get_ipython

from grader.checks.code_names import names_in, names_mentioned
from grader.checks.guards import Namespace

_CHANGEABLE = (torch.Tensor, torch.nn.Module, torch.optim.Optimizer, np.ndarray, list, dict, set, deque)
_UNSEEN = CapturingDisplayPublisher()
_LONGEST_PAUSE = 5  # A longer sleep is not there to let someone watch, and takes its time.
_MOST_PAUSES = 500  # An endless loop goes back to sleeping, so as not to hold a core until its time is up.


@contextmanager
def left_as_found(namespace: Namespace, answer: str) -> Iterator[None]:
    """Lets the named answer work on copies of the variables that it reads, unseen and without pauses."""
    with ExitStack() as undo:
        _hide_figures(undo)
        _skip_pauses(undo, namespace)
        if shell := get_ipython():
            # The real publisher is set aside and not silenced: the engine's tripwires report through it.
            undo.callback(setattr, shell, "display_pub", shell.display_pub)
            shell.display_pub = _UNSEEN
            undo.callback(_UNSEEN.outputs.clear)
        copies: dict[int, Any] = {}  # Shared, so that a copied optimiser trains the copied network.
        # Few answers so much as mention such a variable, and reading their instructions is slow.
        mentioned = _variables(answer, namespace, names_mentioned)
        for name in mentioned and _variables(answer, namespace, _global_names):
            with suppress(Exception):  # What cannot be copied is used as it is.
                copied = copy.deepcopy(namespace[name], copies)
                undo.callback(namespace.__setitem__, name, namespace[name])
                namespace[name] = copied
        yield


@contextmanager
def debugger_held_back() -> Iterator[list[bool]]:
    """Lists the calls of `breakpoint` and `set_trace`, and lets none of them stop the code."""
    calls: list[bool] = []
    with ExitStack() as undo:
        for owner, name in ((sys, "breakpointhook"), (pdb.Pdb, "set_trace")):
            _replace(undo, owner, name, lambda *_, **__: calls.append(True))
        yield calls


@contextmanager
def debugger_at_hand() -> Iterator[None]:
    """In a kernel, `breakpoint` belongs to JupyterLab's own debugger, and does nothing while that is off."""
    with ExitStack() as undo:
        _replace(undo, sys, "breakpointhook", pdb.set_trace)
        yield


def _hide_figures(undo: ExitStack) -> None:
    """Sets the open figures aside, and closes those that are made meanwhile."""
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        _replace(undo, pyplot._pylab_helpers.Gcf, "figs", OrderedDict())
        _replace(undo, pyplot, "show", _nothing)
        _replace(undo, pyplot, "pause", _nothing)
    # The answer itself may be the first to import pyplot.
    undo.callback(
        lambda: "matplotlib.pyplot" in sys.modules and sys.modules["matplotlib.pyplot"].close("all")
    )


def _skip_pauses(undo: ExitStack, namespace: Namespace) -> None:
    real, calls = time.sleep, count()

    def sleep(seconds: float) -> None:
        if (
            sys._getframe(1).f_globals is not namespace
            or seconds > _LONGEST_PAUSE
            or next(calls) > _MOST_PAUSES
        ):
            real(seconds)

    _replace(undo, time, "sleep", sleep)
    if namespace.get("sleep") is real:
        undo.callback(namespace.__setitem__, "sleep", real)
        namespace["sleep"] = sleep


def _replace(undo: ExitStack, owner: Any, name: str, new: Any) -> None:
    if name in vars(owner):
        undo.callback(setattr, owner, name, vars(owner)[name])
    else:
        undo.callback(delattr, owner, name)
    setattr(owner, name, new)


def _nothing(*_: Any, **__: Any) -> None:
    return None


def _variables(answer: str, namespace: Namespace, names_of: Callable[[CodeType], Iterable[str]]) -> list[str]:
    """The notebook's changeable variables that the answer reads, itself or through the notebook's code."""
    names = {answer: None} if answer in namespace else {}
    definitions = [namespace.get(answer)]
    for definition in definitions:
        for function in vars(definition).values() if isinstance(definition, type) else [definition]:
            if isinstance(function, FunctionType) and function.__globals__ is namespace:
                new = [
                    name for name in names_of(function.__code__) if name in namespace and name not in names
                ]
                names |= dict.fromkeys(new)
                definitions += [namespace[name] for name in new]
    return [name for name in names if _is_changeable(namespace[name], namespace)]


def _is_changeable(value: Any, namespace: Namespace) -> bool:
    origin = type(value).__module__
    return (
        isinstance(value, _CHANGEABLE)
        or origin == namespace.get("__name__")
        or origin.startswith("matplotlib")
    )


@lru_cache(maxsize=256)
def _global_names(code: CodeType) -> tuple[str, ...]:
    return tuple(names_in(code, "LOAD_GLOBAL"))
