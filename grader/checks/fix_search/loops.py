"""Faults of a loop that its source shows, whatever else is wrong, and with no need to edit and run it."""

import ast
from collections.abc import Iterator

from grader.checks.fix_search.edit import Edit
from grader.checks.fix_search.program import Program
from grader.checks.fix_search.syntax import Node, called
from grader.checks.fix_search.values import subject_of

_CLEARING = {"zero_grad", "zero_", "fill_", "requires_grad", "requires_grad_", "Parameter"}


def plain_faults(code: Program) -> Iterator[Edit]:
    attributes = {node.attr for node in code.nodes(ast.Attribute)}
    for call in code.nodes(ast.Call) if not _delegates(code) else ():
        if called(call) == "backward" and never_cleared(code, call):
            yield Edit("gradients-pile-up", call, {})
        if called(call) == "backward" and "zero_grad" in attributes and not attributes & {"step", "grad"}:
            yield Edit("no-step", call, {})
        if called(call) == "step" and attributes.isdisjoint({"backward", "grad"}):
            yield Edit("no-backward", call, {})
    yield from softmax_before_loss(code)


def softmax_before_loss(code: Program) -> Iterator[Edit]:
    calls = code.nodes(ast.Call)
    names = {called(call) for call in calls}
    takes_scores = names & {"cross_entropy", "CrossEntropyLoss"} and "log" not in names
    for call in calls:
        if called(call) == "cross_entropy" and call.args and called(inner := call.args[0]) == "softmax":
            yield Edit("extra-softmax", inner, {inner: subject_of(code, inner) or inner}, suspicious=True)
        for last in call.args[-1:] if takes_scores and called(call) == "Sequential" else ():
            if called(last) == "Softmax":
                yield Edit("extra-softmax", last, {last: []}, suspicious=True)


def never_cleared(code: Program, backward: Node) -> bool:
    """Whether a loop goes backward and steps in every round, and nothing in it could clear a gradient."""
    loops = code.loops_around(backward)[:1]
    inside = [node for loop in loops for node in code.nodes(ast.Attribute) if loop in code.around(node)]
    gradients = [node for node in inside if node.attr == "grad"]
    steps = any(node.attr == "step" for node in inside) or any(
        isinstance(outer, ast.AugAssign) for node in gradients for outer in code.around(node)
    )
    clears = any(node.attr in _CLEARING for node in inside) or not all(map(_is_read, gradients))
    return steps and not clears and not _delegates(code)


def loses_total(code: Program, assignment: Node) -> bool:
    """Whether it replaces, unread, a value that starts at 0 before the loop and is divided after it."""
    name, loop = getattr(assignment.targets[0], "id", ""), code.loops_around(assignment)[0]
    uses = [use for use in code.nodes(ast.Name) if use.id == name]
    if len(uses) != 3 or [loop in code.around(use) for use in uses] != [False, True, False]:
        return False
    match code.parents[uses[0]], code.parents[uses[2]]:
        case ast.Assign(_, ast.Constant(0)), ast.BinOp(total, ast.Div(), _):
            return total is uses[2]
    return False


def _delegates(code: Program) -> bool:
    """Whether it calls a function for its effect. That may clear or step, out of our sight."""
    calls = (line.value for line in code.nodes(ast.Expr) if isinstance(line.value, ast.Call))
    return any(isinstance(call.func, ast.Name) for call in calls)


def _is_read(node: Node) -> bool:
    return isinstance(node.ctx, ast.Load)
