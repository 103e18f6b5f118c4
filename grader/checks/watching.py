"""Notices an answer's calls of ready-made functions, under whatever name it knows them."""

import builtins
import math
import random
import sys
from collections.abc import Iterator, Mapping, Sequence, Set
from contextlib import contextmanager
from functools import cache
from types import BuiltinFunctionType, FrameType, FunctionType, ModuleType
from typing import Any

import torch
from torch.overrides import TorchFunctionMode

from grader.checks.code_names import names_mentioned
from grader.checks.exercise import Function

_LIBRARIES = {"torch", "d2l", "numpy", "scipy", "sklearn", "sympy"}
_PLAIN_MODULES = {"torch", "math", "random"}
_PLAIN_DATA = {type(None), bool, int, float, str, torch.Tensor}
_BY_TEXT = {"getattr", "eval", "exec", "compile", "vars", "globals", "locals"}
# What `x @ w`, `1 / x` or `for row in x` calls, though the code does not say so.
_OPERATORS = {name.strip("_") for name in dir(torch.Tensor) if name.startswith("__")}
_OPERATORS |= {"div", "floor_divide", "remainder", "reciprocal", "positive", "unbind", "dim", "any", "item"}


def is_plain(
    answer: Function, namespace: Mapping[str, Any], names: Sequence[str], replaced: Set[str]
) -> bool:
    """Whether all that the answer mentions is known to lead to none of these names. It then needs no watch.

    The watch slows tensor code down threefold. Whatever is unknown here, such as `nn` or an alias, gets it.
    `replaced` names the earlier answers that something stands in for.
    """
    if any(name.strip("_") in _OPERATORS for name in names):
        return False
    forbidden, reached = _spellings(tuple(names)), [answer]
    for value in reached:
        if type(value) in _PLAIN_DATA or (type(value) is ModuleType and value.__name__ in _PLAIN_MODULES):
            continue
        if type(value) is not FunctionType or value.__globals__ is not namespace or value.__closure__:
            return False
        mentioned = set(names_mentioned(value.__code__))
        if mentioned & forbidden.keys() or mentioned - _ELEMENTARY - namespace.keys():
            return False
        found = [namespace[name] for name in (mentioned & namespace.keys()) - replaced]
        found += [*(value.__defaults__ or ()), *(value.__kwdefaults__ or {}).values()]
        reached += [new for new in found if not any(new is old for old in reached)]
    return True


def _elementary() -> frozenset[str]:
    """The names of single operations. What torch has written in Python may call any other."""
    names = {
        name for home in (builtins, math, random, list, dict, str, torch._C.TensorBase) for name in dir(home)
    }
    in_torch = [*vars(torch).items(), *vars(torch.linalg).items(), *vars(torch.Tensor).items()]
    names |= {name for name, value in in_torch if type(value) in (BuiltinFunctionType, torch.dtype)}
    names -= {name for name, value in in_torch if type(value) is FunctionType}
    names |= {
        "linalg",
        "solve",
        "split",
        "autograd",
        "backward",
        "no_grad",
        "Generator",
        "Tensor",
        "manual_seed",
    }
    return frozenset(name for name in (names | _PLAIN_MODULES) - _BY_TEXT if not name.startswith("_"))


_ELEMENTARY = _elementary()  # At import, so that a grading kernel has it from the warm parent.


class _ThroughPython(TorchFunctionMode):
    """Shows the profiler the torch functions that are called from C, as by `functools.partial` or `map`."""

    def __torch_function__(self, func: Function, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        return func(*args, **(kwargs or {}))


@contextmanager
def watch_for(names: Sequence[str]) -> Iterator[list[str]]:
    """Lists the calls of library functions, methods and classes with one of these names."""
    calls: list[str] = []
    if not names:
        yield calls
        return
    wanted, in_c = frozenset(names), _spellings(tuple(names))

    # This runs for every call and return, of the student's code and of torch's.
    def profile(frame: FrameType, event: str, callee: Any) -> None:
        if event == "c_call":
            if callee.__name__ in in_c:
                calls.append(in_c[callee.__name__])
        elif event == "call" and _is_library(frame.f_globals.get("__name__")):
            calls.extend(wanted.intersection(frame.f_code.co_qualname.split(".")))

    with _ThroughPython(), profiled(profile):
        yield calls


@cache
def _spellings(names: tuple[str, ...]) -> dict[str, str]:
    prefixes = [f"{family}{private}" for family in ("", "special_", "linalg_") for private in ("", "_", "__")]
    return {prefix + name: name for name in names for prefix in prefixes}


@cache
def _is_library(module: str | None) -> bool:
    return str(module).partition(".")[0] in _LIBRARIES


class profiled:
    """A context with this profile function. A generator's frames would each be a call for it to look at."""

    def __init__(self, profile: Any) -> None:
        self._profile = profile

    def __enter__(self) -> None:
        self._previous = sys.getprofile()
        if self._profile is not self._previous:
            sys.setprofile(self._profile)

    def __exit__(self, *_: object) -> None:
        if self._profile is not self._previous:
            sys.setprofile(self._previous)
