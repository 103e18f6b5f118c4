"""What the values seen in a failing call say about a part of the code."""

import ast
import inspect
from numbers import Real
from typing import Any

import torch

from grader.checks.fix_search.program import Program
from grader.checks.fix_search.syntax import Node, span


def is_method_call(code: Program, call: Node) -> bool:
    """`x.f(...)` on a value, as opposed to `torch.f(x)`."""
    if not isinstance(call.func, ast.Attribute):
        return False
    owner = call.func.value
    return not inspect.ismodule(code.scope.get(getattr(owner, "id", ""), code.value(owner)))


def call_part(code: Program, call: Node) -> Node:
    return span(call.func.value, call, after=True) if is_method_call(code, call) else call


def kind_name(value: Any) -> str:
    if isinstance(value, torch.Tensor):
        return "tensor"
    if isinstance(value, Real):
        return "number"
    return "symbols" if type(value).__module__.startswith("sympy") else type(value).__name__


def could_replace(code: Program, one: Any, other: Any) -> bool:
    """Where the shapes are sound, a tensor is mostly mistaken for one with as many axes."""
    axes_agree = getattr(one, "ndim", 0) == getattr(other, "ndim", 0)
    return kind_name(one) == kind_name(other) and bool(axes_agree or code.error or code.by_shape)


def subject_of(code: Program, call: Node) -> Node:
    """What a call works on: `x` in `x.f(a)` and in `torch.f(x, a)`."""
    return call.func.value if is_method_call(code, call) else next(iter(call.args), None)
