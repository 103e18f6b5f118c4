"""Faults of a training loop that its source shows, for answers that take too long to edit and run."""

import ast
from collections.abc import Iterator

from grader.checks.fix_search.program import Edit, Node, Program, called

_CLEARING = {"zero_grad", "zero_", "fill_", "requires_grad", "requires_grad_", "Parameter"}


def plain_faults(code: Program) -> Iterator[Edit]:
    calls = code.nodes(ast.Call)
    # A function that is called for its effect may clear or step, and its source may not be at hand.
    delegates = any(isinstance(call.func, ast.Name) and _for_effect(code, call) for call in calls)
    attributes = {node.attr for node in code.nodes(ast.Attribute)}
    writes_grad = any(node.attr == "grad" and not _is_read(node) for node in code.nodes(ast.Attribute))
    for call in calls:
        if called(call) == "backward" and code.loops_around(call) and not delegates:
            if not (attributes & _CLEARING or writes_grad):
                yield Edit("gradients-pile-up", call, {})
            if "zero_grad" in attributes and not attributes & {"step", "grad"}:
                yield Edit("no-step", call, {})
        if called(call) == "step" and attributes.isdisjoint({"backward", "grad"}) and not delegates:
            yield Edit("no-backward", call, {})
        if called(call) == "cross_entropy" and call.args and called(call.args[0]) == "softmax":
            yield Edit("extra-softmax", call.args[0], {})


def _for_effect(code: Program, call: Node) -> bool:
    return isinstance(code.parents[call], ast.Expr)


def _is_read(node: Node) -> bool:
    return isinstance(node.ctx, ast.Load)
